package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static org.weir.planner.Sexp.clause;
import static org.weir.planner.Sexp.inputs;
import static org.weir.planner.Sexp.list;
import static org.weir.planner.Sexp.words;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.weir.language.plan.Aggregation;

/** Writes the operators that carry rows between switches. docs/protocol.md describes them. */
final class ChannelDefinitions {
    /** During a move, rows come by two ways, and none of them is lost. */
    private static final int MOVE_PATIENCE = 2000;

    private static final String MEMORY = clause("kilobytes", 128 << 10);

    /** A partial aggregate flushes early rather than grow, so that a flush is always quick. */
    private static final int PARTIAL_KEYS = 20_000;

    private ChannelDefinitions() {}

    static String inbox() {
        return list("inbox", clause("table", Tables.RESULT));
    }

    static String move(boolean arrives) {
        return clause("move", arrives ? "arriving" : "leaving");
    }

    static String receive(boolean isPatient, String move) {
        return list(
                "receive",
                inputs(List.of(Operators.INBOX)),
                list("limits", MEMORY),
                isPatient ? clause("patience", MOVE_PATIENCE) : "",
                move);
    }

    static String lane(Channel channel, Channel.Lane lane) {
        return list("lane", inputs(List.of(channel.id)), shape(lane));
    }

    /** The tag changes with the fields, so a row that is on its way is never misread. */
    private static String shape(Channel.Lane lane) {
        String fields =
                words(
                        List.of(
                                list(
                                        "fields",
                                        Lists.transform(
                                                lane.types,
                                                type -> type == null ? "-" : type.toString())),
                                clause("originals", lane.hasOriginals)));
        return clause("tag", Operator.idOf(Operator.format(lane.id), fields) >>> 33) + " " + fields;
    }

    static String send(
            Channel channel, Map<Long, Channel.Lane> byInput, List<Long> labels, int mtu) {
        List<Long> ids = byInput.keySet().stream().sorted(Long::compareUnsigned).collect(toList());
        return list(
                "send",
                inputs(ids),
                clause("channel", Operator.format(channel.id)),
                list(
                        "lanes",
                        Lists.transform(
                                ids, id -> list("lane", shape(requireNonNull(byInput.get(id)))))),
                list("to", Lists.transform(labels, Operator::format)),
                clause("mtu", mtu));
    }

    static String partial(long input, StateStep window, boolean summarizes, Optional<Long> phase) {
        return list(
                "partial",
                inputs(List.of(input)),
                StateDefinitions.partial((Aggregation) window.stateful),
                list("limits", clause("keys", PARTIAL_KEYS), MEMORY),
                summarizes ? clause("period", window.period()) : "",
                phase.map(each -> clause("phase", each)).orElse(""));
    }
}
