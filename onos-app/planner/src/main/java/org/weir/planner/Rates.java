package org.weir.planner;

import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.weir.api.Demand;
import org.weir.api.Slice;
import org.weir.language.plan.Type;
import org.weir.planner.placement.Spread;
import org.weir.planner.placement.Topology;

/** How many rows each operator gives, and where. What is not measured yet is estimated. */
final class Rates {
    /** Ethernet, IP, UDP and a channel's header, for a row that travels alone. */
    private static final double PACKET_BYTES = 70;

    private static final double RECORD_BYTES = 30;
    private static final double SUMMARY_BYTES = 20;

    /** Of an estimate, for a source that has gone quiet: it breaks ties, but justifies no move. */
    private static final double QUIET_SHARE = 0.001;

    /** Rows a second, and for the ingress their spread over the switches. */
    static final class Flow {
        final double total;
        final Spread spread;

        Flow(double total, Spread spread) {
            this.total = total;
            this.spread = spread;
        }

        Map<Integer, Double> bySwitch() {
            Map<Integer, Double> rates = new TreeMap<>();
            for (int i = 0; i < spread.switches.length; i++) {
                rates.put(spread.switches[i], total * spread.shares[i]);
            }
            return rates;
        }
    }

    private final Graph graph;
    private final Network network;
    private final Topology topology;
    private final Load load;
    private final Spread guess;
    private final Map<Long, Flow> flows = new HashMap<>();

    Rates(Graph graph, Network network, Topology topology, Load load) {
        this.graph = graph;
        this.network = network;
        this.topology = topology;
        this.load = load;
        this.guess = guessProducers(network, topology);
    }

    /** Any host may be one, but receivers seldom are. */
    private static Spread guessProducers(Network network, Topology topology) {
        Map<Long, Integer> others = new HashMap<>(network.population);
        Set.copyOf(network.hosts.values())
                .forEach(host -> others.merge(host.dpid, -1, Integer::sum));
        Map<Integer, Double> weights = new TreeMap<>();
        for (Map<Long, Integer> hosts :
                List.of(others, network.population, Maps.toMap(network.switches, dpid -> 1))) {
            if (weights.isEmpty()) {
                network.switches.stream()
                        .filter(dpid -> hosts.getOrDefault(dpid, 0) > 0)
                        .forEach(
                                dpid ->
                                        weights.put(
                                                topology.index(dpid),
                                                (double) hosts.getOrDefault(dpid, 0)));
            }
        }
        return new Spread(topology, weights, true);
    }

    boolean isMeasured(long id) {
        return load.isExact
                || (load.rates.containsRow(id)
                        && !Collections.disjoint(Graph.sourcesOf(id, graph.nodes), load.heard));
    }

    Flow of(long id) {
        Flow flow = flows.get(id);
        if (flow == null) {
            flow = isMeasured(id) ? measure(graph.node(id)) : estimate(graph.node(id));
            flows.put(id, flow);
        }
        return flow;
    }

    private Flow measure(Node node) {
        Map<Integer, Double> rates = new TreeMap<>();
        load.rates.row(node.id).forEach((dpid, rate) -> rates.put(topology.index(dpid), rate));
        rates.entrySet().removeIf(each -> each.getKey() == Topology.NONE || each.getValue() == 0);
        if (!rates.isEmpty()) {
            return of(rates, false);
        } else if (load.isExact) {
            return new Flow(0, guess);
        }
        Flow estimate = estimate(node);
        return new Flow(
                node.inputs.isEmpty()
                        ? QUIET_SHARE * estimate.total
                        : Math.min(estimate.total, QUIET_SHARE * input(node).total),
                estimate.spread);
    }

    private Flow of(Map<Integer, Double> rates, boolean isGuess) {
        return new Flow(
                rates.values().stream().mapToDouble(each -> each).sum(),
                new Spread(topology, rates, isGuess));
    }

    private Flow estimate(ReplyStep step) {
        Map<Integer, Double> weights = new TreeMap<>();
        step.replicas.forEach(
                (name, each) ->
                        Optional.ofNullable(network.hosts.get(Catalog.hopTo(Slice.of(name), each)))
                                .ifPresent(
                                        host ->
                                                weights.merge(
                                                        topology.index(host.dpid),
                                                        1.0,
                                                        Double::sum)));
        weights.remove(Topology.NONE);
        return new Flow(
                step.head == 0 || weights.isEmpty() ? 0 : of(step.head).total,
                new Spread(topology, weights, true));
    }

    private Flow estimate(Node node) {
        if (node.step instanceof ReplyStep) {
            return estimate((ReplyStep) node.step);
        }
        Flow input = input(node);
        boolean sourceIsMeasured =
                node.step instanceof SourceStep
                        && !node.inputs.isEmpty()
                        && (isMeasured(node.inputs.get(0))
                                || graph.node(node.inputs.get(0)).step instanceof ReplyStep);
        return sourceIsMeasured ? input : new Flow(node.step.rate(input.total), input.spread);
    }

    Flow input(Node node) {
        if (node.inputs.size() < 2) {
            return node.inputs.isEmpty() ? new Flow(0, guess) : of(node.inputs.get(0));
        }
        Map<Integer, Double> rates = new TreeMap<>();
        node.inputs.forEach(
                input ->
                        of(input)
                                .bySwitch()
                                .forEach((at, rate) -> rates.merge(at, rate, Double::sum)));
        return of(rates, node.inputs.stream().allMatch(input -> of(input).spread.isGuess));
    }

    /** Where a window splits, a switch sends at most one summary for each key and batch. */
    Flow of(Channel.Lane lane, Set<Long> drained) {
        Flow events = of(lane.node.id);
        if (lane.window == null) {
            return events;
        }
        StateStep window = (StateStep) lane.window.step;
        double keys =
                load.gauge(lane.window.id, "keys")
                        .filter(each -> each > 0)
                        .map(Double::valueOf)
                        .orElse(StateStep.USUAL_KEYS);
        Map<Integer, Double> rates = events.bySwitch();
        rates.replaceAll(
                (at, rate) ->
                        Operators.summarizes(window, topology.dpid(at), drained)
                                ? Math.min(rate, keys * 1000 / (double) window.period())
                                : rate);
        return of(rates, events.spread.isGuess);
    }

    double rowBytes(Channel channel, Channel.Lane lane) {
        double values =
                lane.types.stream()
                        .filter(Objects::nonNull)
                        .mapToDouble(
                                type ->
                                        type == Type.STRING
                                                ? 10
                                                : type == Type.DOUBLE || type == Type.FLOAT ? 8 : 3)
                        .sum();
        double guessed =
                7
                        + values
                        + (lane.hasOriginals ? RECORD_BYTES : 0)
                        + (lane.window != null
                                ? SUMMARY_BYTES
                                : comesInBursts(lane.node) ? 0 : PACKET_BYTES);
        return load.sizes.getOrDefault(channel.sender(lane.from), guessed);
    }

    /** For a source or an encoder. */
    double recordBytes(Node node) {
        double headers =
                node.inputs.stream().map(graph::node).anyMatch(this::comesInBursts)
                        ? 0
                        : PACKET_BYTES - 28;
        return load.sizes.getOrDefault(node.id, RECORD_BYTES + headers);
    }

    private boolean comesInBursts(Node node) {
        return node.inputs.stream()
                .map(graph::node)
                .anyMatch(
                        input ->
                                input.step instanceof StateStep && ((StateStep) input.step).splits);
    }

    Demand demand(Stage stage, Set<Long> drained) {
        double events =
                graph.channelTo(stage).lanes.values().stream()
                        .mapToDouble(lane -> of(lane, drained).total)
                        .sum();
        double bytes = 0;
        for (long id : stage.machines()) {
            bytes +=
                    Math.max(
                            ((StateStep) graph.node(id).step).declaredBytes(),
                            (double) load.gauge(id, "state_bytes").orElse(0L));
        }
        return new Demand(Math.round(events), Math.round(bytes));
    }
}
