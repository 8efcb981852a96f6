package org.weir.planner.placement;

import static org.weir.planner.placement.Topology.NONE;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Chooses switches for tasks, for the least sum of rate times link cost. It places greedily, and
 * then moves tasks, clusters and pairs for as long as that gains.
 */
public final class Solver {
    /** A move that is only for gain leaves a margin, so that a small rise does not undo it. */
    private static final double COMFORTABLE_SHARE = 0.8;

    // What a move must gain: a share of the cost, bytes a second, and its own cost in some seconds.
    private static final double LEAST_SHARE_GAINED = 0.2;
    private static final double LEAST_GAIN = 1000;
    private static final double PAYBACK_SECONDS = 60;

    private static final int MOST_PASSES = 8;
    private static final int MOST_DISPLACEMENTS = 32;

    /** Tasks times switches. A small problem is solved in several orders within this. */
    private static final int EFFORT = 4000;

    private static final int MOST_ORDERS = 24;

    /** How many times as many orders are tried while some task is left over. */
    private static final int PACKING_FACTOR = 5;

    private final Assignment assignment;

    public Solver(Assignment assignment) {
        this.assignment = assignment;
    }

    /** Places the tasks that have no switch. Others move only to make room for one. */
    public void placeNew() {
        List<Task> open = unplaced(assignment.tasks);
        if (open.isEmpty()) {
            return;
        }
        open.sort(
                Comparator.<Task>comparingDouble(task -> -task.events)
                        .thenComparingDouble(task -> -task.bytes));
        Set<Task> free = new LinkedHashSet<>(open);
        int orders = orders(open);
        Map<Task, Integer> best = Map.of();
        int leastLeft = Integer.MAX_VALUE;
        double leastCost = 0;
        Random random = new Random(0);
        for (int order = 0;
                order <= (open.size() == 1 ? 0 : leastLeft > 0 ? PACKING_FACTOR * orders : orders);
                order++) {
            open.forEach(task -> assignment.put(task, NONE));
            placeInOrder(open, free, order > orders);
            int left = unplaced(open).size();
            double cost = assignment.cost(open);
            if (left < leastLeft || (left == leastLeft && cost < leastCost)) {
                best = positions(open);
                leastLeft = left;
                leastCost = cost;
            }
            Collections.shuffle(open, random);
        }
        best.forEach(assignment::put);
        unplaced(free).forEach(task -> displace(task, other -> true));
    }

    private int orders(List<Task> open) {
        return Math.min(MOST_ORDERS, EFFORT / (open.size() * assignment.topology.size() + 1));
    }

    /** To pack is to take the fullest switch that fits, and to mind the cost only afterwards. */
    private void placeInOrder(List<Task> open, Set<Task> free, boolean packs) {
        for (Task task : open) {
            List<Task> waiting = task.cluster(other -> assignment.switchOf(other) == NONE);
            if (!settle(
                    List.of(task),
                    at -> packs ? assignment.room(at) : assignment.costAt(waiting, at),
                    1)) {
                displace(task, free::contains);
            }
        }
        boolean gained = true;
        for (int pass = 0; gained && pass < (orders(open) > 0 ? MOST_PASSES : 1); pass++) {
            gained = false;
            for (Task task : open) {
                if (assignment.switchOf(task) != NONE) {
                    for (List<Task> group : groupsAround(task, free::contains)) {
                        gained |=
                                relocate(group, 1, (before, after) -> after < before * (1 - 1e-9));
                    }
                    gained |= displace(task, free::contains);
                }
            }
        }
    }

    /** Moves those that pass a test and are beyond a limit, the cheapest to move first. */
    public void repair(Predicate<Task> mayMove) {
        List<Task> placed = new ArrayList<>(assignment.tasks);
        placed.removeIf(task -> assignment.switchOf(task) == NONE || !mayMove.test(task));
        placed.sort(
                Comparator.<Task>comparingDouble(task -> task.bytes)
                        .thenComparingDouble(task -> -task.events));
        for (Task task : placed) {
            for (double share : List.of(COMFORTABLE_SHARE, 1.0)) {
                if (assignment.excess(task, 1).isPresent()) {
                    var unused =
                            groupsAround(task, mayMove).stream()
                                    .anyMatch(
                                            group ->
                                                    relocate(
                                                            group, share, (before, after) -> true));
                }
            }
        }
    }

    /** Makes the moves that clearly gain. */
    public void improve() {
        for (Task task : assignment.tasks) {
            if (assignment.switchOf(task) != NONE) {
                for (List<Task> group : groupsAround(task, other -> true)) {
                    Map<Task, Integer> origins = positions(group);
                    relocate(
                            group,
                            COMFORTABLE_SHARE,
                            (before, after) ->
                                    before - after
                                            > LEAST_SHARE_GAINED * before
                                                    + LEAST_GAIN
                                                    + carrying(origins) / PAYBACK_SECONDS);
                }
            }
        }
    }

    private double carrying(Map<Task, Integer> origins) {
        return origins.entrySet().stream()
                .mapToDouble(
                        origin ->
                                origin.getKey().bytes
                                        * assignment
                                                .topology
                                                .path(
                                                        origin.getValue(),
                                                        assignment.switchOf(origin.getKey()))
                                                .size())
                .sum();
    }

    /** A task alone, with its neighbors on its switch, and with all that it is connected to. */
    private Set<List<Task>> groupsAround(Task task, Predicate<Task> mayMove) {
        Predicate<Task> placed = mayMove.and(other -> assignment.switchOf(other) != NONE);
        Set<List<Task>> groups = new LinkedHashSet<>();
        groups.add(List.of(task));
        groups.add(
                task.cluster(
                        placed.and(
                                other -> assignment.switchOf(other) == assignment.switchOf(task))));
        groups.add(task.cluster(placed));
        return groups;
    }

    private List<Task> unplaced(Collection<Task> tasks) {
        return tasks.stream()
                .filter(task -> assignment.switchOf(task) == NONE)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private Map<Task, Integer> positions(Collection<Task> tasks) {
        return Maps.toMap(tasks, assignment::switchOf);
    }

    /** Moves a group to its best switch, if the costs before and after pass a test. */
    private boolean relocate(List<Task> group, double share, BiPredicate<Double, Double> worthIt) {
        Map<Task, Integer> origins = positions(group);
        double before = assignment.cost(group);
        group.forEach(task -> assignment.put(task, NONE));
        if (settle(group, at -> assignment.costAt(group, at), share)
                && worthIt.test(before, assignment.cost(group))) {
            return true;
        }
        origins.forEach(assignment::put);
        return false;
    }

    /** Puts tasks that have no switch on the cheapest one where they all fit. */
    private boolean settle(List<Task> group, IntToDoubleFunction cost, double share) {
        BitSet allowed = (BitSet) group.get(0).allowed.clone();
        group.forEach(task -> allowed.and(task.allowed));
        int best = NONE;
        double least = Double.POSITIVE_INFINITY;
        for (int at = allowed.nextSetBit(0); at >= 0; at = allowed.nextSetBit(at + 1)) {
            double here = cost.applyAsDouble(at);
            if (here < least && fits(group, at, share)) {
                best = at;
                least = here;
            }
        }
        for (Task task : group) {
            assignment.put(task, best);
        }
        return best != NONE;
    }

    private boolean fits(List<Task> group, int at, double share) {
        group.forEach(task -> assignment.put(task, at));
        boolean fits = group.stream().allMatch(task -> assignment.excess(task, share).isEmpty());
        group.forEach(task -> assignment.put(task, NONE));
        return fits;
    }

    /** Gives a task the place of another, which finds a new one, if that gains or places it. */
    private boolean displace(Task task, Predicate<Task> mayMove) {
        int origin = assignment.switchOf(task);
        assignment.put(task, NONE);
        List<Task> alone = List.of(task);
        double now = origin == NONE ? Double.POSITIVE_INFINITY : assignment.costAt(alone, origin);
        Map<Task, Double> rivals = new LinkedHashMap<>();
        for (Task other : assignment.tasks) {
            int at = assignment.switchOf(other);
            if (at != NONE
                    && task.allowed.get(at)
                    && mayMove.test(other)
                    && assignment.costAt(alone, at) < now) {
                rivals.put(other, assignment.costAt(alone, at));
            }
        }
        assignment.put(task, origin);
        return rivals.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(MOST_DISPLACEMENTS)
                .anyMatch(rival -> replace(task, rival.getKey()));
    }

    private boolean replace(Task task, Task rival) {
        List<Task> pair = List.of(task, rival);
        Map<Task, Integer> origins = positions(pair);
        double before =
                assignment.switchOf(task) == NONE
                        ? Double.POSITIVE_INFINITY
                        : assignment.cost(pair);
        assignment.put(task, assignment.switchOf(rival));
        assignment.put(rival, NONE);
        List<Task> alone = List.of(rival);
        if (assignment.excess(task, 1).isEmpty()
                && settle(alone, at -> assignment.costAt(alone, at), 1)
                && assignment.cost(pair) < before * (1 - 1e-9)) {
            return true;
        }
        origins.forEach(assignment::put);
        return false;
    }
}
