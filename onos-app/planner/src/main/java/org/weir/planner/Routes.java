package org.weir.planner;

import com.google.common.collect.Collections2;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.Receiver;
import org.weir.planner.placement.Topology;

/** The ways that rows take, and their rates. */
final class Routes {
    static final String INGRESS = "ingress";
    static final String EGRESS = "egress";

    static final class Route {
        final String from;
        final String to;
        final List<Integer> links;

        /** In bytes a second. */
        final double rate;

        final boolean endsAtHost;

        Route(String from, String to, List<Integer> links, double rate, boolean endsAtHost) {
            this.from = from;
            this.to = to;
            this.links = links;
            this.rate = rate;
            this.endsAtHost = endsAtHost;
        }
    }

    private final Graph graph;
    private final Layout layout;
    private final Situation situation;
    private final Topology topology;
    private final Rates rates;

    Routes(Graph graph, Layout layout, Situation situation, Rates rates) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
        this.topology = situation.topology;
        this.rates = rates;
    }

    /** Returns those that no placement can change. */
    List<Route> fixed() {
        return of(
                Collections2.filter(
                        graph.channels.values(),
                        each ->
                                each.to == null
                                        && each.lanes.values().iterator().next().from == null),
                graph.nodes.keySet());
    }

    List<Route> all() {
        return of(graph.channels.values(), graph.nodes.keySet());
    }

    List<Route> of(Program program) {
        return of(graph.channelsOf(program), graph.members(program).keySet());
    }

    private List<Route> of(Collection<Channel> channels, Set<Long> nodes) {
        List<Route> routes = new ArrayList<>();
        channels.forEach(channel -> addChannel(channel, routes));
        nodes.stream()
                .map(graph::node)
                .filter(node -> node.step instanceof Encoder || node.step instanceof Dispatch)
                .forEach(node -> addEncoder(node, routes));
        return routes;
    }

    private void addChannel(Channel channel, List<Route> routes) {
        Set<Integer> ends = situation.endsOf(channel, layout);
        Table<String, Integer, Double> starts = TreeBasedTable.create();
        for (Channel.Lane lane : channel.lanes.values()) {
            Rates.Flow flow = rates.of(lane, layout.drained);
            Map<Integer, Double> rows =
                    lane.from == null
                            ? flow.bySwitch()
                            : situation
                                    .locate(lane.from, layout)
                                    .map(at -> Map.of(at, flow.total))
                                    .orElse(Map.of());
            Map<Integer, Double> sums = starts.row(lane.from == null ? INGRESS : lane.from.name);
            rows.forEach(
                    (at, rate) ->
                            sums.put(
                                    at,
                                    sums.getOrDefault(at, 0.0)
                                            + rate * rates.rowBytes(channel, lane)));
        }
        for (Table.Cell<String, Integer, Double> start : starts.cellSet()) {
            List<Integer> links = topology.tree(start.getColumnKey(), ends);
            if (!links.isEmpty()) {
                routes.add(
                        new Route(
                                start.getRowKey(),
                                channel.to == null ? EGRESS : channel.to.name,
                                links,
                                start.getValue(),
                                false));
            }
        }
    }

    private void addEncoder(Node encoder, List<Route> routes) {
        Rates.Flow flow = rates.input(encoder);
        boolean isRemote = graph.egress.containsKey(encoder.id);
        Stage stage = graph.stageOf(encoder.id);
        Map<Integer, Double> starts =
                !isRemote && stage == null
                        ? flow.bySwitch()
                        : (stage != null
                                        ? situation.locate(stage, layout)
                                        : situation.egressOf(encoder).map(topology::index))
                                .map(at -> Map.of(at, flow.total))
                                .orElse(Map.of());
        String from = stage != null ? stage.name : isRemote ? EGRESS : INGRESS;
        List<Receiver> receivers =
                encoder.step instanceof Dispatch
                        ? ((Dispatch) encoder.step).receivers(layout)
                        : ((Encoder) encoder.step).receivers;
        for (Receiver receiver : receivers) {
            situation
                    .locate(receiver.nextHop)
                    .ifPresent(
                            end ->
                                    starts.forEach(
                                            (start, rate) ->
                                                    routes.add(
                                                            new Route(
                                                                    from,
                                                                    receiver.endpoint.toString(),
                                                                    topology.path(start, end),
                                                                    rate
                                                                            * rates.recordBytes(
                                                                                    encoder)
                                                                            / receivers.size(),
                                                                    true))));
        }
    }
}
