package org.weir.planner;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;

/** For each switch that has a receiver, a tree of shortest paths toward it. */
final class Routes {
    /** Makes an unconfirmed link the last resort. */
    private static final long UNCONFIRMED_COST = 1_000_000;

    private final ListMultimap<Long, Network.Link> incoming = ArrayListMultimap.create();
    private final Map<Long, Map<Long, Integer>> trees = new HashMap<>();

    Routes(Network network) {
        network.links.stream()
                .filter(
                        link ->
                                network.switches.contains(link.from)
                                        && network.switches.contains(link.to))
                .sorted(
                        Comparator.<Network.Link>comparingLong(link -> link.from)
                                .thenComparingInt(link -> link.fromPort))
                .forEach(link -> incoming.put(link.to, link));
    }

    /** Returns the port by which a frame leaves a switch, on its way to a host. */
    Optional<Integer> port(long from, Network.Host host) {
        return from == host.dpid ? Optional.of(host.port) : port(from, host.dpid);
    }

    Optional<Integer> port(long from, long to) {
        return Optional.ofNullable(trees.computeIfAbsent(to, this::tree).get(from));
    }

    private Map<Long, Integer> tree(long root) {
        Map<Long, Integer> ports = new HashMap<>();
        Map<Long, Long> costs = new HashMap<>(Map.of(root, 0L));
        var queue =
                new PriorityQueue<Map.Entry<Long, Long>>(
                        Map.Entry.<Long, Long>comparingByValue()
                                .thenComparing(Map.Entry.comparingByKey()));
        for (queue.add(Map.entry(root, 0L)); !queue.isEmpty(); ) {
            Map.Entry<Long, Long> reached = queue.remove();
            for (Network.Link link : incoming.get(reached.getKey())) {
                long cost = reached.getValue() + (link.live ? 1 : UNCONFIRMED_COST);
                if (cost < costs.getOrDefault(link.from, Long.MAX_VALUE)) {
                    costs.put(link.from, cost);
                    ports.put(link.from, link.fromPort);
                    queue.add(Map.entry(link.from, cost));
                }
            }
        }
        return ports;
    }
}
