package org.weir.planner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.weir.language.plan.Endpoint;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;

/** The operator that serves every statement of a pipeline that has the same sink. */
final class Encoder {
    final Operator operator;
    final List<Long> inputs = new ArrayList<>();

    private final List<Receiver> receivers;
    private final String clauses;

    // Nearly every plan asks for the definition that the last one had.
    private List<Object> lastArguments = List.of();
    private String lastDefinition = "";

    Encoder(String pipeline, Sink sink, String clauses) {
        String name =
                sink.receivers.stream()
                        .map(each -> each.endpoint.toString())
                        .collect(joining(", "));
        this.operator = new Operator(Operator.idOf("sink", pipeline, clauses), "encode", name);
        this.receivers = sink.receivers;
        this.clauses = clauses;
    }

    synchronized String definition(Settings settings, Set<NextHop> reachable) {
        Endpoint from = settings.sender(receivers.get(0).endpoint.isIpv6());
        List<Receiver> unreachable =
                receivers.stream()
                        .filter(each -> !reachable.contains(each.nextHop))
                        .collect(toList());
        List<Object> arguments = List.of(from, unreachable);
        if (!arguments.equals(lastArguments)) {
            lastArguments = arguments;
            lastDefinition = Definitions.encode(inputs, clauses, from, unreachable);
        }
        return lastDefinition;
    }
}
