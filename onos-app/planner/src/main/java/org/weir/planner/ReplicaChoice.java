package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.weir.api.Processor;
import org.weir.api.Slice;
import org.weir.language.plan.NextHop;
import org.weir.planner.placement.Spread;
import org.weir.planner.placement.Topology;

/**
 * Chooses the one processor for each stop without a key, so that a row's way is short. A choice
 * stays for as long as its processor answers, since that may have state.
 */
public final class ReplicaChoice {
    /** Worse than any way that exists, and better than none. */
    private static final double OVERLOAD = 1e6;

    /** Some processors in a row, and the cost of the way through them. */
    private static final class Way {
        final List<String> names;
        final double cost;

        Way(List<String> names, double cost) {
            this.names = names;
            this.cost = cost;
        }
    }

    private final Graph graph;
    private final Layout layout;
    private final Situation situation;
    private final Rates rates;
    private final Map<Long, Long> choices = new HashMap<>();
    private final Map<String, Double> loads = new HashMap<>();

    ReplicaChoice(Graph graph, Layout layout, Situation situation) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
        this.rates = new Rates(graph, situation.network, situation.topology, situation.load);
    }

    /** Courses that have their processors come first, since their load counts. */
    public static Layout complete(Graph graph, Layout layout, Situation situation) {
        if (graph.courses.current.isEmpty() && layout.replicas.isEmpty()) {
            return layout;
        }
        ReplicaChoice choice = new ReplicaChoice(graph, layout, situation);
        graph.courses.current.values().stream()
                .sorted(
                        Comparator.comparing(
                                course ->
                                        course.stops.stream()
                                                .noneMatch(
                                                        stop ->
                                                                layout.replicas.containsKey(
                                                                        course.idOf(stop)))))
                .forEach(choice::choose);
        for (Course course : graph.courses.others.keySet()) {
            course.stops.stream()
                    .map(course::idOf)
                    .filter(layout.replicas::containsKey)
                    .forEach(id -> choice.choices.putIfAbsent(id, layout.replicas.get(id)));
        }
        return layout.withReplicas(choice.choices);
    }

    /** Returns those of the answering processors that get a stop's rows. */
    static Map<String, Processor> inUse(
            Stop stop, long stopId, Map<String, Processor> answering, Layout layout) {
        if (!stop.visit.key.isEmpty() || answering.isEmpty()) {
            return answering;
        }
        String name =
                chosen(stopId, answering.keySet(), layout)
                        .orElse(answering.keySet().iterator().next());
        return Maps.filterKeys(answering, name::equals);
    }

    private static Optional<String> chosen(long stopId, Set<String> names, Layout layout) {
        return names.stream()
                .filter(name -> Objects.equals(Operator.idOf(name), layout.replicas.get(stopId)))
                .findAny();
    }

    private Set<String> answering(Stop stop) {
        return graph.courses
                .answering(graph.catalog.facilities, stop.slice, stop.visit.function)
                .keySet();
    }

    private Processor processor(String name) {
        return requireNonNull(graph.catalog.facilities.processors.get(name));
    }

    private Optional<Integer> switchOf(String name) {
        return situation.locate(Catalog.hopTo(Slice.of(name), processor(name)));
    }

    private double cost(Optional<Integer> from, Optional<Integer> to) {
        return from.isPresent() && to.isPresent()
                ? situation.topology.cost(from.get(), to.get())
                : Topology.UNREACHABLE;
    }

    /**
     * Returns the nearest other one. One on the same switch could fail with it, so it comes last.
     */
    Optional<String> standby(Stop stop, String name) {
        return answering(stop).stream()
                .filter(other -> !other.equals(name))
                .min(
                        Comparator.<String, Boolean>comparing(
                                        other -> switchOf(other).equals(switchOf(name)))
                                .thenComparingDouble(
                                        other -> cost(switchOf(name), switchOf(other))));
    }

    private Set<String> candidates(Course course, Stop stop) {
        Set<String> answering = answering(stop);
        return chosen(
                        course.idOf(stop),
                        graph.catalog.facilities.replicas(stop.slice, stop.visit.function).keySet(),
                        layout)
                .flatMap(name -> answering.contains(name) ? Optional.of(name) : standby(stop, name))
                .map(Set::of)
                .orElse(answering);
    }

    /** Finds the cheapest way through one processor of each stop, stop by stop. */
    private void choose(Course course) {
        long head = graph.heads.getOrDefault(course.statement, 0L);
        List<Stop> stops =
                course.stops.stream().filter(stop -> !answering(stop).isEmpty()).collect(toList());
        if (head == 0) {
            return;
        }
        double rate = rates.of(head).total;
        List<Way> ways = List.of(new Way(List.of(), 0));
        for (Stop stop : stops) {
            List<Way> shorter = ways;
            ways =
                    candidates(course, stop).stream()
                            .map(name -> extend(shorter, name, head, rate))
                            .collect(toList());
        }
        Set<NextHop> sinks = graph.catalog.find(course.pipeline).orElseThrow().nextHops;
        Way best =
                Collections.min(
                        ways,
                        Comparator.comparingDouble(
                                way ->
                                        way.cost
                                                + (way.names.isEmpty()
                                                        ? 0
                                                        : costToSinks(
                                                                Iterables.getLast(way.names),
                                                                sinks))));
        for (int i = 0; i < stops.size(); i++) {
            if (stops.get(i).visit.key.isEmpty()) {
                choices.put(course.idOf(stops.get(i)), Operator.idOf(best.names.get(i)));
                loads.merge(best.names.get(i), rate, Double::sum);
            }
        }
    }

    private Way extend(List<Way> ways, String name, long head, double rate) {
        ToDoubleFunction<Way> cost =
                way ->
                        way.cost
                                + (way.names.isEmpty()
                                        ? costFrom(head, name)
                                        : cost(
                                                switchOf(Iterables.getLast(way.names)),
                                                switchOf(name)))
                                + (loads.getOrDefault(name, 0.0)
                                                        + rate
                                                                * (1
                                                                        + Collections.frequency(
                                                                                way.names, name))
                                                > processor(name).capacity
                                        ? OVERLOAD
                                        : 0);
        Way best = Collections.min(ways, Comparator.comparingDouble(cost));
        return new Way(
                ImmutableList.<String>builder().addAll(best.names).add(name).build(),
                cost.applyAsDouble(best));
    }

    private double costFrom(long head, String name) {
        Spread spread = rates.of(head).spread;
        return Optional.ofNullable(graph.stageOf(head))
                .flatMap(stage -> situation.locate(stage, layout))
                .map(at -> cost(Optional.of(at), switchOf(name)))
                .orElseGet(
                        () ->
                                IntStream.range(0, spread.switches.length)
                                        .mapToDouble(
                                                i ->
                                                        spread.shares[i]
                                                                * cost(
                                                                        Optional.of(
                                                                                spread.switches[i]),
                                                                        switchOf(name)))
                                        .sum());
    }

    private double costToSinks(String name, Set<NextHop> sinks) {
        return sinks.stream()
                .map(situation::locate)
                .filter(Optional::isPresent)
                .mapToDouble(sink -> cost(switchOf(name), sink))
                .average()
                .orElse(0);
    }
}
