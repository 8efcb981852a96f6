package org.weir.planner.placement;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.weir.planner.Network;

/** The cheapest ways between switches. Switches and links go by their indexes here. */
public final class Topology {
    public static final int NONE = -1;

    /** The cost of having no way. It is finite, so that fewer such cases still count as better. */
    public static final float UNREACHABLE = 1e7f;

    /** Makes an unconfirmed link the last resort. */
    private static final float UNCONFIRMED_COST = 1e4f;

    /** The ways from everywhere to one switch. */
    private static final class Ways {
        final int[] link;
        final float[] cost;
        final float[] latency;

        Ways(int size) {
            link = new int[size];
            cost = new float[size];
            latency = new float[size];
            Arrays.fill(link, NONE);
            Arrays.fill(cost, UNREACHABLE);
        }

        Ways(Ways other) {
            link = other.link.clone();
            cost = other.cost.clone();
            latency = other.latency.clone();
        }
    }

    private final long[] dpids;
    private final Network.Link[] links;
    private final int[] from;
    private final int[] to;
    private final float[] weights;
    private final int[][] incoming;
    private final int[][] outgoing;

    // Both are filled as they are needed.
    private final AtomicReferenceArray<Ways> ways;
    private final Map<Integer, List<Integer>> detours = new ConcurrentHashMap<>();

    public Topology(Network network) {
        dpids = Longs.toArray(new TreeSet<>(Sets.union(network.switches, network.carriers)));
        links =
                network.links.stream()
                        .filter(link -> index(link.from) != NONE && index(link.to) != NONE)
                        .sorted(
                                Comparator.<Network.Link>comparingLong(link -> link.from)
                                        .thenComparingInt(link -> link.fromPort)
                                        .thenComparingLong(link -> link.to))
                        .toArray(Network.Link[]::new);
        from = new int[links.length];
        to = new int[links.length];
        weights = new float[links.length];
        for (int i = 0; i < links.length; i++) {
            from[i] = index(links[i].from);
            to[i] = index(links[i].to);
            weights[i] = weight(links[i]);
        }
        incoming = linksBy(to);
        outgoing = linksBy(from);
        ways = new AtomicReferenceArray<>(dpids.length);
    }

    private int[][] linksBy(int[] ends) {
        ListMultimap<Integer, Integer> byEnd = ArrayListMultimap.create();
        IntStream.range(0, ends.length).forEach(link -> byEnd.put(ends[link], link));
        return IntStream.range(0, size())
                .mapToObj(node -> Ints.toArray(byEnd.get(node)))
                .toArray(int[][]::new);
    }

    private static float weight(Network.Link link) {
        return link.state == Network.Link.State.DOWN
                ? UNREACHABLE
                : (float) link.cost
                        + (link.state == Network.Link.State.LIVE ? 0 : UNCONFIRMED_COST);
    }

    /** Returns the topology of a later network, with all ways that its changes cannot affect. */
    public Topology after(Network network) {
        Topology next = new Topology(network);
        if (!next.hasShapeOf(this)) {
            return next;
        }
        Set<Integer> changed = new HashSet<>();
        boolean anyCheaper = false;
        for (int i = 0; i < links.length; i++) {
            if (weights[i] != next.weights[i] || links[i].latency != next.links[i].latency) {
                changed.add(i);
                anyCheaper |= next.weights[i] < weights[i];
            }
        }
        for (int root = 0; root < size(); root++) {
            Ways known = ways.get(root);
            if (known != null && changed.stream().noneMatch(link -> next.affects(link, known))) {
                next.ways.set(root, known);
            } else if (known != null && !anyCheaper) {
                next.ways.set(root, next.mend(root, known, changed));
            }
        }
        for (Map.Entry<Integer, List<Integer>> detour : detours.entrySet()) {
            if (detour.getValue().isEmpty()
                    ? !anyCheaper
                    : detour.getValue().stream().noneMatch(changed::contains)) {
                next.detours.put(detour.getKey(), detour.getValue());
            }
        }
        return next;
    }

    /** When links only get worse, only the switches whose ways used them need new ones. */
    private Ways mend(int root, Ways known, Set<Integer> worse) {
        Ways mended = new Ways(known);
        List<Integer> orphans = new ArrayList<>();
        for (int link : worse) {
            orphan(link, mended, orphans);
        }
        for (int i = 0; i < orphans.size(); i++) {
            for (int link : incoming[orphans.get(i)]) {
                orphan(link, mended, orphans);
            }
        }
        NearestFirst queue = new NearestFirst();
        for (int node : orphans) {
            for (int link : outgoing[node]) {
                relax(link, root, mended, queue);
            }
        }
        return search(root, NONE, mended, queue);
    }

    private void orphan(int link, Ways known, List<Integer> orphans) {
        if (known.link[from[link]] == link) {
            known.link[from[link]] = NONE;
            known.cost[from[link]] = UNREACHABLE;
            known.latency[from[link]] = 0;
            orphans.add(from[link]);
        }
    }

    private boolean affects(int link, Ways known) {
        return known.link[from[link]] == link
                || known.cost[to[link]] + weights[link] <= known.cost[from[link]];
    }

    /** Whether the two have the same switches and links, in whatever state. */
    public boolean hasShapeOf(Topology other) {
        return Arrays.equals(dpids, other.dpids)
                && Arrays.equals(from, other.from)
                && Arrays.equals(to, other.to)
                && IntStream.range(0, links.length)
                        .allMatch(
                                i ->
                                        links[i].fromPort == other.links[i].fromPort
                                                && links[i].toPort == other.links[i].toPort);
    }

    /** Adds the switches whose next link toward one differs in a topology of the same shape. */
    public void findRerouted(Topology other, int root, BitSet rerouted) {
        int[] mine = toward(root).link;
        int[] theirs = other.toward(root).link;
        for (int i = Arrays.mismatch(mine, theirs); i >= 0 && i < mine.length; i++) {
            if (mine[i] != theirs[i]) {
                rerouted.set(i);
            }
        }
    }

    public int size() {
        return dpids.length;
    }

    public int index(long dpid) {
        return Math.max(Arrays.binarySearch(dpids, dpid), NONE);
    }

    public long dpid(int index) {
        return dpids[index];
    }

    public int linkCount() {
        return links.length;
    }

    public Network.Link link(int index) {
        return links[index];
    }

    public double cost(int start, int end) {
        return toward(end).cost[start];
    }

    public boolean connects(int start, int end) {
        return cost(start, end) < UNREACHABLE;
    }

    public double latency(int start, int end) {
        return toward(end).latency[start];
    }

    public int nextLink(int start, int end) {
        return toward(end).link[start];
    }

    public List<Integer> path(int start, int end) {
        return follow(toward(end), start);
    }

    private List<Integer> follow(Ways known, int start) {
        List<Integer> path = new ArrayList<>();
        for (int link = known.link[start]; link != NONE; link = known.link[to[link]]) {
            path.add(link);
        }
        return path;
    }

    /** Returns links that lead to all ends that can be reached. The nearest end joins first. */
    public List<Integer> tree(int start, Collection<Integer> ends) {
        List<Integer> tree = new ArrayList<>();
        List<Integer> members = new ArrayList<>(List.of(start));
        Set<Integer> left = new TreeSet<>(ends);
        left.removeIf(end -> end == start || !connects(start, end));
        while (!left.isEmpty()) {
            int fork = start;
            int nearest = left.iterator().next();
            for (int end : left) {
                for (int member : members) {
                    if (cost(member, end) < cost(fork, nearest)) {
                        fork = member;
                        nearest = end;
                    }
                }
            }
            for (int link : path(fork, nearest)) {
                tree.add(link);
                members.add(to[link]);
                left.remove(to[link]);
            }
        }
        return tree;
    }

    /** Returns the cost of the tree. Each end that cannot be reached counts as one long way. */
    public double cost(int start, Collection<Integer> ends) {
        if (ends.size() == 1) {
            return cost(start, ends.iterator().next());
        }
        return tree(start, ends).stream().mapToDouble(link -> weights[link]).sum()
                + UNREACHABLE * (double) ends.stream().filter(end -> !connects(start, end)).count();
    }

    /** Returns the cheapest other way from a link's start to its end, or nothing. */
    public List<Integer> detour(int link) {
        return detours.computeIfAbsent(link, unused -> follow(search(to[link], link), from[link]));
    }

    private Ways toward(int root) {
        Ways known = ways.get(root);
        if (known == null) {
            known = search(root, NONE);
            ways.set(root, known);
        }
        return known;
    }

    /** Dijkstra's, which stops early once it has found a way round an excluded link. */
    private Ways search(int root, int excluded) {
        Ways found = new Ways(size());
        NearestFirst queue = new NearestFirst();
        found.cost[root] = 0;
        queue.add(root, 0);
        return search(root, excluded, found, queue);
    }

    private Ways search(int root, int excluded, Ways found, NearestFirst queue) {
        while (!queue.isEmpty()) {
            float cost = queue.leastCost();
            int node = queue.remove();
            if (excluded != NONE && node == from[excluded]) {
                break;
            } else if (cost > found.cost[node]) {
                continue;
            }
            for (int link : incoming[node]) {
                if (link != excluded) {
                    relax(link, root, found, queue);
                }
            }
        }
        return found;
    }

    private void relax(int link, int root, Ways found, NearestFirst queue) {
        int start = from[link];
        float rest = found.cost[to[link]];
        float total = Math.max(rest + weights[link], Math.nextUp(rest));
        boolean cheaper = total < found.cost[start];
        if (cheaper
                || (total == found.cost[start]
                        && total < UNREACHABLE
                        && lot(link, root) <= lot(found.link[start], root))) {
            found.cost[start] = total;
            found.link[start] = link;
            found.latency[start] = found.latency[to[link]] + (float) links[link].latency;
        }
        if (cheaper) {
            queue.add(start, total);
        }
    }

    /** Spreads destinations over equal ways, and picks the same one in every plan. */
    private long lot(int link, int root) {
        long mixed =
                (links[link].from * 31 + links[link].fromPort) * 0x9e3779b97f4a7c15L + dpids[root];
        return (mixed ^ mixed >>> 29) * 0xbf58476d1ce4e5b9L;
    }
}
