package org.weir.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Patterns over the streams A and B. */
final class RandomPatterns {
    private final Dice dice;
    private final List<String> tags = new ArrayList<>();

    /**
     * Esper does not say which of two filters that wait together sees an event first, nor which of
     * two timers of one millisecond fires first. So within 'and' and 'or' each filter takes events
     * of its own, and timers end at different times.
     */
    private final List<String> kinds =
            new ArrayList<>(
                    List.of("A(g = 0", "B(g = 0", "A(g = 1", "B(g = 1", "A(g = 2", "B(g = 2"));

    private int timers;
    private boolean mayRelate = true;

    RandomPatterns(Dice dice) {
        this.dice = dice;
    }

    /** Each ends with its dot. */
    List<String> tags() {
        return tags;
    }

    String pattern() {
        return dice.one(
                () -> "every " + filter(false) + " -> " + steps(),
                () -> "every " + filter(false) + " -> " + steps(),
                () ->
                        "every "
                                + filter(false)
                                + " -> ("
                                + term(2, false)
                                + ") where timer:within("
                                + period()
                                + ")",
                () -> "every (" + filter(false) + " -> " + steps() + ")",
                () ->
                        "every ("
                                + unrelated(() -> term(1, false))
                                + ")"
                                + dice.maybe(50, () -> " -> " + steps()),
                () -> filter(false) + " -> every (" + term(1, false) + ")",
                () ->
                        "every "
                                + filter(false)
                                + " -> (every "
                                + filter(false)
                                + ") where timer:within("
                                + period()
                                + ")",
                () ->
                        "every "
                                + filter(false)
                                + " -> ((every "
                                + filter(true)
                                + ") and not "
                                + filter(true)
                                + ")",
                () -> unrelated(() -> "every " + filter(true) + " or every " + filter(true)),
                () -> unrelated(() -> term(2, false)));
    }

    /** Esper crashes on a condition that names an event which has not come. */
    private String unrelated(Supplier<String> part) {
        mayRelate = false;
        return part.get();
    }

    private String steps() {
        return dice.some(2, " -> ", () -> "(" + term(2, false) + ")");
    }

    /** In Esper, a guard whose part has failed fails once more when its time is up. */
    private String guard(String part) {
        return part.matches(".*(not |within).*")
                ? part
                : "(" + part + ") where timer:within(" + period() + ")";
    }

    private String period() {
        return 10 * (1 + dice.below(6)) + (1 << timers++ % 4) + " msec";
    }

    private String term(int depth, boolean apart) {
        if (depth == 0 || kinds.size() < 3) {
            return filter(apart);
        }
        Supplier<String> part = () -> "(" + term(depth - 1, true) + ")";
        return dice.one(
                () -> filter(apart),
                () -> guard(term(depth - 1, apart)),
                () -> term(depth - 1, apart) + " -> " + term(depth - 1, apart),
                () -> part.get() + " and " + part.get(),
                () -> part.get() + " or " + part.get(),
                () -> part.get() + " and not " + part.get(),
                () -> "timer:interval(" + period() + ") and not " + filter(true),
                () -> part.get() + " or timer:interval(" + period() + ")",
                () -> filter(apart) + " -> timer:interval(" + period() + ")");
    }

    private String filter(boolean apart) {
        String start =
                !apart
                        ? dice.word("A(|B(")
                        : kinds.isEmpty() ? "A(g = 9" : kinds.remove(dice.below(kinds.size()));
        List<String> conditions = new ArrayList<>();
        if (dice.percent(apart ? 10 : 40)) {
            conditions.add(new RandomExpressions(dice, List.of("")).condition(dice.below(2)));
        }
        if (mayRelate && !tags.isEmpty() && dice.percent(60)) {
            String earlier = dice.percent(90) ? tags.get(0) : dice.of(tags);
            conditions.add(
                    dice.word(
                                    "k = @k|@k = k|k = @k, b = @b|l = @i|i > @i|d <= @d + 1|ts - @ts < 30|k != @k|i between @g and @i|d > @i|cast(i, long) = @l|l < @l")
                            .replace("@", earlier));
        }
        String tag = "e" + tags.size();
        tags.add(tag + ".");
        return tag
                + "="
                + start
                + (apart && !conditions.isEmpty() ? ", " : "")
                + String.join(", ", conditions)
                + ")";
    }
}
