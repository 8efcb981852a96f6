package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.weir.planner.Layout.Transit.Phase.CALLED_OFF;
import static org.weir.planner.Layout.Transit.Phase.SWITCHED;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;
import org.weir.planner.placement.Topology;

/** Works out the operators of each switch. Rows that stay on a switch need no channel there. */
final class Operators {
    static final long INBOX = Operator.idOf("inbox");

    private static final long PARTIAL = -2;
    private static final int MOST_UNUSED_TREES = 64;

    /** Definitions that are the same on many switches are written once. */
    private final Map<List<Object>, String> shared = new ConcurrentHashMap<>();

    private final Graph graph;
    private final Layout layout;
    private final Situation situation;
    private final Set<Stage> restoring;
    private final Optional<Stage> moving;
    private final boolean isAlone;
    private final Map<Long, String> limiters;

    /** The switches that each channel's rows go to. */
    private final Map<Channel, Set<Long>> targets = new HashMap<>();

    private final Map<Long, Optional<Long>> egress = new HashMap<>();
    private final Table<Long, Channel, Long> trees = HashBasedTable.create();
    private final ListMultimap<Long, Stage> stages = ArrayListMultimap.create();
    private final ListMultimap<Long, Channel> arriving = ArrayListMultimap.create();

    /** By the stage that they come from, or by nothing for the ingress. */
    private final Table<Optional<Stage>, Channel, List<Channel.Lane>> leaving =
            HashBasedTable.create();

    Operators(
            Graph graph,
            Layout layout,
            Situation situation,
            Set<Stage> restoring,
            Forwarding forwarding) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
        this.restoring = restoring;
        this.moving =
                layout.transit.flatMap(
                        transit ->
                                graph.stages.stream()
                                        .filter(each -> each.id == transit.stage)
                                        .findAny());
        this.limiters = Map.copyOf(Admission.limiters(graph, situation));
        this.isAlone = situation.network.switches.size() == 1;
        graph.stages.forEach(stage -> switchesOf(stage).forEach(dpid -> stages.put(dpid, stage)));
        graph.egress.keySet().forEach(id -> egress.put(id, situation.egressOf(graph.node(id))));
        for (Channel channel : graph.channels.values()) {
            Set<Long> ends = new TreeSet<>();
            channel.encoders.forEach(each -> egressOf(each.id).ifPresent(ends::add));
            Optional.ofNullable(channel.to).flatMap(this::targetOf).ifPresent(ends::add);
            targets.put(channel, ends);
            (channel.to == null ? ends : switchesOf(channel.to))
                    .forEach(dpid -> arriving.put(dpid, channel));
            Multimaps.index(channel.lanes.values(), lane -> Optional.ofNullable(lane.from))
                    .asMap()
                    .forEach((from, lanes) -> leaving.put(from, channel, List.copyOf(lanes)));
            if (ends.size() > 1) {
                addTrees(channel, ends, forwarding);
            }
        }
    }

    /** A switch that seems to have no producer sends a copy to each end instead. */
    private void addTrees(Channel channel, Set<Long> ends, Forwarding forwarding) {
        Stage from = channel.lanes.values().iterator().next().from;
        Topology topology = situation.topology;
        Set<Integer> indexes = ends.stream().map(topology::index).collect(toSet());
        for (long root :
                Sets.intersection(
                        from != null ? switchesOf(from) : likelyEntrances(channel),
                        situation.network.switches)) {
            trees.put(root, channel, forwarding.addTree(topology.index(root), indexes));
        }
    }

    private Set<Long> likelyEntrances(Channel channel) {
        Set<Long> withHosts = situation.network.population.keySet();
        if (withHosts.size() <= MOST_UNUSED_TREES) {
            return withHosts;
        }
        Set<Long> heard = new HashSet<>();
        for (Channel.Lane lane : channel.lanes.values()) {
            Graph.sourcesOf(lane.node.id, graph.nodes)
                    .forEach(
                            source ->
                                    heard.addAll(
                                            Maps.filterValues(
                                                            situation.load.rates.row(source),
                                                            rate -> rate > 0)
                                                    .keySet()));
        }
        return heard;
    }

    /** Returns the labels of the trees that start at a switch. */
    Map<Channel, Long> treesFrom(long dpid) {
        return trees.row(dpid);
    }

    static long partialOf(Node window) {
        return Operator.idOf(window.id, PARTIAL);
    }

    /** A switch that is to hold no state passes events on as they are. */
    static boolean summarizes(StateStep window, long dpid, Set<Long> drained) {
        return !drained.contains(dpid) && !window.place().avoided.contains(dpid);
    }

    Optional<Long> egressOf(long encoder) {
        return requireNonNull(egress.get(encoder));
    }

    private Optional<Layout.Transit> transitOf(Stage stage) {
        return layout.transit.filter(transit -> transit.stage == stage.id);
    }

    private Set<Long> switchesOf(Stage stage) {
        return transitOf(stage)
                .map(
                        transit ->
                                transit.phase == CALLED_OFF
                                        ? Set.of(transit.from)
                                        : Set.of(transit.from, transit.to))
                .orElseGet(() -> targetOf(stage).map(Set::of).orElse(Set.of()));
    }

    private Optional<Long> targetOf(Stage stage) {
        return transitOf(stage)
                .map(transit -> transit.phase == SWITCHED ? transit.to : transit.from)
                .or(() -> layout.switchOf(stage))
                .filter(situation.network.switches::contains);
    }

    private Set<Long> targets(Channel channel) {
        return requireNonNull(targets.get(channel));
    }

    Map<Long, String> on(long dpid, Reach reach) {
        return new OneSwitch(dpid, reach).all();
    }

    /** Returns the ids of a moving stage's operators, with its ends of all channels. */
    Set<Long> of(Stage stage, long dpid) {
        OneSwitch one =
                new OneSwitch(dpid, new Reach(situation.settings, layout, Set.of(), Map.of()));
        one.addStage(stage);
        one.addReceiver(graph.channelTo(stage));
        return one.definitions.keySet();
    }

    private final class OneSwitch {
        private final long dpid;
        private final Reach reach;
        private final Map<Long, String> definitions = new HashMap<>();

        OneSwitch(long dpid, Reach reach) {
            this.dpid = dpid;
            this.reach = reach;
        }

        Map<Long, String> all() {
            definitions.putAll(limiters);
            graph.ingress.forEach(this::add);
            addSenders(null);
            stages.get(dpid).forEach(this::addStage);
            arriving.get(dpid).forEach(this::addReceiver);
            for (Channel channel : arriving.get(dpid)) {
                channel.encoders.stream()
                        .filter(each -> egressOf(each.id).equals(Optional.of(dpid)))
                        .forEach(this::addEncoder);
            }
            if (!graph.channels.isEmpty()) {
                definitions.put(INBOX, ChannelDefinitions.inbox());
            }
            return definitions;
        }

        private void add(Node node) {
            definitions.put(node.id, node.definition(node.step.route(reach)));
        }

        /** A move needs all of a stage's rows to be numbered, even those that stay on a switch. */
        private boolean isFused(Channel channel, @Nullable Stage from) {
            Set<Long> ends = targets(channel);
            return ends.size() == 1
                    && ends.contains(dpid)
                    && (from == null || switchesOf(from).contains(dpid))
                    && moving.filter(channel::touches).isEmpty();
        }

        private boolean receives(Channel channel) {
            return channel.lanes.values().stream()
                    .anyMatch(
                            lane ->
                                    !isFused(channel, lane.from)
                                            || (lane.from == null && !isAlone));
        }

        private long outputOf(Channel.Lane lane) {
            return lane.window == null || isAlone ? lane.node.id : partialOf(lane.window);
        }

        private void addSenders(@Nullable Stage from) {
            leaving.row(Optional.ofNullable(from))
                    .forEach(
                            (channel, lanes) -> {
                                lanes.forEach(lane -> addPartial(channel, lane));
                                if (!isFused(channel, from)) {
                                    Long tree = trees.get(dpid, channel);
                                    definitions.put(
                                            channel.sender(from),
                                            shared.computeIfAbsent(
                                                    List.of(
                                                            lanes.get(0),
                                                            Optional.ofNullable(tree)),
                                                    unused ->
                                                            ChannelDefinitions.send(
                                                                    channel,
                                                                    Maps.uniqueIndex(
                                                                            lanes, this::outputOf),
                                                                    tree != null
                                                                            ? List.of(tree)
                                                                            : targets(channel)
                                                                                    .stream()
                                                                                    .map(Labels::of)
                                                                                    .collect(
                                                                                            toList()),
                                                                    situation.channelMtu())));
                                }
                            });
        }

        private void addPartial(Channel channel, Channel.Lane lane) {
            if (lane.window != null && !isAlone) {
                StateStep window = (StateStep) lane.window.step;
                boolean isIdle =
                        !summarizes(window, dpid, layout.drained)
                                || targets(channel).contains(dpid)
                                || targets(channel).isEmpty();
                Optional<Long> phase = situation.load.phaseOf(lane.window);
                definitions.put(
                        outputOf(lane),
                        shared.computeIfAbsent(
                                List.of(lane, isIdle),
                                unused ->
                                        ChannelDefinitions.partial(
                                                lane.node.id, window, !isIdle, phase)));
            }
        }

        private String moveClause(Stage stage) {
            return restoring.contains(stage)
                    ? ChannelDefinitions.move(true)
                    : transitOf(stage)
                            .filter(transit -> transit.phase != CALLED_OFF)
                            .map(transit -> ChannelDefinitions.move(transit.to == dpid))
                            .orElse("");
        }

        void addReceiver(Channel channel) {
            if (receives(channel)) {
                definitions.put(
                        channel.id,
                        ChannelDefinitions.receive(
                                moving.filter(channel::touches).isPresent(),
                                channel.to == null ? "" : moveClause(channel.to)));
                channel.lanes
                        .values()
                        .forEach(
                                lane ->
                                        definitions.put(
                                                lane.id, ChannelDefinitions.lane(channel, lane)));
            }
        }

        /** Returns the operators on this switch that give a lane's rows. */
        private List<Long> givers(Channel channel, Channel.Lane lane) {
            List<Long> ids = new ArrayList<>();
            if (isFused(channel, lane.from)) {
                ids.add(outputOf(lane));
            }
            if (receives(channel)) {
                ids.add(lane.id);
            }
            return ids;
        }

        void addStage(Stage stage) {
            Channel channel = graph.channelTo(stage);
            Map<Long, Long> inlets = new HashMap<>();
            for (Channel.Lane lane : channel.lanes.values()) {
                List<Long> givers = givers(channel, lane);
                long inlet = givers.size() == 1 ? givers.get(0) : Operator.idOf(lane.id, 0);
                inlets.put(lane.node.id, inlet);
                if (givers.size() > 1) {
                    definitions.put(inlet, Sexp.list("select", Sexp.inputs(givers)));
                }
            }
            for (Node node : stage.nodes) {
                Node local =
                        node.reading(
                                node.inputs.stream()
                                        .map(id -> inlets.getOrDefault(id, id))
                                        .collect(toList()));
                definitions.put(
                        node.id,
                        local.definition(
                                node.step instanceof StateStep
                                        ? Sexp.words(
                                                List.of(
                                                        ((StateStep) node.step).limits(),
                                                        moveClause(stage)))
                                        : node.step.route(reach)));
            }
            addSenders(stage);
        }

        private void addEncoder(Node encoder) {
            List<Long> inputs = new ArrayList<>();
            for (long input : encoder.inputs) {
                Channel channel =
                        graph.egress.get(encoder.id).stream()
                                .filter(each -> each.lanes.containsKey(input))
                                .findFirst()
                                .orElseThrow();
                inputs.addAll(givers(channel, requireNonNull(channel.lanes.get(input))));
            }
            add(encoder.reading(inputs));
        }
    }
}
