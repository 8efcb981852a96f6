package org.weir.planner;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.weir.language.plan.NextHop;
import org.weir.planner.placement.Topology;

/** What a plan has to work with. Immutable. */
public final class Situation {
    public final Network network;
    public final Topology topology;
    public final Settings settings;
    public final Load load;

    /** The patched switches that are connected. */
    public final Set<Long> connected;

    public final List<Verdict> verdicts;

    public Situation(Network network, Settings settings, Load load, Set<Long> connected) {
        this(network, new Topology(network), settings, load, connected, List.of());
    }

    private Situation(
            Network network,
            Topology topology,
            Settings settings,
            Load load,
            Set<Long> connected,
            List<Verdict> verdicts) {
        this.verdicts = List.copyOf(verdicts);
        this.network = network;
        this.topology = topology;
        this.settings = settings;
        this.load = load;
        this.connected = ImmutableSortedSet.copyOf(connected);
    }

    public Situation after(Network nextNetwork, Settings nextSettings, Set<Long> nextConnected) {
        return new Situation(
                nextNetwork,
                topology.after(nextNetwork),
                nextSettings,
                load,
                nextConnected,
                verdicts);
    }

    public Situation with(Load next) {
        return new Situation(network, topology, settings, next, connected, verdicts);
    }

    public Situation with(List<Verdict> next) {
        return new Situation(network, topology, settings, load, connected, next);
    }

    /** Rows between switches may take any way, so they fit into every tunnel. */
    int channelMtu() {
        return network.tunnels.values().stream()
                .mapToInt(each -> each.mtu)
                .reduce(settings.mtu, Math::min);
    }

    /** Returns the index of the switch that a host is on, if Weir can use that. */
    Optional<Integer> locate(NextHop hop) {
        return Optional.ofNullable(network.hosts.get(hop))
                .map(host -> topology.index(host.dpid))
                .filter(index -> index != Topology.NONE);
    }

    /** Returns the patched switch that is nearest to an encoder's receivers, if there is any. */
    Optional<Long> egressOf(Node encoder) {
        Set<Integer> ends = new HashSet<>();
        ((Encoder) encoder.step)
                .receivers.forEach(each -> locate(each.nextHop).ifPresent(ends::add));
        if (ends.size() == 1 && network.switches.contains(topology.dpid(ends.iterator().next()))) {
            return Optional.of(topology.dpid(ends.iterator().next()));
        }
        return network.switches.stream()
                .filter(dpid -> !network.dead.contains(dpid))
                .min(
                        Comparator.comparingDouble(
                                dpid ->
                                        ends.stream()
                                                .mapToDouble(
                                                        end ->
                                                                topology.cost(
                                                                        topology.index(dpid), end))
                                                .sum()));
    }

    /** Returns the indexes of the switches that run a channel's encoders. */
    Set<Integer> egressOf(Channel channel) {
        Set<Integer> ends = new TreeSet<>();
        channel.encoders.forEach(each -> egressOf(each).map(topology::index).ifPresent(ends::add));
        return ends;
    }

    /** Returns the index of a stage's switch, if it has one that is known. */
    Optional<Integer> locate(Stage stage, Layout layout) {
        return layout.switchOf(stage).map(topology::index).filter(at -> at != Topology.NONE);
    }

    /** Returns the indexes of the switches that a channel's rows go to. */
    Set<Integer> endsOf(Channel channel, Layout layout) {
        return channel.to == null
                ? egressOf(channel)
                : locate(channel.to, layout).map(Set::of).orElse(Set.of());
    }
}
