package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.weir.planner.placement.Topology.NONE;

import com.google.common.collect.Sets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.weir.api.Demand;
import org.weir.api.SwitchNames;
import org.weir.language.plan.Receiver;
import org.weir.planner.placement.Assignment;
import org.weir.planner.placement.Solver;
import org.weir.planner.placement.Task;
import org.weir.planner.placement.Topology;

/** Decides on which switch each stage should be. It moves only what it is asked to. */
public final class Placer {
    private static final int MOST_SHARDS = 64;

    /** Shards are never quite equal. */
    private static final double SHARD_MARGIN = 1.1;

    /** Why a stage has no switch, or is beyond a limit on its own. */
    public static final class Trouble {
        public final String reason;

        /** Whether it only lacks a switch that may yet connect. */
        public final boolean waits;

        Trouble(String reason, boolean waits) {
            this.reason = reason;
            this.waits = waits;
        }
    }

    private final Graph graph;
    private final Layout layout;
    private final Situation situation;
    private final Topology topology;
    private final Rates rates;
    private final Map<Stage, Task> tasks = new LinkedHashMap<>();
    private final Assignment assignment;

    public Placer(Graph graph, Layout layout, Situation situation) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
        this.topology = situation.topology;
        this.rates = new Rates(graph, situation.network, topology, situation.load);

        BitSet open = new BitSet();
        Sets.difference(situation.connected, layout.drained)
                .forEach(dpid -> open.set(topology.index(dpid)));
        graph.stages.forEach(stage -> tasks.put(stage, createTask(stage, open)));
        graph.channels.values().forEach(this::addTraffic);
        graph.stages.forEach(this::addProcessors);
        assignment =
                new Assignment(
                        topology,
                        List.copyOf(tasks.values()),
                        limits(each -> each.eventsPerSecond),
                        limits(each -> each.stateBytes));
        if (assignment.limitsLinks()) {
            new Routes(graph, layout, situation, rates)
                    .fixed()
                    .forEach(route -> assignment.reserve(route.links, route.rate));
        }
        tasks.forEach(
                (stage, task) ->
                        assignment.put(
                                task,
                                situation
                                        .locate(stage, layout)
                                        .filter(task.allowed::get)
                                        .orElse(NONE)));
    }

    /** Links a catalog, and shards each new operator that no one switch has room for. */
    public static Map.Entry<Graph, Layout> link(
            Catalog catalog,
            Courses courses,
            Layout before,
            Situation situation,
            Predicate<Set<Long>> isUntouched) {
        Graph graph = new Graph(catalog, courses, before, isUntouched);
        Rates rates = new Rates(graph, situation.network, situation.topology, situation.load);
        Set<Long> old = new HashSet<>(before.instances.values());
        Map<Long, Integer> shards = new HashMap<>();
        for (Stage stage : graph.stages) {
            Step step = stage.anchors.get(0).step;
            if (stage.anchors.size() == 1
                    && !old.contains(stage.id)
                    && step instanceof StateStep
                    && !((StateStep) step).shardKey.isEmpty()) {
                shardsFor(stage, rates.demand(stage, before.drained), before, situation)
                        .ifPresent(count -> shards.put(stage.id, count));
            }
        }
        Layout layout = before.of(graph, shards);
        return Map.entry(
                shards.isEmpty() ? graph : new Graph(catalog, courses, layout, isUntouched),
                layout);
    }

    private static Optional<Integer> shardsFor(
            Stage stage, Demand demand, Layout layout, Situation situation) {
        double least =
                Sets.difference(situation.connected, layout.drained).stream()
                        .filter(stage::allows)
                        .map(situation.settings::capacity)
                        .mapToDouble(
                                most ->
                                        Math.max(
                                                (double) demand.eventsPerSecond
                                                        / limit(most.eventsPerSecond),
                                                (double) demand.stateBytes
                                                        / limit(most.stateBytes)))
                        .min()
                        .orElse(0);
        return Optional.of((int) Math.ceil(least * SHARD_MARGIN))
                .filter(count -> least > 1 && count <= MOST_SHARDS);
    }

    private static double limit(long configured) {
        return configured == 0 ? Double.POSITIVE_INFINITY : (double) configured;
    }

    private double[] limits(ToLongFunction<Demand> which) {
        return IntStream.range(0, topology.size())
                .mapToDouble(
                        at ->
                                limit(
                                        which.applyAsLong(
                                                situation.settings.capacity(topology.dpid(at)))))
                .toArray();
    }

    /** A stage stays on a switch that is out of touch, until that is taken for dead. */
    private Task createTask(Stage stage, BitSet open) {
        BitSet allowed = (BitSet) open.clone();
        layout.switchOf(stage)
                .filter(this::isAlive)
                .filter(dpid -> !layout.drained.contains(dpid))
                .ifPresent(dpid -> allowed.set(topology.index(dpid)));
        if (stage.anchors.stream().anyMatch(each -> each.step.place().namesSwitches())) {
            allowed.stream()
                    .filter(at -> !stage.allows(topology.dpid(at)))
                    .boxed()
                    .collect(toList())
                    .forEach(allowed::clear);
        }
        Demand demand = rates.demand(stage, layout.drained);
        double maxLatency =
                stage.pipelines.stream()
                        .mapToDouble(name -> graph.catalog.find(name).orElseThrow().maxLatency)
                        .min()
                        .orElseThrow();
        return new Task(
                tasks.size(),
                (double) demand.eventsPerSecond,
                (double) demand.stateBytes,
                allowed,
                maxLatency);
    }

    private boolean isAlive(long dpid) {
        return situation.network.switches.contains(dpid) && !situation.network.dead.contains(dpid);
    }

    private Task task(Stage stage) {
        return requireNonNull(tasks.get(stage));
    }

    private void addTraffic(Channel channel) {
        for (Channel.Lane lane : channel.lanes.values()) {
            Rates.Flow flow = rates.of(lane, layout.drained);
            double rate = flow.total * rates.rowBytes(channel, lane);
            if (channel.to == null && lane.from != null) {
                task(lane.from).addOutlet(situation.egressOf(channel), rate);
            } else if (channel.to != null && lane.from != null) {
                task(lane.from).addReader(task(channel.to), rate);
            } else if (channel.to != null) {
                task(channel.to).addFeed(flow.spread, rate);
            }
        }
    }

    private void addProcessors(Stage stage) {
        for (Node node : stage.nodes) {
            if (node.step instanceof Dispatch) {
                List<Receiver> receivers = ((Dispatch) node.step).receivers(layout);
                double share = rates.of(node.id).total * rates.recordBytes(node) / receivers.size();
                receivers.forEach(
                        each ->
                                situation
                                        .locate(each.nextHop)
                                        .ifPresent(at -> task(stage).addOutlet(Set.of(at), share)));
            }
        }
    }

    /** Finds switches for the stages that have none, and moves those of a pipeline if need be. */
    public Placer placeNew(Set<Stage> changed) {
        Solver solver = new Solver(assignment);
        Set<Task> movable = changed.stream().map(this::task).collect(toSet());
        solver.placeNew();
        solver.repair(movable::contains);
        return this;
    }

    /** Also moves what is beyond a limit, and what clearly gains. */
    public Placer balance() {
        placeNew(tasks.keySet());
        new Solver(assignment).improve();
        return this;
    }

    /** A stage that fits nowhere is left out. */
    public Map<Stage, Long> targets() {
        Map<Stage, Long> targets = new LinkedHashMap<>();
        tasks.forEach(
                (stage, task) -> {
                    if (assignment.switchOf(task) != NONE) {
                        targets.put(stage, topology.dpid(assignment.switchOf(task)));
                    }
                });
        return targets;
    }

    public Map<Stage, Trouble> troubles() {
        Map<Stage, Trouble> troubles = new LinkedHashMap<>();
        tasks.forEach(
                (stage, task) -> {
                    if (assignment.switchOf(task) == NONE) {
                        troubles.put(
                                stage,
                                task.allowed.isEmpty()
                                        ? whyNoSwitch(stage)
                                        : whyNoRoom(stage, task));
                    } else {
                        String at = SwitchNames.of(topology.dpid(assignment.switchOf(task)));
                        assignment
                                .excess(task, 1)
                                .ifPresent(
                                        excess ->
                                                troubles.put(
                                                        stage,
                                                        new Trouble(
                                                                stage.name
                                                                        + " is on "
                                                                        + at
                                                                        + ", which lacks "
                                                                        + describe(excess, task),
                                                                false)));
                    }
                });
        return troubles;
    }

    private Trouble whyNoSwitch(Stage stage) {
        Set<Long> pins = new TreeSet<>();
        stage.anchors.forEach(each -> each.step.place().at.ifPresent(pins::add));
        if (pins.size() > 1 || !pins.stream().allMatch(stage::allows)) {
            return new Trouble(
                    stage.name
                            + " must share a switch, since their rows meet again, but @Place keeps them apart",
                    false);
        } else if (pins.isEmpty()) {
            return situation.connected.isEmpty()
                    ? new Trouble("no patched switch is connected", true)
                    : new Trouble(
                            "no switch is left for "
                                    + stage.name
                                    + ": each is drained, avoided or not connected",
                            true);
        }
        long pin = pins.iterator().next();
        boolean isStock = situation.network.carriers.contains(pin);
        String state =
                isStock
                        ? "cannot run operators"
                        : layout.drained.contains(pin) ? "is drained" : "is not connected";
        return new Trouble(
                stage.name + " is pinned to " + SwitchNames.of(pin) + ", which " + state, !isStock);
    }

    private Trouble whyNoRoom(Stage stage, Task task) {
        Set<String> lacking = new TreeSet<>();
        boolean fitsSomewhere = false;
        for (int at : task.allowed.stream().toArray()) {
            assignment.put(task, at);
            Optional<Assignment.Excess> excess = assignment.excess(task, 1);
            excess.ifPresent(each -> lacking.add(describe(each, task)));
            fitsSomewhere |= excess.isEmpty();
        }
        assignment.put(task, NONE);
        return fitsSomewhere
                ? new Trouble(stage.name + " has yet to move to a switch that suits it", true)
                : new Trouble(
                        "no switch fits "
                                + stage.name
                                + ": each lacks "
                                + String.join(", or ", lacking),
                        false);
    }

    private static String describe(Assignment.Excess excess, Task task) {
        switch (excess) {
            case EVENTS:
                return String.format(
                        Locale.ROOT, "room for its %,.0f events a second", task.events);
            case BYTES:
                return String.format(Locale.ROOT, "room for its %,.0f bytes of state", task.bytes);
            case BANDWIDTH:
                return "the bandwidth on its links";
            default:
                return "a way within the latency of " + task.maxLatency + " msec";
        }
    }
}
