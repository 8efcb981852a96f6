package org.weir.planner;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.weir.api.Demand;
import org.weir.api.Explanation;
import org.weir.api.NetworkStatus;
import org.weir.api.SwitchNames;
import org.weir.language.plan.Receiver;
import org.weir.planner.placement.Topology;

/** Describes a plan to users. */
public final class Reports {
    private final Graph graph;
    private final Layout layout;
    private final Situation situation;
    private final Topology topology;
    private final Rates rates;
    private final Routes routes;

    public Reports(Graph graph, Layout layout, Situation situation) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
        this.topology = situation.topology;
        this.rates = new Rates(graph, situation.network, topology, situation.load);
        this.routes = new Routes(graph, layout, situation, rates);
    }

    public Explanation explain(Program program, String trouble) {
        List<Routes.Route> ways = routes.of(program);
        Set<Long> sources = sourcesOf(program);
        return new Explanation(
                program.pipeline.name,
                stages(program, sources),
                new Chains(graph, layout, situation).of(program),
                Lists.transform(
                        ways,
                        route ->
                                new Explanation.Path(
                                        route.from,
                                        route.to,
                                        Lists.transform(route.links, this::ends),
                                        Math.round(route.rate))),
                traffic(program, ways, sources),
                Tap.allOf(graph, program).keySet(),
                trouble);
    }

    private Set<Long> sourcesOf(Program program) {
        Set<Long> sources = new HashSet<>();
        graph.members(program)
                .keySet()
                .forEach(id -> sources.addAll(Graph.sourcesOf(id, graph.nodes)));
        sources.removeIf(id -> graph.node(id).step instanceof ReplyStep);
        return sources;
    }

    public Explanation.Traffic traffic(Program program) {
        return traffic(program, routes.of(program), sourcesOf(program));
    }

    private Explanation.Traffic traffic(
            Program program, List<Routes.Route> ways, Set<Long> sources) {
        return new Explanation.Traffic(
                Math.round(
                        ways.stream()
                                .mapToDouble(
                                        route ->
                                                route.rate
                                                        * (cost(route.links)
                                                                + (route.endsAtHost ? 1 : 0)))
                                .sum()),
                Math.round(brokerTraffic(program, sources)),
                sources.stream().anyMatch(rates::isMeasured));
    }

    /** Whether a pipeline's rows take a tunnel between two devices. */
    public boolean crosses(Program program, Set<String> devices) {
        return routes.of(program).stream()
                .flatMap(route -> route.links.stream())
                .anyMatch(
                        link ->
                                topology.link(link).tunnel.isPresent()
                                        && devices.containsAll(ends(link)));
    }

    private double cost(List<Integer> links) {
        return links.stream().mapToDouble(link -> topology.link(link).cost).sum();
    }

    private List<String> ends(int link) {
        return List.of(
                SwitchNames.of(topology.link(link).from), SwitchNames.of(topology.link(link).to));
    }

    private double brokerTraffic(Program program, Set<Long> sources) {
        Optional<Integer> broker =
                program.nextHops.stream()
                        .flatMap(hop -> situation.locate(hop).stream())
                        .findFirst();
        double traffic = 0;
        for (long source : sources) {
            for (Map.Entry<Integer, Double> start : rates.of(source).bySwitch().entrySet()) {
                double links =
                        1 + broker.map(end -> cost(topology.path(start.getKey(), end))).orElse(0.0);
                traffic += start.getValue() * rates.recordBytes(graph.node(source)) * links;
            }
        }
        return traffic;
    }

    private List<Explanation.Stage> stages(Program program, Set<Long> sources) {
        List<Explanation.Operator> ingress = new ArrayList<>();
        ListMultimap<Stage, Explanation.Operator> staged = LinkedListMultimap.create();
        ListMultimap<Optional<Long>, Explanation.Operator> egress = LinkedListMultimap.create();
        graph.members(program)
                .forEach(
                        (id, step) -> {
                            Node node = graph.node(id);
                            Stage stage = graph.stageOf(id);
                            List<Long> inputs = node.inputs;
                            if (stage != null && splits(stage, node)) {
                                ingress.add(
                                        operator(
                                                Operators.partialOf(node),
                                                "partial",
                                                step.name,
                                                inputs));
                                inputs = List.of(Operators.partialOf(node));
                            }
                            (stage != null
                                            ? staged.get(stage)
                                            : graph.egress.containsKey(id)
                                                    ? egress.get(situation.egressOf(node))
                                                    : ingress)
                                    .add(
                                            operator(
                                                    id,
                                                    step.role(),
                                                    step.name,
                                                    step instanceof ReplyStep
                                                            ? dispatchesTo(
                                                                    (ReplyStep) step, program)
                                                            : inputs));
                        });

        Map<Integer, Double> entering = new TreeMap<>();
        sources.forEach(
                id ->
                        rates.of(id)
                                .bySwitch()
                                .forEach((at, rate) -> entering.merge(at, rate, Double::sum)));
        List<Explanation.Stage> stages = new ArrayList<>();
        stages.add(
                new Explanation.Stage(
                        Routes.INGRESS,
                        entering.keySet().stream()
                                .map(topology::dpid)
                                .map(SwitchNames::of)
                                .collect(toList()),
                        ingress,
                        new Demand(
                                Math.round(
                                        entering.values().stream().mapToDouble(each -> each).sum()),
                                0)));
        staged.keySet()
                .forEach(
                        stage ->
                                stages.add(
                                        new Explanation.Stage(
                                                stage.name,
                                                names(layout.switchOf(stage)),
                                                staged.get(stage),
                                                rates.demand(stage, layout.drained))));
        egress.keySet()
                .forEach(
                        at ->
                                stages.add(
                                        new Explanation.Stage(
                                                Routes.EGRESS,
                                                names(at),
                                                egress.get(at),
                                                Demand.NONE)));
        return stages;
    }

    private List<Long> dispatchesTo(ReplyStep reply, Program program) {
        return List.copyOf(
                Maps.filterValues(
                                graph.members(program),
                                step ->
                                        step instanceof Dispatch
                                                && reply.source.inlet.address.equals(
                                                        Optional.of(((Dispatch) step).from)))
                        .keySet());
    }

    private boolean splits(Stage stage, Node node) {
        return situation.network.switches.size() > 1
                && graph.channelTo(stage).lanes.values().stream()
                        .anyMatch(lane -> node.equals(lane.window));
    }

    private static Explanation.Operator operator(
            long id, String kind, String name, List<Long> inputs) {
        return new Explanation.Operator(
                Operator.format(id), kind, name, Lists.transform(inputs, Operator::format));
    }

    private static List<String> names(Optional<Long> dpid) {
        return dpid.stream().map(SwitchNames::of).collect(toList());
    }

    /** Returns why a pipeline's rows that pass no stage are slower than it allows, if they are. */
    public Optional<String> findSlowRoute(Program program) {
        if (Double.isInfinite(program.maxLatency)) {
            return Optional.empty();
        }
        for (long id : graph.members(program).keySet()) {
            Node node = graph.node(id);
            if (node.step instanceof Encoder
                    && node.inputs.stream().allMatch(input -> graph.stageOf(input) == null)) {
                for (Receiver receiver : ((Encoder) node.step).receivers) {
                    if (situation
                            .locate(receiver.nextHop)
                            .filter(
                                    end ->
                                            rates.input(node).spread.latency(end)
                                                    > program.maxLatency)
                            .isPresent()) {
                        return Optional.of(
                                "the way to "
                                        + receiver.endpoint
                                        + " takes longer than "
                                        + program.maxLatency
                                        + " msec");
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Unlike the situation's, these connected switches include the unpatched ones. */
    public NetworkStatus network(Predicate<Long> isConnected, String leader) {
        ListMultimap<Optional<Long>, Stage> stages =
                Multimaps.index(graph.stages, layout::switchOf);
        List<NetworkStatus.Switch> switches = new ArrayList<>();
        for (int at = 0; at < topology.size(); at++) {
            long dpid = topology.dpid(at);
            List<Stage> here = stages.get(Optional.of(dpid));
            List<Demand> demands =
                    here.stream()
                            .map(stage -> rates.demand(stage, layout.drained))
                            .collect(toList());
            switches.add(
                    new NetworkStatus.Switch(
                            SwitchNames.of(dpid),
                            situation.network.switches.contains(dpid),
                            isConnected.test(dpid),
                            layout.drained.contains(dpid),
                            situation.network.population.getOrDefault(dpid, 0),
                            Lists.transform(
                                    here,
                                    stage ->
                                            String.join(", ", stage.pipelines) + ": " + stage.name),
                            new Demand(
                                    demands.stream().mapToLong(each -> each.eventsPerSecond).sum(),
                                    demands.stream().mapToLong(each -> each.stateBytes).sum()),
                            situation.settings.capacity(dpid)));
        }
        return new NetworkStatus(switches, links(), leader);
    }

    public List<NetworkStatus.Link> links() {
        double[] used = new double[topology.linkCount()];
        routes.all().forEach(route -> route.links.forEach(link -> used[link] += route.rate));
        List<NetworkStatus.Link> links = new ArrayList<>();
        for (int i = 0; i < used.length; i++) {
            links.add(
                    new NetworkStatus.Link(
                            ends(i).get(0),
                            ends(i).get(1),
                            topology.link(i).state == Network.Link.State.LIVE,
                            Math.round(used[i])));
        }
        return links;
    }
}
