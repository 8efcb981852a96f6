package org.weir.planner;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;

/** The decisions that later plans must keep to. It is stored, and immutable. */
public final class Layout {
    public static final Layout EMPTY =
            new Layout(
                    Map.of(), Map.of(), Map.of(), Set.of(), Optional.empty(), Map.of(), Map.of());

    /** A stage on its way to another switch. */
    public static final class Transit {
        public enum Phase {
            /** Rows go to the old switch. */
            COPYING,
            /** The new switch has taken over, and rows go there. */
            SWITCHED,
            /** The old switch carries on, and catches up. */
            CALLED_OFF
        }

        public final long stage;
        public final long from;
        public final long to;
        public final Phase phase;

        public Transit(long stage, long from, long to, Phase phase) {
            this.stage = stage;
            this.from = from;
            this.to = to;
            this.phase = phase;
        }

        public Transit in(Phase next) {
            return new Transit(stage, from, to, next);
        }
    }

    /** For each window, join and pattern as written, the id of the state that it uses. */
    public final Map<Long, Long> instances;

    /** Of the states that are cut into several. */
    public final Map<Long, Integer> shards;

    /** By the ids of the stages' anchors. */
    public final Map<Long, Long> switches;

    public final Set<Long> drained;
    public final Optional<Transit> transit;

    /** Those of slices, and of the ports that processors reply to. */
    public final Map<Long, Integer> numbers;

    /** For each stop without a key, a hash of its processor's name. */
    public final Map<Long, Long> replicas;

    public Layout(
            Map<Long, Long> instances,
            Map<Long, Integer> shards,
            Map<Long, Long> switches,
            Set<Long> drained,
            Optional<Transit> transit,
            Map<Long, Integer> numbers,
            Map<Long, Long> replicas) {
        this.instances = Map.copyOf(instances);
        this.shards = Map.copyOf(shards);
        this.switches = Map.copyOf(switches);
        this.drained = Set.copyOf(drained);
        this.transit = transit;
        this.numbers = Map.copyOf(numbers);
        this.replicas = Map.copyOf(replicas);
    }

    public Optional<Long> switchOf(Stage stage) {
        return stage.anchors.stream()
                .map(each -> switches.get(each.id))
                .filter(Objects::nonNull)
                .findFirst();
    }

    public Layout with(Map<Stage, Long> placed) {
        Map<Long, Long> next = new HashMap<>(switches);
        placed.forEach((stage, dpid) -> stage.anchors.forEach(each -> next.put(each.id, dpid)));
        return new Layout(instances, shards, next, drained, transit, numbers, replicas);
    }

    public Layout with(Optional<Transit> next) {
        return new Layout(instances, shards, switches, drained, next, numbers, replicas);
    }

    public Layout draining(Set<Long> next) {
        return new Layout(instances, shards, switches, next, transit, numbers, replicas);
    }

    Layout withReplicas(Map<Long, Long> next) {
        return new Layout(instances, shards, switches, drained, transit, numbers, next);
    }

    /** Adds what a later one has decided for chains and slices. */
    public Layout preparedFor(Layout later) {
        Map<Long, Integer> allNumbers = new HashMap<>(numbers);
        Map<Long, Long> allReplicas = new HashMap<>(later.replicas);
        allNumbers.putAll(later.numbers);
        allReplicas.putAll(replicas);
        return new Layout(instances, shards, switches, drained, transit, allNumbers, allReplicas);
    }

    /** Forgets what a graph no longer has, and takes on its states. */
    Layout of(Graph graph, Map<Long, Integer> newShards) {
        Map<Long, Integer> kept = new HashMap<>(newShards);
        kept.putAll(shards);
        kept.keySet().retainAll(new HashSet<>(graph.instances.values()));
        return new Layout(
                graph.instances,
                kept,
                Maps.filterKeys(switches, graph.nodes::containsKey),
                drained,
                transit,
                graph.numbers,
                replicas);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Layout && parts().equals(((Layout) other).parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    private List<Object> parts() {
        return List.of(instances, shards, switches, drained, transit, numbers, replicas);
    }
}
