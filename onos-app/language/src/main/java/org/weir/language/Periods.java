package org.weir.language;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.weir.language.grammar.EplParser.ParameterContext;
import org.weir.language.grammar.EplParser.PeriodContext;

/** Reads periods of time, as milliseconds. */
final class Periods {
    private static final long SECOND = 1000;

    /** Each is a pattern for its spellings. */
    private static final Map<String, Long> UNITS =
            Map.of(
                    "weeks?",
                    7 * 24 * 3600 * SECOND,
                    "days?",
                    24 * 3600 * SECOND,
                    "hours?",
                    3600 * SECOND,
                    "min|minutes?",
                    60 * SECOND,
                    "sec|seconds?",
                    SECOND,
                    "msec|milliseconds?",
                    1L);

    private Periods() {}

    /** A bare number is in seconds. */
    static long read(ParameterContext node) {
        return node.period() != null
                ? read(node.period())
                : check(node.getStart(), amount(node.getStart(), node.getText(), SECOND));
    }

    static long read(PeriodContext node) {
        List<String> words = new ArrayList<>();
        node.children.forEach(each -> words.add(each.getText()));
        return read(node.getStart(), words);
    }

    /** The words are numbers and units, in turns. */
    static long read(Token where, List<String> words) {
        BigDecimal total = BigDecimal.ZERO;
        long larger = Long.MAX_VALUE;
        for (int i = 0; i < words.size(); i += 2) {
            long unit = unit(where, i + 1 < words.size() ? words.get(i + 1) : "");
            if (unit >= larger) {
                throw Errors.at(where, "a period's units go from the largest to the smallest");
            }
            larger = unit;
            total = total.add(amount(where, words.get(i), unit));
        }
        return check(where, total);
    }

    private static long unit(Token where, String word) {
        String name = word.toLowerCase(Locale.ROOT);
        for (Map.Entry<String, Long> unit : UNITS.entrySet()) {
            if (name.matches(unit.getKey())) {
                return unit.getValue();
            }
        }
        throw Errors.at(
                where,
                "the unit "
                        + Errors.quote(word)
                        + " is not supported: use msec, sec, min, hour, day or week");
    }

    private static BigDecimal amount(Token where, String number, long unit) {
        if (!number.matches("[0-9]{0,15}\\.?[0-9]{1,15}")) {
            throw Errors.at(where, "expected a period, such as '5 sec'");
        }
        return new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
    }

    private static long check(Token where, BigDecimal milliseconds) {
        if (milliseconds.signum() == 0
                || milliseconds.stripTrailingZeros().scale() > 0
                || milliseconds.compareTo(
                                BigDecimal.valueOf(Limits.PERIOD_DAYS * 24 * 3600 * SECOND))
                        > 0) {
            throw Errors.at(
                    where,
                    "a period is whole milliseconds, from 1 msec to "
                            + Limits.PERIOD_DAYS
                            + " days");
        }
        return milliseconds.longValueExact();
    }
}
