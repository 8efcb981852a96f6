package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.weir.planner.placement.Topology.NONE;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.annotation.Nullable;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Actions;
import org.weir.planner.placement.Topology;

/**
 * Leads labels through the network. Each patched switch and each receiver has one, and so has each
 * tree. They do not depend on where stages are, so a move changes no flow but a tree's.
 */
final class Forwarding {
    private final Situation situation;
    private final Topology topology;
    private final boolean isInUse;

    /** The labels that go by the cheapest way to one switch. */
    private final Map<Long, Integer> switches = new LinkedHashMap<>();

    private final Map<NextHop, Long> receivers = new LinkedHashMap<>();
    private final Map<NextHop, Integer> receiverSwitches = new LinkedHashMap<>();

    /** Those of trees and detours, by the index of their switch. */
    private final SetMultimap<Integer, Hop> others = LinkedHashMultimap.create();

    private final SetMultimap<Integer, Failover> failovers = LinkedHashMultimap.create();
    private final SetMultimap<Long, Integer> linkPorts = TreeMultimap.create();

    Forwarding(Graph graph, Situation situation) {
        this.situation = situation;
        this.topology = situation.topology;
        this.isInUse = graph.isInUse();
        if (!graph.channels.isEmpty()) {
            situation.network.switches.forEach(
                    dpid -> switches.put(Labels.of(dpid), topology.index(dpid)));
        }
        for (NextHop hop : graph.nextHops) {
            receivers.computeIfAbsent(hop, Labels::of);
            situation.locate(hop).ifPresent(end -> receiverSwitches.put(hop, end));
        }
        for (Network.Link link : situation.network.links) {
            linkPorts.put(link.from, link.tunnel.map(end -> end.port).orElse(link.fromPort));
            linkPorts.put(link.to, link.toPort);
        }
        for (int link = 0; link < topology.linkCount() && isInUse; link++) {
            protect(link);
        }
    }

    /**
     * A detour rejoins at the link's far end, so one serves every label. A tunnel's port is never
     * down, so tunnels have no part in this.
     */
    private void protect(int index) {
        Network.Link link = topology.link(index);
        List<Integer> detour =
                situation.network.switches.contains(link.from) ? topology.detour(index) : List.of();
        if (detour.isEmpty()
                || link.tunnel.isPresent()
                || detour.stream().anyMatch(each -> topology.link(each).tunnel.isPresent())) {
            return;
        }
        boolean endCanRejoin = situation.network.switches.contains(link.to);
        long label = detour.size() == 1 && !endCanRejoin ? Labels.MAC : Labels.ofDetour(link);
        failovers.put(
                topology.index(link.from),
                new Failover(link.fromPort, topology.link(detour.get(0)).fromPort, label));
        for (int i = 1; i < detour.size(); i++) {
            Network.Link next = topology.link(detour.get(i));
            others.put(
                    topology.index(next.from),
                    new Hop(
                            label,
                            true,
                            List.of(next.fromPort),
                            !endCanRejoin && i == detour.size() - 1,
                            null));
        }
        if (endCanRejoin) {
            others.put(topology.index(link.to), new Hop(label, true, List.of(), true, null));
        }
    }

    /**
     * Returns the label of a tree. Its shape is in the label, so a new tree never meets the old.
     */
    long addTree(int root, Set<Integer> ends) {
        Map<Integer, List<Integer>> ports = new TreeMap<>(Map.of(root, new ArrayList<>()));
        for (int index : topology.tree(root, ends)) {
            Network.Link link = topology.link(index);
            requireNonNull(ports.get(topology.index(link.from))).add(link.fromPort);
            ports.put(topology.index(link.to), new ArrayList<>());
        }
        long label =
                Labels.ofTree(
                        ports.entrySet().stream()
                                .map(
                                        each ->
                                                topology.dpid(each.getKey())
                                                        + " "
                                                        + each.getValue()
                                                        + ends.contains(each.getKey()))
                                .collect(joining()));
        ports.forEach(
                (at, out) -> others.put(at, new Hop(label, false, out, ends.contains(at), null)));
        return label;
    }

    List<Hop> hops(int at) {
        List<Hop> hops = new ArrayList<>(others.get(at));
        if (isInUse) {
            hops.add(new Hop(Labels.ECHOED, false, List.of(Actions.CONTROLLER), false, null));
        }
        switches.forEach((label, end) -> addHop(hops, label, at, end, null));
        receiverSwitches.forEach(
                (hop, end) ->
                        addHop(
                                hops,
                                requireNonNull(receivers.get(hop)),
                                at,
                                end,
                                situation.network.hosts.get(hop)));
        return hops;
    }

    private void addHop(List<Hop> hops, long label, int at, int end, @Nullable Network.Host host) {
        if (at == end) {
            hops.add(
                    new Hop(
                            label,
                            false,
                            host == null ? List.of() : List.of(host.port),
                            host == null,
                            host));
        } else if (topology.nextLink(at, end) != NONE) {
            hops.add(
                    new Hop(
                            label,
                            false,
                            List.of(topology.link(topology.nextLink(at, end)).fromPort),
                            false,
                            null));
        }
    }

    Set<Failover> failovers(int at) {
        return failovers.get(at);
    }

    Set<Integer> linkPorts(int at) {
        return linkPorts.get(topology.dpid(at));
    }

    /** Returns the MTU of the way to each host that lies beyond a tunnel. */
    Map<NextHop, Integer> mtus(int at) {
        Map<NextHop, Integer> mtus = new HashMap<>();
        if (!situation.network.tunnels.isEmpty()) {
            receiverSwitches.forEach(
                    (hop, end) ->
                            topology.path(at, end)
                                    .forEach(
                                            link ->
                                                    topology.link(link)
                                                            .tunnel
                                                            .ifPresent(
                                                                    tunnel ->
                                                                            mtus.merge(
                                                                                    hop,
                                                                                    tunnel.mtu,
                                                                                    Math::min))));
        }
        return mtus;
    }

    Set<NextHop> unreachable(int at) {
        return Set.copyOf(
                Sets.difference(
                        receivers.keySet(),
                        Maps.filterValues(receiverSwitches, end -> topology.connects(at, end))
                                .keySet()));
    }

    /**
     * Returns where an earlier one differs, given the same labels and the same shape of network.
     */
    BitSet differences(Forwarding earlier) {
        BitSet differing = new BitSet();
        Set<Integer> ends = new HashSet<>(switches.values());
        ends.addAll(receiverSwitches.values());
        ends.forEach(end -> topology.findRerouted(earlier.topology, end, differing));
        for (int at = 0; at < topology.size(); at++) {
            if (!others.get(at).equals(earlier.others.get(at))
                    || !failovers(at).equals(earlier.failovers(at))
                    || !linkPorts(at).equals(earlier.linkPorts(at))) {
                differing.set(at);
            }
        }
        return differing;
    }

    boolean keepsReceivers(Forwarding earlier, int at) {
        return receiverSwitches.values().stream()
                .allMatch(end -> topology.connects(at, end) == earlier.topology.connects(at, end));
    }
}
