package org.weir.planner;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import org.weir.api.Endpoint;
import org.weir.api.Processor;
import org.weir.language.plan.Column;
import org.weir.language.plan.Receiver;

/**
 * Sends rows to the processors of one stop. Unlike a sink's encoder, it runs where its input does.
 */
final class Dispatch extends Step {
    private static final int USUAL_MTU = 1500;

    final Endpoint from;

    private final long stopId;
    private final Stop stop;
    private final Map<String, Processor> answering;

    private final String clauses;

    Dispatch(Course course, Stop stop, Map<String, Processor> answering, Endpoint from) {
        super("encode", stop.visit.name);
        this.stopId = course.idOf(stop);
        this.stop = stop;
        this.answering = answering;
        this.from = from;
        this.clauses =
                Sexp.words(
                        List.of(
                                Definitions.output(stop.format, Column.reading(course.fields)),
                                Sexp.expressions("key", stop.visit.key)));
        reads.set(0, course.fields.size());
    }

    @Override
    String role() {
        return "process";
    }

    @Override
    String clauses() {
        return clauses;
    }

    Map<String, Processor> replicas(Layout layout) {
        return ReplicaChoice.inUse(stop, stopId, answering, layout);
    }

    List<Receiver> receivers(Layout layout) {
        return replicas(layout).values().stream()
                .map(each -> new Receiver(each.address, Catalog.hopTo(stop.slice, each)))
                .collect(toList());
    }

    /** An encoder needs a receiver, so with no replica it has one that it cannot reach. */
    @Override
    String route(Reach reach) {
        List<Receiver> receivers = receivers(reach.layout);
        if (receivers.isEmpty()) {
            String nobody = Sexp.quote(from.toString());
            return Sexp.words(
                    List.of(
                            Sexp.list("from", nobody),
                            Sexp.list("to", nobody),
                            Sexp.list("unreachable", nobody)));
        }
        return Sexp.words(
                List.of(
                        Definitions.receivers("to", receivers),
                        Definitions.labels(receivers),
                        Sexp.list(
                                "weights",
                                replicas(reach.layout).values().stream()
                                        .map(each -> String.valueOf(each.capacity))
                                        .collect(toList())),
                        Definitions.route(
                                from, reach.cutOff(receivers), reach.mtu(receivers, USUAL_MTU))));
    }
}
