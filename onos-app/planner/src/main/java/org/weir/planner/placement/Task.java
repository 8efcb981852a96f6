package org.weir.planner.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A stage, as far as it matters for choosing its switch. Rates are in bytes a second. */
public final class Task {
    /** Rows from producers. */
    public static final class Feed {
        public final Spread spread;
        public final double rate;

        Feed(Spread spread, double rate) {
            this.spread = spread;
            this.rate = rate;
        }
    }

    /** Rows for some switches that have receivers. */
    public static final class Outlet {
        public final Set<Integer> switches;
        public final double rate;

        Outlet(Set<Integer> switches, double rate) {
            this.switches = switches;
            this.rate = rate;
        }
    }

    public static final class Edge {
        public final Task from;
        public final Task to;
        public final double rate;

        Edge(Task from, Task to, double rate) {
            this.from = from;
            this.to = to;
            this.rate = rate;
        }

        Task other(Task one) {
            return one.equals(from) ? to : from;
        }
    }

    /** Its place in the list of all tasks. */
    public final int index;

    public final double events;
    public final double bytes;
    public final BitSet allowed;

    /** In milliseconds, for the longest way from a producer through it to a receiver. */
    public final double maxLatency;

    public final List<Feed> feeds = new ArrayList<>();
    public final List<Outlet> outlets = new ArrayList<>();

    /** In both directions. They form no cycle. */
    public final List<Edge> edges = new ArrayList<>();

    public Task(int index, double events, double bytes, BitSet allowed, double maxLatency) {
        this.index = index;
        this.events = events;
        this.bytes = bytes;
        this.allowed = allowed;
        this.maxLatency = maxLatency;
    }

    public void addFeed(Spread spread, double rate) {
        feeds.add(new Feed(spread, rate));
    }

    public void addOutlet(Set<Integer> switches, double rate) {
        outlets.add(new Outlet(switches, rate));
    }

    public void addReader(Task reader, double rate) {
        Edge edge = new Edge(this, reader, rate);
        edges.add(edge);
        reader.edges.add(edge);
    }

    /** Returns itself, and what it is connected to through the tasks that pass a test. */
    List<Task> cluster(Predicate<Task> test) {
        List<Task> found = new ArrayList<>(List.of(this));
        Set<Task> seen = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            for (Edge edge : found.get(i).edges) {
                Task other = edge.other(found.get(i));
                if (test.test(other) && seen.add(other)) {
                    found.add(other);
                }
            }
        }
        return found;
    }
}
