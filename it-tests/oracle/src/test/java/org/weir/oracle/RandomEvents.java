package org.weir.oracle;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Events with nulls, ties and late timestamps, and in a wild run with extreme values. */
final class RandomEvents {
    static final String FIELDS =
            "(k string, s string, g int, i int, l long, ts long, f float, d double, b boolean)";
    static final double WILDEST = 1e150;

    private static final List<Object> STRINGS =
            List.of("", "a", "ab", "b", "a%", "A_b", "\u00e9", "\uff5e", "\ud83d\ude00", "x\"\n,");
    private static final List<Object> INTS =
            List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, 65536, 16_777_217);
    private static final List<Object> LONGS =
            List.of(Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1, 1L << 31);
    private static final List<Object> FLOATS =
            List.of(Float.MAX_VALUE, Float.MIN_VALUE, 0.1f, -1e10f, -0f);
    private static final List<Object> DOUBLES =
            List.of(WILDEST, -WILDEST, Double.MIN_VALUE, 0.1, 1 / 3.0, 1e15 + 0.5, -0.0, 1e-7);

    private final Dice dice;
    private final int wildness;
    private long timestamp;

    private final int nulls;

    RandomEvents(Dice dice, boolean wild, int percentOfNulls) {
        this.nulls = percentOfNulls;
        this.dice = dice;
        this.wildness = wild ? 1 + dice.below(12) : 0;
        this.timestamp = dice.of(List.of(100L, -10_000L, Esper.EPOCH));
    }

    private Object value(Object usual, List<Object> extremes) {
        return dice.percent(nulls) ? null : dice.percent(wildness) ? dice.of(extremes) : usual;
    }

    /** Usual real numbers are quarters, so that their sums are exact in any order. */
    Map<String, Object> next() {
        timestamp += dice.of(List.of(0, 0, 1, 2, 5, 10, 10, 45));
        Map<String, Object> event = new LinkedHashMap<>();
        event.put("k", value(dice.word("a|b|c"), STRINGS));
        event.put("s", value(dice.of(STRINGS), STRINGS));
        event.put("g", value(dice.below(3), INTS));
        event.put("i", value(dice.below(12) - 3, INTS));
        event.put("l", value(dice.below(12) - 3L, LONGS));
        event.put("ts", timestamp - (dice.percent(15) ? dice.below(40) : 0));
        event.put("f", value((dice.below(40) - 10) / 4f, FLOATS));
        event.put("d", value((dice.below(40) - 10) / 4.0, DOUBLES));
        event.put("b", value(dice.percent(60), List.of(false)));
        return event;
    }
}
