package org.weir.planner.placement;

import static org.weir.planner.placement.Topology.NONE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.weir.planner.Network;

/** Tasks on switches, with the cost of that and its use of switches and links. */
public final class Assignment {
    /** A limit that a task is beyond. */
    public enum Excess {
        EVENTS,
        BYTES,
        BANDWIDTH,
        LATENCY
    }

    /** Sums that are added to and taken from drift. */
    private static final double SLACK = 1e-6;

    final Topology topology;
    final List<Task> tasks;
    private final int[] switches;
    private final double[][] ownCosts;

    // What is taken, and the most that can be.
    private final double[] events;
    private final double[] bytes;
    private final double[] rates;
    private final double[] maxEvents;
    private final double[] maxBytes;
    private final boolean limitsLinks;

    public Assignment(Topology topology, List<Task> tasks, double[] maxEvents, double[] maxBytes) {
        this.topology = topology;
        this.tasks = tasks;
        this.maxEvents = maxEvents;
        this.maxBytes = maxBytes;
        switches = new int[tasks.size()];
        Arrays.fill(switches, NONE);
        ownCosts = new double[tasks.size()][];
        events = new double[topology.size()];
        bytes = new double[topology.size()];
        rates = new double[topology.linkCount()];
        limitsLinks =
                IntStream.range(0, rates.length)
                        .anyMatch(link -> Double.isFinite(topology.link(link).bandwidth));
    }

    public boolean limitsLinks() {
        return limitsLinks;
    }

    /** Takes some of the links' bandwidth for traffic that depends on no task. */
    public void reserve(List<Integer> links, double rate) {
        links.forEach(link -> rates[link] += rate);
    }

    public int switchOf(Task task) {
        return switches[task.index];
    }

    /** NONE takes the task off its switch. */
    public void put(Task task, int at) {
        charge(task, -1);
        switches[task.index] = at;
        charge(task, 1);
    }

    private void charge(Task task, int sign) {
        int at = switchOf(task);
        if (at != NONE) {
            events[at] += sign * task.events;
            bytes[at] += sign * task.bytes;
            forEachPath(task, (links, rate) -> reserve(links, sign * rate));
        }
    }

    private void forEachPath(Task task, BiConsumer<List<Integer>, Double> action) {
        if (!limitsLinks) {
            return;
        }
        int at = switchOf(task);
        for (Task.Feed feed : task.feeds) {
            for (int i = 0; i < feed.spread.switches.length; i++) {
                action.accept(
                        topology.path(feed.spread.switches[i], at),
                        feed.rate * feed.spread.shares[i]);
            }
        }
        task.outlets.forEach(
                outlet -> action.accept(topology.tree(at, outlet.switches), outlet.rate));
        for (Task.Edge edge : task.edges) {
            if (switchOf(edge.other(task)) != NONE) {
                action.accept(topology.path(switchOf(edge.from), switchOf(edge.to)), edge.rate);
            }
        }
    }

    /** Returns how much of a switch is free, as the sum of two shares. */
    double room(int at) {
        return 2 - events[at] / maxEvents[at] - bytes[at] / maxBytes[at];
    }

    /** Returns the cost of a task's feeds and outlets. */
    double ownCost(Task task, int at) {
        if (ownCosts[task.index] == null) {
            ownCosts[task.index] = new double[topology.size()];
        }
        double[] known = ownCosts[task.index];
        if (known[at] == 0) {
            for (Task.Feed feed : task.feeds) {
                known[at] += feed.rate * feed.spread.meanCost(at);
            }
            for (Task.Outlet outlet : task.outlets) {
                known[at] += outlet.rate * topology.cost(at, outlet.switches);
            }
        }
        return known[at];
    }

    /** Returns what it would cost to add tasks that have no switch, all to one. */
    double costAt(List<Task> group, int at) {
        double cost = 0;
        for (Task task : group) {
            cost += ownCost(task, at);
            for (Task.Edge edge : task.edges) {
                int other = switchOf(edge.other(task));
                if (other != NONE) {
                    cost +=
                            edge.rate
                                    * (task.equals(edge.to)
                                            ? topology.cost(other, at)
                                            : topology.cost(at, other));
                }
            }
        }
        return cost;
    }

    /** Returns the cost of all traffic of some tasks, as far as they have switches. */
    public double cost(Collection<Task> some) {
        Set<Task.Edge> seen = new HashSet<>();
        double cost = 0;
        for (Task task : some) {
            cost += switchOf(task) == NONE ? 0 : ownCost(task, switchOf(task));
            for (Task.Edge edge : task.edges) {
                if (switchOf(edge.from) != NONE && switchOf(edge.to) != NONE && seen.add(edge)) {
                    cost += edge.rate * topology.cost(switchOf(edge.from), switchOf(edge.to));
                }
            }
        }
        return cost;
    }

    /** Only a share of each switch and link counts as there. */
    public Optional<Excess> excess(Task task, double share) {
        int at = switchOf(task);
        if (task.events > 0 && events[at] > share * maxEvents[at] + SLACK) {
            return Optional.of(Excess.EVENTS);
        } else if (task.bytes > 0 && bytes[at] > share * maxBytes[at] + SLACK) {
            return Optional.of(Excess.BYTES);
        }
        List<Integer> used = new ArrayList<>();
        forEachPath(task, (links, rate) -> used.addAll(rate > 0 ? links : List.of()));
        if (used.stream()
                .anyMatch(link -> rates[link] > share * topology.link(link).bandwidth + SLACK)) {
            return Optional.of(Excess.BANDWIDTH);
        }
        return Optional.of(Excess.LATENCY).filter(unused -> isTooSlow(task, at));
    }

    private boolean isTooSlow(Task task, int at) {
        return Double.isFinite(task.maxLatency)
                && latency(task, at, true) + latency(task, at, false) > task.maxLatency + SLACK;
    }

    /** A neighbor that has no switch yet is taken to be on the same one. */
    private double latency(Task task, int at, boolean upstream) {
        double worst = 0;
        for (Task.Feed feed : upstream ? task.feeds : List.<Task.Feed>of()) {
            worst = Math.max(worst, feed.spread.latency(at));
        }
        for (Task.Outlet outlet : upstream ? List.<Task.Outlet>of() : task.outlets) {
            worst = Math.max(worst, treeLatency(at, outlet.switches));
        }
        for (Task.Edge edge : task.edges) {
            if (task.equals(upstream ? edge.to : edge.from)) {
                Task other = edge.other(task);
                int there = switchOf(other) == NONE ? at : switchOf(other);
                double between =
                        upstream ? topology.latency(there, at) : topology.latency(at, there);
                worst = Math.max(worst, between + latency(other, there, upstream));
            }
        }
        return worst;
    }

    private double treeLatency(int root, Set<Integer> ends) {
        Map<Long, Double> latencies = new HashMap<>(Map.of(topology.dpid(root), 0.0));
        for (int index : topology.tree(root, ends)) {
            Network.Link link = topology.link(index);
            latencies.put(link.to, latencies.getOrDefault(link.from, 0.0) + link.latency);
        }
        return Collections.max(latencies.values());
    }
}
