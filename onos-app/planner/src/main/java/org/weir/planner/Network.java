package org.weir.planner;

import com.google.common.collect.ImmutableSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.language.plan.NextHop;

/** What the planner knows of the network. Switches go by their datapath ids. */
public final class Network {
    /** One direction of a link. */
    public static final class Link {
        public final long from;
        public final int fromPort;
        public final long to;
        public final int toPort;

        /** False for a link that was seen earlier, but is not confirmed now. */
        public final boolean live;

        public Link(long from, int fromPort, long to, int toPort, boolean live) {
            this.from = from;
            this.fromPort = fromPort;
            this.to = to;
            this.toPort = toPort;
            this.live = live;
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
    }

    /** Those that can run operators. */
    public final Set<Long> switches;

    public final List<Link> links;
    public final Map<NextHop, Host> hosts;

    /** The one of the switches that holds all state, if there is any switch. */
    public final Optional<Long> home;

    /** The home is the one that is wished for, if that can run operators, or else the lowest. */
    public Network(
            Set<Long> switches,
            Collection<Link> links,
            Map<NextHop, Host> hosts,
            Optional<Long> wishedHome) {
        this.home =
                wishedHome
                        .filter(switches::contains)
                        .or(() -> switches.stream().min(Long::compareUnsigned));
        this.switches = ImmutableSet.copyOf(switches);
        this.links = List.copyOf(links);
        this.hosts = Map.copyOf(hosts);
    }
}
