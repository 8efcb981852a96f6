package org.weir.planner;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Map;
import org.weir.api.Demand;
import org.weir.api.Endpoint;

/** What an administrator can configure. */
public final class Settings {
    /** The priority is above those of stock ONOS's apps, which end at 40000. */
    public static final Settings DEFAULT =
            new Settings(
                    50000,
                    InetAddresses.forString("169.254.87.69"),
                    InetAddresses.forString("fd57:6569:7200::1"),
                    1500,
                    Map.of());

    private static final int SENDER_PORT = 9870;

    /** Of Weir's flows in table 0, which also use the next two higher ones. */
    public final int priority;

    /** The addresses that results come from, unless they keep their producer's. */
    public final InetAddress address;

    public final InetAddress address6;

    /** Of the links between switches. */
    public final int mtu;

    /** A limit of 0 is none. */
    public final Map<Long, Demand> capacities;

    public Settings(
            int priority,
            InetAddress address,
            InetAddress address6,
            int mtu,
            Map<Long, Demand> capacities) {
        this.priority = priority;
        this.address = address;
        this.address6 = address6;
        this.mtu = mtu;
        this.capacities = Map.copyOf(capacities);
    }

    Endpoint sender(boolean ipv6) {
        return new Endpoint(ipv6 ? address6 : address, SENDER_PORT);
    }

    Demand capacity(long dpid) {
        return capacities.getOrDefault(dpid, Demand.NONE);
    }
}
