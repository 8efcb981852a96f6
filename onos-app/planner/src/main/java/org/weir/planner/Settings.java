package org.weir.planner;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Optional;
import org.weir.language.plan.Endpoint;

/** What an administrator can configure. */
public final class Settings {
    /** The priority is above those of stock ONOS's apps, which end at 40000. */
    public static final Settings DEFAULT =
            new Settings(
                    50000,
                    InetAddresses.forString("169.254.87.69"),
                    InetAddresses.forString("fd57:6569:7200::1"),
                    Optional.empty());

    private static final int SENDER_PORT = 9870;

    /** Of Weir's flows in table 0, which also use the next higher one. */
    public final int priority;

    /** The addresses that results come from, unless they keep their producer's. */
    public final InetAddress address;

    public final InetAddress address6;

    /** The switch that is to hold state. */
    public final Optional<Long> home;

    public Settings(int priority, InetAddress address, InetAddress address6, Optional<Long> home) {
        this.home = home;
        this.priority = priority;
        this.address = address;
        this.address6 = address6;
    }

    Endpoint sender(boolean ipv6) {
        return new Endpoint(ipv6 ? address6 : address, SENDER_PORT);
    }
}
