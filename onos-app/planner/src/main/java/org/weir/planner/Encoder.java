package org.weir.planner;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.List;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;

/** Serves every statement of a pipeline that has the same sink. */
final class Encoder extends Step {
    final List<Receiver> receivers;
    private final Sink sink;
    private final String clauses;

    // Nearly every plan asks for the clauses that the last one had.
    private List<Object> lastArguments = List.of();
    private String lastRoute = "";

    Encoder(Sink sink, String clauses) {
        super(
                "encode",
                sink.receivers.stream()
                        .map(each -> each.endpoint.toString())
                        .collect(joining(", ")));
        this.receivers = sink.receivers;
        this.sink = sink;
        this.clauses = clauses;
        read(sink.key);
        read(Lists.transform(sink.columns, each -> each.value));
    }

    @Override
    String clauses() {
        return clauses;
    }

    @Override
    boolean needsOriginals() {
        return sink.format == null || sink.keepsProducer;
    }

    @Override
    synchronized String route(Reach reach) {
        List<Receiver> cutOff = reach.cutOff(receivers);
        int mtu = reach.mtu(receivers, sink.mtu);
        List<Object> arguments = List.of(reach.settings, cutOff, mtu);
        if (!arguments.equals(lastArguments)) {
            lastArguments = arguments;
            lastRoute =
                    Definitions.route(
                            reach.settings.sender(receivers.get(0).endpoint.isIpv6()), cutOff, mtu);
        }
        return lastRoute;
    }
}
