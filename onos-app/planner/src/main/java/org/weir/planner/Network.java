package org.weir.planner;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;
import org.weir.language.plan.NextHop;

/** What the planner knows of the network. Switches go by their datapath ids. Immutable. */
public final class Network {
    /** One direction of a link. */
    public static final class Link {
        public enum State {
            LIVE,
            /** It was seen earlier, and may well still carry packets. */
            UNCONFIRMED,
            DOWN
        }

        public static final double USUAL_LATENCY = 0.05;

        public final long from;
        public final int fromPort;
        public final long to;
        public final int toPort;
        public final State state;
        public final double cost;

        /** In bytes a second. */
        public final double bandwidth;

        /** In milliseconds. */
        public final double latency;

        public final Optional<TunnelEnd> tunnel;

        public Link(long from, int fromPort, long to, int toPort) {
            this.from = from;
            this.fromPort = fromPort;
            this.to = to;
            this.toPort = toPort;
            this.state = State.LIVE;
            this.cost = 1;
            this.bandwidth = Double.POSITIVE_INFINITY;
            this.latency = USUAL_LATENCY;
            this.tunnel = Optional.empty();
        }

        private Link(
                Link ends,
                State state,
                double cost,
                double bandwidth,
                double latency,
                Optional<TunnelEnd> tunnel) {
            this.tunnel = tunnel;
            this.from = ends.from;
            this.fromPort = ends.fromPort;
            this.to = ends.to;
            this.toPort = ends.toPort;
            this.state = state;
            this.cost = cost;
            this.bandwidth = bandwidth;
            this.latency = latency;
        }

        public Link with(State newState) {
            return new Link(this, newState, cost, bandwidth, latency, tunnel);
        }

        public Link with(double newCost, double newBandwidth, double newLatency) {
            return new Link(this, state, newCost, newBandwidth, newLatency, tunnel);
        }

        Link through(TunnelEnd end) {
            return new Link(this, state, cost, bandwidth, latency, Optional.of(end));
        }
    }

    /** Where a host was last seen. */
    public static final class Host {
        public final long dpid;
        public final int port;
        public final long mac;
        public final int vlan;

        public Host(long dpid, int port, long mac, int vlan) {
            this.dpid = dpid;
            this.port = port;
            this.mac = mac;
            this.vlan = vlan;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Host
                    && dpid == ((Host) other).dpid
                    && port == ((Host) other).port
                    && mac == ((Host) other).mac
                    && vlan == ((Host) other).vlan;
        }

        @Override
        public int hashCode() {
            return Objects.hash(dpid, port, mac, vlan);
        }
    }

    /** Those that can run operators. */
    public final Set<Long> switches;

    /** Those that can only carry events. */
    public final Set<Long> carriers;

    public final List<Link> links;

    /** By the numbers that their links start at. */
    final Map<Integer, TunnelEnd> tunnels = new HashMap<>();

    /** The hosts that Weir sends to. */
    public final Map<NextHop, Host> hosts;

    /** How many hosts of any kind each switch has. */
    public final Map<Long, Integer> population;

    /** The switches that have been out of touch for too long to count on. */
    public final Set<Long> dead;

    public Network(
            Set<Long> switches,
            Set<Long> carriers,
            Collection<Link> links,
            Map<NextHop, Host> hosts,
            Map<Long, Integer> population,
            Set<Long> dead) {
        this.switches = ImmutableSortedSet.copyOf(switches);
        this.carriers = ImmutableSortedSet.copyOf(carriers);
        this.links = List.copyOf(links);
        links.forEach(link -> link.tunnel.ifPresent(end -> tunnels.put(link.fromPort, end)));
        this.hosts = Map.copyOf(hosts);
        this.population = Map.copyOf(population);
        this.dead = Set.copyOf(dead);
    }
}
