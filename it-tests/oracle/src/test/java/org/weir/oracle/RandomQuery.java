package org.weir.oracle;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/** A pipeline, whose last statement's rows are compared. A column's name says how. */
final class RandomQuery {
    static final String SUM = "sum_of_";
    static final String DEVIATION = "deviation_of_";
    static final String INEXACT = "inexact_";

    private static final String ALL = "k, s, g, i, l, ts, f, d, b";

    final boolean wild;
    final String epl;

    /** Whether rows that one event or one millisecond causes may come in any order. */
    boolean unordered;

    private final Dice dice;
    private final RandomExpressions plain;
    private int columns;

    RandomQuery(Dice dice) {
        this.dice = dice;
        this.wild = dice.percent(35);
        this.plain = new RandomExpressions(dice, List.of(""));
        this.epl =
                schema("A")
                        + schema("B")
                        + dice.one(
                                this::stateless,
                                this::stateless,
                                this::pattern,
                                this::pattern,
                                this::joined,
                                this::chain,
                                this::chain,
                                this::single,
                                this::single,
                                this::single,
                                this::single,
                                this::single);
    }

    private static String schema(String name) {
        return Engine.source(name) + "create schema " + name + RandomEvents.FIELDS + ";\n";
    }

    private String named(String expression, String kind) {
        return expression + " as " + kind + "c" + columns++;
    }

    private String filter() {
        return dice.maybe(30, () -> "(" + plain.condition(dice.below(2)) + ")");
    }

    private String stateless() {
        String selected =
                dice.percent(10)
                        ? "*"
                        : dice.some(
                                4,
                                ", ",
                                () ->
                                        dice.percent(10)
                                                ? named(plain.inexact(), INEXACT)
                                                : named(plain.any(3), ""));
        return Engine.SINK
                + "select "
                + selected
                + " from A"
                + dice.maybe(40, () -> "(" + plain.condition(2) + ")")
                + dice.maybe(40, () -> " where " + plain.condition(2));
    }

    private String period() {
        return dice.word("10 msec|20 milliseconds|0.03 sec|0.05|25 msec");
    }

    private String slidingWindow() {
        return dice.one(
                () -> "#length(" + (1 + dice.below(5)) + ")",
                () -> "#time(" + period() + ")",
                () -> "#ext_timed(ts, " + period() + ")");
    }

    private String window(boolean forJoin) {
        String keys = dice.word("k|g|k, g|k|i % 2");
        if (dice.percent(18)) {
            return dice.word(
                            "#unique(@)|#firstunique(@)|.std:unique(@)|#unique(@)|#firstunique(@)|#lastevent|#keepall")
                    .replace("@", keys);
        }
        String origin = dice.maybe(30, () -> dice.word(", 0L|, 7L"));
        return dice.maybe(35, () -> "#groupwin(" + keys + ")")
                + (forJoin || dice.percent(50)
                        ? slidingWindow()
                        : dice.one(
                                () -> "#length_batch(" + (1 + dice.below(5)) + ")",
                                () -> "#time_batch(" + period() + origin + ")",
                                () -> "#ext_timed_batch(ts, " + period() + origin + ")"));
    }

    /**
     * Esper's sums of real numbers drift, and its averages of integers overflow, so in a wild run
     * nothing is built on them.
     */
    private String exactAggregate(RandomExpressions of) {
        return dice.one(
                () -> "count(*)",
                () -> "count(" + dice.maybe(50, () -> "distinct ") + of.field("k|s|i|d|b") + ")",
                () -> dice.word("min|max|first|last") + "(" + of.field("i|l|f|d") + ")",
                () -> "count(*, " + of.simpleCondition() + ")",
                () ->
                        "sum("
                                + of.field("i|l")
                                + dice.maybe(20, () -> ", " + of.simpleCondition())
                                + ")",
                () -> wild ? "count(*)" : dice.word("sum|avg") + "(" + of.exact() + ")");
    }

    private String aggregateColumn(RandomExpressions of) {
        String field = dice.word("i|l|d");
        return dice.one(
                () -> named(exactAggregate(of), ""),
                () -> named(exactAggregate(of), ""),
                () -> named(exactAggregate(of) + dice.word(" + | / ") + exactAggregate(of), ""),
                () -> named(dice.word("min|max|first|last") + "(" + of.field("k|s") + ")", ""),
                () ->
                        named(
                                dice.word("sum(@)|avg(" + (wild ? "@ * 1.0" : "@") + ")")
                                        .replace("@", of.field(field)),
                                SUM + field + "_"),
                () -> named("stddev(" + of.field(field) + ")", DEVIATION + field + "_"));
    }

    private String lookback(String window) {
        return window.matches(".*#(length|time|ext|keepall).*") && dice.percent(60)
                ? "prev(" + dice.word("|0, |1, |2, ") + dice.word("i|d|l") + ")"
                : "prior(" + dice.below(3) + ", " + dice.word("i|d|l") + ")";
    }

    private String output() {
        return dice.maybe(
                25,
                () ->
                        " output "
                                + dice.word("first|last")
                                + " every "
                                + dice.word("20 msec|0.035 sec|50 msec"));
    }

    private String single() {
        return statement("A");
    }

    /** Has any of Esper's five shapes. */
    private String statement(String stream) {
        String window = dice.maybe(85, () -> window(false));
        String groups = dice.maybe(45, () -> dice.word("k|g|k, g|k|i % 2|b, k"));
        boolean aggregated = dice.percent(70);
        boolean rowPerEvent = dice.percent(aggregated || !groups.isEmpty() ? 40 : 100);
        List<String> selected = new ArrayList<>();
        if (!groups.isEmpty() && (!aggregated || dice.percent(85))) {
            Splitter.on(", ").split(groups).forEach(each -> selected.add(named(each, "")));
        }
        if (rowPerEvent) {
            selected.add(dice.percent(20) ? "*" : named("ts", "") + ", " + named(plain.any(1), ""));
        }
        if (rowPerEvent && dice.percent(35)) {
            selected.add(named(lookback(window), ""));
        }
        if (aggregated) {
            selected.add(dice.some(3, ", ", () -> aggregateColumn(plain)));
        }
        String having =
                !aggregated
                        ? plain.simpleCondition()
                        : rowPerEvent && groups.isEmpty() && dice.percent(50)
                                ? "i > " + exactAggregate(plain)
                                : !wild && dice.percent(15)
                                        ? "stddev(d) > 2.3701"
                                        : exactAggregate(plain)
                                                + dice.word(" > 1| < 3| >= 2| is not null");
        String output = output();
        unordered |= !groups.isEmpty() && (!rowPerEvent || !output.isEmpty());
        return Engine.SINK
                + "select "
                + String.join(", ", selected)
                + " from "
                + stream
                + filter()
                + window
                + dice.maybe(
                        30,
                        () ->
                                " where "
                                        + (!aggregated && dice.percent(40)
                                                ? "i > " + lookback(window)
                                                : plain.condition(dice.below(2))))
                + (groups.isEmpty() ? "" : " group by " + groups)
                + dice.maybe(30, () -> " having " + having)
                + output;
    }

    private String pattern() {
        RandomPatterns patterns = new RandomPatterns(dice);
        String pattern = patterns.pattern();
        RandomExpressions tagged = new RandomExpressions(dice, patterns.tags());
        unordered = true;
        String selected =
                patterns.tags().stream().map(each -> named(each + "ts", "")).collect(joining(", "))
                        + ", "
                        + named(tagged.any(1), "");
        String from = " from pattern[" + pattern + "]";
        return Engine.SINK
                + (dice.percent(15)
                        ? "select count(*) as n, max(e0.i) as m" + from + "#time_batch(1 sec)"
                        : "select "
                                + selected
                                + from
                                + dice.maybe(20, () -> " where " + tagged.condition(1)));
    }

    private String joined() {
        return join("A", "B");
    }

    private String join(String left, String right) {
        RandomExpressions both = new RandomExpressions(dice, List.of("x.", "y."));
        int direction = dice.below(5);
        String first =
                left
                        + filter()
                        + (direction == 0 ? " as x unidirectional" : window(true) + " as x");
        String second =
                right + filter() + (direction == 1 ? " y unidirectional" : window(true) + " y");
        String keys =
                dice.word(
                        "x.k = y.k|y.g = x.g|x.k = y.k and x.g = y.g|x.i = y.l|x.d = y.d|x.f = y.i");
        String rest =
                dice.one(
                        both::simpleCondition,
                        () -> dice.word("x.d > y.d|x.s != y.s|x.ts - y.ts < 20|(x.b or y.b)"));
        unordered = true;
        // After 'on', Esper trusts its index unless a 'where' makes it check each pair.
        return Engine.SINK
                + "select x.ts as xt, y.ts as yt, "
                + named(both.any(1), "")
                + " from "
                + first
                + (direction > 1 && dice.percent(50)
                        ? dice.word(" join | inner join ")
                                + second
                                + " on "
                                + keys
                                + " where "
                                + rest
                        : ", "
                                + second
                                + " where "
                                + (dice.percent(10) ? "x.i + 1 = y.i" : keys)
                                + dice.maybe(35, () -> " and " + rest));
    }

    /** Gives rows like those of A, in an order that Esper defines. */
    private String step(String from, String into) {
        return step(from, into, dice.maybe(80, () -> window(false)), output());
    }

    /** Esper leaves open which of two statements' timers of one millisecond fires first. */
    private String untimedStep(String from, String into) {
        return step(
                from,
                into,
                dice.word("|#length(3)|#length_batch(2)|#unique(k)|#ext_timed_batch(ts, 20 msec)"),
                "");
    }

    private String step(String from, String into, String window, String output) {
        String selected =
                dice.one(
                        () -> "*",
                        () -> ALL.replace("l,", "count(*) as l,"),
                        () -> ALL.replace("i,", "max(i) as i,"),
                        () -> ALL.replace("d,", "prior(1, d) as d,"));
        return "insert into "
                + into
                + " select "
                + selected
                + " from "
                + from
                + filter()
                + window
                + dice.maybe(20, () -> " where " + plain.simpleCondition())
                + output
                + ";\n";
    }

    private String chain() {
        String start =
                dice.maybe(
                                60,
                                () ->
                                        "create schema C"
                                                + RandomEvents.FIELDS
                                                + "; create schema D"
                                                + RandomEvents.FIELDS
                                                + ";\n")
                        + step("A", "C");
        return start
                + dice.one(
                        () -> statement("C"),
                        () -> step("C", "D") + statement("D"),
                        () -> "insert into C select " + ALL + " from B;\n" + statement("C"),
                        () ->
                                step("C", "D")
                                        + "insert into D select "
                                        + ALL
                                        + " from A;\n"
                                        + statement("D"),
                        () -> join("A", "C"),
                        () -> untimedStep("C", "D") + join("D", "C"),
                        () -> {
                            unordered = true;
                            return Engine.SINK
                                    + "select x.ts as xt, y.ts as yt from pattern[every x="
                                    + dice.word("A -> y=C|C -> y=A")
                                    + "(k = x.k) where timer:within(33 msec)]";
                        });
    }
}
