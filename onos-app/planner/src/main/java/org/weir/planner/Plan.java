package org.weir.planner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import org.weir.api.Slice;
import org.weir.api.SwitchNames;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Flow;
import org.weir.planner.placement.Topology;
import org.weir.planner.rule.RuleBook;

/** What each switch holds, for one layout in one situation. It is worked out as it is asked for. */
public final class Plan {
    /** Beyond this many operators, only the ones that placement needs are measured. */
    private static final int MOST_WATCHED = 2000;

    private static final double LEAST_HORIZON = 5;

    public final Graph graph;
    public final RuleBook rules;
    public final Layout layout;
    public final Situation situation;

    /** These stages wait, paused, for their checkpoints. */
    private final Set<Stage> restoring;

    private final Forwarding forwarding;
    private final Operators operators;
    private final Map<Long, Deployment> deployments = new ConcurrentHashMap<>();

    private final Map<Long, Map<Long, String>> definitions = new ConcurrentHashMap<>();

    /** Most flows are the same on many switches. */
    private Map<Object, Flow> labelFlows = new ConcurrentHashMap<>();

    private final Supplier<Map<Long, Flow>> sharedFlows = Suppliers.memoize(this::writeSharedFlows);

    public Plan(
            Graph graph, RuleBook rules, Layout layout, Situation situation, Set<Stage> restoring) {
        this.graph = graph;
        this.rules = rules;
        this.layout = layout;
        this.situation = situation;
        this.restoring = restoring;
        this.forwarding = new Forwarding(graph, situation);
        this.operators = new Operators(graph, layout, situation, restoring, forwarding);
    }

    /** Takes over an earlier plan's deployments for the switches where nothing differs. */
    public Plan following(Plan earlier) {
        if (situation.network.tunnels.isEmpty()
                && premises().equals(earlier.premises())
                && situation.topology.hasShapeOf(earlier.situation.topology)) {
            labelFlows = earlier.labelFlows;
            BitSet differing = forwarding.differences(earlier.forwarding);
            earlier.definitions.forEach(
                    (dpid, known) -> {
                        int at = situation.topology.index(dpid);
                        if (!differing.get(at)
                                || (operators
                                                .treesFrom(dpid)
                                                .equals(earlier.operators.treesFrom(dpid))
                                        && forwarding.keepsReceivers(earlier.forwarding, at))) {
                            definitions.put(dpid, known);
                        }
                    });
            deployments.putAll(
                    Maps.filterKeys(
                            earlier.deployments,
                            dpid -> !differing.get(situation.topology.index(dpid))));
        }
        return this;
    }

    private List<Object> premises() {
        Network network = situation.network;
        return List.of(
                graph,
                rules,
                layout,
                restoring,
                situation.settings,
                situation.verdicts,
                network.switches,
                network.hosts,
                phases(situation.load),
                Maps.toMap(graph.egress.keySet(), operators::egressOf));
    }

    /** Whether new measurements change what some switch should hold. */
    public boolean isOutdatedBy(Load load) {
        return !phases(load).equals(phases(situation.load));
    }

    private List<Optional<Long>> phases(Load load) {
        return graph.channels.values().stream()
                .flatMap(channel -> channel.lanes.values().stream())
                .map(lane -> lane.window)
                .filter(Objects::nonNull)
                .map(load::phaseOf)
                .collect(toList());
    }

    public Deployment deployment(long dpid) {
        return deployments.computeIfAbsent(dpid, this::deploy);
    }

    List<Hop> hops(long dpid) {
        return forwarding.hops(situation.topology.index(dpid));
    }

    private Map<Long, Flow> writeSharedFlows() {
        List<Flow> flows = new Intercepts(graph, situation.settings.priority).flows;
        graph.actors.values().forEach(actor -> flows.add(Tables.toController(actor)));
        graph.receivers.forEach((address, hop) -> flows.add(Tables.label(address, hop)));
        return Deployment.byCookie(flows);
    }

    private Deployment deploy(long dpid) {
        int at = situation.topology.index(dpid);
        if (!situation.network.switches.contains(dpid)) {
            return new Deployment(
                    Map.of(),
                    Map.of(),
                    List.of(),
                    Set.of(),
                    hops(dpid),
                    forwarding.linkPorts(at),
                    Set.of());
        }
        List<Flow> flows = new Admission(graph, situation, dpid, forwarding.linkPorts(at)).flows;
        if (graph.isInUse()) {
            flows.addAll(Intercepts.ofProcessors(graph, situation.network, dpid));
            flows.addAll(Tables.frame(situation.settings.priority, forwarding.linkPorts(at)));
        }
        Set<Integer> protectedPorts =
                forwarding.failovers(at).stream().map(each -> each.port).collect(toSet());
        for (Hop hop : hops(dpid)) {
            Object key =
                    protectedPorts.containsAll(hop.ports)
                            ? hop
                            : List.of(
                                    hop,
                                    Set.copyOf(
                                            Sets.intersection(
                                                    Set.copyOf(hop.ports), protectedPorts)));
            flows.add(
                    labelFlows.computeIfAbsent(
                            key,
                            unused ->
                                    Tables.forward(
                                            hop, protectedPorts, situation.network.tunnels)));
        }
        rules.on(dpid).forEach(rule -> flows.add(rule.flow(situation.network.hosts)));
        Set<NextHop> unreachable = forwarding.unreachable(at);
        return new Deployment(
                definitions.computeIfAbsent(
                        dpid,
                        unused ->
                                operators.on(
                                        dpid,
                                        new Reach(
                                                situation.settings,
                                                layout,
                                                unreachable,
                                                forwarding.mtus(at)))),
                sharedFlows.get(),
                flows,
                forwarding.failovers(at),
                List.of(),
                Set.of(),
                unreachable);
    }

    /** Returns the operators that a stage hands over when it moves. */
    public Set<Long> operatorsOf(Stage stage) {
        return operators.of(stage, layout.switchOf(stage).orElseThrow());
    }

    /** Returns the senders and receivers of all channels into and out of a stage. */
    public Set<Long> channelEndsOf(Stage stage) {
        Set<Long> ids = new HashSet<>();
        for (Channel channel : graph.channels.values()) {
            if (channel.touches(stage)) {
                ids.add(channel.id);
                channel.lanes.values().forEach(lane -> ids.add(channel.sender(lane.from)));
            }
        }
        return ids;
    }

    /**
     * Returns the operators whose counters give the load, each with the seconds to average over.
     */
    public Map<Long, Double> watched() {
        Set<Long> ids = new HashSet<>();
        graph.nodes.values().stream()
                .filter(
                        node ->
                                graph.nodes.size() <= MOST_WATCHED
                                        || node.step instanceof SourceStep
                                        || node.step instanceof StateStep)
                .forEach(node -> ids.add(node.id));
        graph.channels
                .values()
                .forEach(
                        channel ->
                                channel.lanes
                                        .values()
                                        .forEach(
                                                lane ->
                                                        Collections.addAll(
                                                                ids,
                                                                lane.node.id,
                                                                channel.sender(lane.from))));
        return Maps.toMap(ids, id -> Math.max(LEAST_HORIZON, 2 * longestSilence(id)));
    }

    /** Returns the seconds between an operator's bursts of rows, as far as its timers tell. */
    private double longestSilence(long id) {
        Node node = graph.nodes.get(id);
        return node == null
                ? 0
                : Math.max(
                        node.step instanceof StateStep
                                ? (double) ((StateStep) node.step).period() / 1000
                                : 0,
                        node.inputs.stream().mapToDouble(this::longestSilence).max().orElse(0));
    }

    /** Returns a pipeline's operators, with those that carry its rows between switches. */
    public List<Operator> operatorsOf(Program program) {
        List<Operator> all = new ArrayList<>();
        graph.members(program)
                .forEach(
                        (id, step) ->
                                all.add(
                                        new Operator(
                                                id,
                                                step.role(),
                                                step.name,
                                                homeOf(graph.stageOf(id)))));
        all.addAll(limitersOf(program));
        for (Channel channel : graph.channelsOf(program)) {
            String name =
                    "to "
                            + (channel.to != null
                                    ? channel.to.name
                                    : channel.encoders.stream()
                                            .map(each -> each.step.name)
                                            .collect(joining(", ")));
            for (Channel.Lane lane : channel.lanes.values()) {
                if (lane.window != null) {
                    all.add(
                            new Operator(
                                    Operators.partialOf(lane.window),
                                    "partial",
                                    lane.window.step.name,
                                    Optional.empty()));
                }
            }
            channel.lanes.values().stream()
                    .map(lane -> Optional.ofNullable(lane.from))
                    .distinct()
                    .forEach(
                            from ->
                                    all.add(
                                            new Operator(
                                                    channel.sender(from.orElse(null)),
                                                    "send",
                                                    name,
                                                    homeOf(from.orElse(null)))));
            all.add(new Operator(channel.id, "receive", name, homeOf(channel.to)));
        }
        return all;
    }

    /** A switch may have none for the slice, and those of verdicts that do not limit. */
    private List<Operator> limitersOf(Program program) {
        String slice = Slice.of(program.pipeline.name);
        Map<Long, String> names =
                new LinkedHashMap<>(Map.of(Admission.limiterOf(slice), "slice " + slice));
        program.actors.forEach(
                actor -> names.put(actor.limiter(), actor.statement + ", to the controller"));
        situation.verdicts.stream()
                .filter(each -> each.actor.pipeline.equals(program.pipeline.name))
                .forEach(each -> names.put(each.id(), each.flow));
        return names.entrySet().stream()
                .map(
                        each ->
                                new Operator(
                                        each.getKey(), "limit", each.getValue(), Optional.empty()))
                .collect(toList());
    }

    private Optional<Long> homeOf(@Nullable Stage stage) {
        return Optional.ofNullable(stage).flatMap(layout::switchOf);
    }

    /** Returns the next hops of a pipeline that some of its rows have no way to. */
    public Set<NextHop> cutOff(Program program) {
        Set<NextHop> hops = new HashSet<>();
        if (situation.connected.stream().allMatch(dpid -> deployment(dpid).unreachable.isEmpty())) {
            return hops;
        }
        graph.members(program)
                .forEach(
                        (id, step) -> {
                            if (step instanceof Encoder) {
                                Collection<Long> from =
                                        graph.egress.containsKey(id)
                                                ? operators.egressOf(id).stream().collect(toList())
                                                : entrances(program);
                                ((Encoder) step)
                                        .receivers.stream()
                                                .map(each -> each.nextHop)
                                                .filter(
                                                        hop ->
                                                                !situation.network.hosts
                                                                                .containsKey(hop)
                                                                        || from.stream()
                                                                                .anyMatch(
                                                                                        dpid ->
                                                                                                deployment(
                                                                                                                dpid)
                                                                                                        .unreachable
                                                                                                        .contains(
                                                                                                                hop)))
                                                .forEach(hops::add);
                            }
                        });
        return hops;
    }

    /** Returns the switches at which a pipeline's events could enter. */
    private Set<Long> entrances(Program program) {
        Slice slice = graph.catalog.facilities.slices.get(Slice.of(program.pipeline.name));
        Set<Long> found =
                new HashSet<>(
                        Sets.intersection(
                                situation.connected, situation.network.population.keySet()));
        if (slice != null && slice.vlans.isEmpty()) {
            found.retainAll(slice.ports.stream().map(port -> port.dpid).collect(toSet()));
        }
        if (program.pipeline.imports.isEmpty()
                && program.sources.stream().noneMatch(each -> each.inlet.ports.isEmpty())) {
            found.retainAll(
                    program.sources.stream()
                            .flatMap(each -> each.inlet.ports.stream())
                            .map(port -> port.dpid)
                            .collect(toSet()));
        }
        return found;
    }

    /** Names two switches between which a pipeline's rows have no way, if there are such. */
    public Optional<String> findPartition(Program program) {
        Topology topology = situation.topology;
        for (Channel channel : graph.channelsOf(program)) {
            Set<Integer> ends = situation.endsOf(channel, layout);
            for (Channel.Lane lane : channel.lanes.values()) {
                for (long start :
                        lane.from == null
                                ? entrances(program)
                                : Sets.intersection(
                                        homeOf(lane.from).map(Set::of).orElse(Set.of()),
                                        situation.network.switches)) {
                    for (int end : ends) {
                        if (!topology.connects(topology.index(start), end)) {
                            return Optional.of(
                                    SwitchNames.of(start)
                                            + " has no way to "
                                            + SwitchNames.of(topology.dpid(end)));
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }
}
