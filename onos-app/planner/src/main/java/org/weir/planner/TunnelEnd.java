package org.weir.planner;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.List;
import org.weir.api.SwitchPort;
import org.weir.api.Tunnel;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.Oxm;

/** How a switch sends into a tunnel. Immutable. */
public final class TunnelEnd {
    /** The outer headers of VXLAN, which are longer than GRE's, and the inner Ethernet header. */
    private static final int OVERHEAD = 20 + 8 + 8 + 14;

    /** Above the numbers of real ports. */
    private static final int FIRST_NUMBER = 1 << 30;

    public final int port;

    /** Of the packets that fit into it. */
    final int mtu;

    private final InetAddress remote;

    private TunnelEnd(int port, String remote, int outerMtu) {
        this.port = port;
        this.remote = InetAddresses.forString(remote);
        this.mtu = outerMtu - OVERHEAD;
    }

    /** Many links can share a port, so each starts at a number that stands for its way. */
    public static List<Network.Link> linksOf(Tunnel tunnel) {
        return List.of(
                link(tunnel.from, tunnel.to, tunnel.toAddress, tunnel),
                link(tunnel.to, tunnel.from, tunnel.fromAddress, tunnel));
    }

    private static Network.Link link(SwitchPort from, SwitchPort to, String remote, Tunnel tunnel) {
        int number =
                FIRST_NUMBER
                        | (int)
                                Math.floorMod(
                                        Operator.idOf(from.toString(), to.toString(), remote),
                                        (long) FIRST_NUMBER);
        return new Network.Link(from.dpid, number, to.dpid, to.number)
                .with(tunnel.cost, Double.POSITIVE_INFINITY, Network.Link.USUAL_LATENCY)
                .through(new TunnelEnd(from.number, remote, tunnel.mtu));
    }

    /** A frame may have come in by another tunnel of the same port. */
    public Actions send(Actions actions) {
        return actions.set(Oxm.TUNNEL_DST, remote.getAddress()).forgetInPort().output(port);
    }
}
