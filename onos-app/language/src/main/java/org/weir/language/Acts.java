package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weir.language.plan.Act;
import org.weir.language.plan.Column;
import org.weir.language.plan.Field;
import org.weir.language.plan.Type;

/** Reads an {@code @Act}. */
final class Acts {
    private static final List<String> FLOW =
            List.of("src", "dst", "protocol", "srcPort", "dstPort");
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofHours(18);
    private static final int USUAL_RULES = 100;
    private static final Pattern RATE =
            Pattern.compile(
                    "(?i)\\s*([0-9]{1,6}(?:\\.[0-9]{1,6})?)\\s*([kMG])(?:bit(?:/s)?|bps)\\s*");
    private static final double LEAST_BITS = 1e3;
    private static final double MOST_BITS = 1e12;

    private Acts() {}

    static Act read(Annotation act, List<Field> fields) {
        Act.Kind kind =
                act.choice("action", List.of(Act.Kind.values()))
                        .orElseThrow(() -> act.missing("action"));
        Duration duration =
                Duration.ofMillis(
                        act.period("duration").orElseThrow(() -> act.missing("duration")));
        if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
            throw act.error(
                    "duration", "an action lasts from 1 sec to " + LONGEST.toHours() + " hours");
        }
        Act result =
                new Act(
                        kind,
                        columns(act, Column.reading(fields)),
                        duration,
                        act.integer("rules", 1, Limits.RULES).orElse(USUAL_RULES),
                        kind == Act.Kind.LIMIT ? bitsPerSecond(act) : 0,
                        kind == Act.Kind.DETOUR ? Chain.function(act) : "");
        act.finish();
        return result;
    }

    private static List<Column> columns(Annotation act, List<Column> row) {
        List<Column> columns =
                row.stream().filter(each -> FLOW.contains(each.name)).collect(toList());
        List<String> names = Lists.transform(columns, each -> each.name);
        if (!names.contains("src") && !names.contains("dst")) {
            throw Errors.at(
                    act.node, "to name a flow, the statement needs a column 'src' or 'dst'");
        } else if (!names.contains("protocol")
                && (names.contains("srcPort") || names.contains("dstPort"))) {
            throw Errors.at(
                    act.node,
                    "to name a flow by its ports, the statement needs a column 'protocol'");
        }
        for (Column column : columns) {
            boolean isAddress = Set.of("src", "dst").contains(column.name);
            if (isAddress ? column.value.type != Type.STRING : !column.value.type.isInteger()) {
                throw Errors.at(
                        act.node,
                        "to name a flow, "
                                + Errors.quote(column.name)
                                + " must be "
                                + (isAddress ? "a string" : "an integer"));
            }
        }
        return columns;
    }

    private static long bitsPerSecond(Annotation act) {
        Matcher parts = RATE.matcher(act.requiredString("rate"));
        double bits =
                !parts.matches()
                        ? 0
                        : Double.parseDouble(parts.group(1))
                                * Math.pow(
                                        1000,
                                        " kmg".indexOf(parts.group(2).toLowerCase(Locale.ROOT)));
        if (bits < LEAST_BITS || bits > MOST_BITS) {
            throw act.error("rate", "rate must be from '1 kbit/s' to '1000 Gbit/s'");
        }
        return Math.round(bits);
    }
}
