package org.weir.oracle;

import java.util.List;
import java.util.function.Supplier;

/** Expressions over the fields of {@link RandomEvents}, each with one of some prefixes. */
final class RandomExpressions {
    private final Dice dice;
    private final List<String> prefixes;

    RandomExpressions(Dice dice, List<String> prefixes) {
        this.dice = dice;
        this.prefixes = prefixes;
    }

    String field(String names) {
        return dice.of(prefixes) + dice.word(names);
    }

    String any(int depth) {
        return dice.one(
                () -> field("k|s|g|i|l|ts|f|d|b"),
                () -> number(depth),
                () -> string(depth),
                () -> condition(depth));
    }

    /** Sums of these are exact. */
    String exact() {
        return dice.percent(75)
                ? field("g|i|l|f|d")
                : field("i|l|d") + dice.word(" + | - | * ") + field("g|i|d");
    }

    private String integer(int depth) {
        if (depth <= 0) {
            return dice.percent(75) ? field("g|i|l") : dice.word("1|2|-3|5L|2147483647");
        }
        int less = depth - 1;
        return dice.one(
                () -> integer(0),
                () -> "(" + integer(less) + dice.word(" + | - | * ") + integer(less) + ")",
                () -> "(" + integer(less) + " % " + dice.word("2|3|-4|5L") + ")",
                () -> "cast(" + number(less) + ", " + dice.word("int|long") + ")",
                () -> "Math.round(coalesce(" + field("f|d") + ", 1.5f))",
                () -> "cast(cast(" + field("i|g") + ", string), " + dice.word("int|long") + ")");
    }

    String number(int depth) {
        if (depth <= 0) {
            return dice.percent(75) ? field("g|i|l|f|d") : dice.word("1|4|2.5|-0.75|1.5f|1e3|3L");
        }
        int less = depth - 1;
        return dice.one(
                () -> number(0),
                () -> integer(depth),
                () -> "(" + number(less) + dice.word(" + | - | * | / ") + number(less) + ")",
                () -> "(" + field("f|d") + " % " + number(0) + ")",
                () -> "(-" + field("i|l|f|d") + ")",
                () ->
                        dice.word("min|max|coalesce")
                                + "("
                                + number(less)
                                + ", "
                                + number(less)
                                + ")",
                () -> "cast(" + number(less) + " as " + dice.word("float|double") + ")",
                () -> "Math." + dice.word("abs|floor|ceil|rint|sqrt") + "(" + number(less) + ")",
                () ->
                        "Math."
                                + dice.word("min|max")
                                + "("
                                + number(less)
                                + ", "
                                + number(less)
                                + ")",
                () -> "Math.signum(" + field("f|d") + ")",
                () -> choice(less, () -> number(less)));
    }

    /** Libraries may differ in the last digit of these, so nothing is built on them. */
    String inexact() {
        return dice.percent(20)
                ? "Math.pow(" + number(0) + ", " + number(0) + ")"
                : "Math." + dice.word("exp|log|log10|sin|cos|tan") + "(" + number(1) + ")";
    }

    private String choice(int depth, Supplier<String> result) {
        String cases =
                dice.percent(50)
                        ? dice.some(
                                2, "", () -> " when " + condition(depth) + " then " + result.get())
                        : " "
                                + field("g|i|l")
                                + dice.some(
                                        2,
                                        "",
                                        () ->
                                                " when "
                                                        + dice.word("0|1|2L|null")
                                                        + " then "
                                                        + result.get());
        return "(case" + cases + dice.maybe(70, () -> " else " + result.get()) + " end)";
    }

    private String string(int depth) {
        if (depth <= 0) {
            return dice.percent(70) ? field("k|s") : dice.word("'a'|'b'|''|'\u00e9'");
        }
        return dice.one(
                () -> string(0),
                () -> "cast(" + field("i|l|f|b") + ", string)",
                () -> "coalesce(" + string(depth - 1) + ", " + string(0) + ")",
                () -> choice(depth - 1, () -> string(0)));
    }

    /** Esper's index of filters puts -0.0 below a constant zero, so there is no such constant. */
    String simpleCondition() {
        return dice.one(
                () -> field("i|l|d") + dice.word(" > | <= | >= | < | != ") + dice.word("1|2|4|6"),
                () -> field("g") + dice.word(" = | != ") + dice.below(3),
                () -> field("k") + dice.word(" = 'a'| != 'b'| in ('a', 'c')| is not null"),
                () -> field("b"));
    }

    String condition(int depth) {
        if (depth <= 0) {
            return simpleCondition();
        }
        int less = depth - 1;
        String not = dice.maybe(30, () -> " not");
        return "("
                + dice.one(
                        this::simpleCondition,
                        () ->
                                number(less)
                                        + dice.word(" = | != | < | <= | > | >= | is | is not ")
                                        + number(less),
                        () -> string(less) + dice.word(" = | <> | < | >= | is ") + string(less),
                        () -> "(" + any(less) + ") is" + not + " null",
                        () -> number(less) + not + " between " + number(0) + " and " + number(0),
                        () -> string(less) + not + " between " + string(0) + " and " + string(0),
                        () ->
                                number(less)
                                        + not
                                        + " in ("
                                        + dice.some(3, ", ", () -> number(0))
                                        + ")",
                        () ->
                                string(less)
                                        + not
                                        + " in ("
                                        + dice.some(3, ", ", () -> string(0))
                                        + dice.maybe(not.isEmpty() ? 20 : 0, () -> ", null")
                                        + ")",
                        () ->
                                field("k|s")
                                        + not
                                        + " like "
                                        + dice.word("'a%'|'_'|'%b'|'a!%' escape '!'|'%'|'A__'"),
                        () -> condition(less) + dice.word(" and | or ") + condition(less),
                        () -> "not " + condition(less))
                + ")";
    }
}
