package org.weir.language.plan;

import java.net.InetAddress;
public final class Receiver {
    public final Endpoint endpoint;

    /** The host that frames are sent to: the receiver itself, or its gateway. */
    public final InetAddress nextHop;

    /** The VLAN in which to look for that host, or 0. */
    public final int vlan;

    public Receiver(Endpoint endpoint, InetAddress nextHop, int vlan) {
        this.endpoint = endpoint;
        this.nextHop = nextHop;
        this.vlan = vlan;
    }
}
