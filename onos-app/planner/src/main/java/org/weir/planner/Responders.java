package org.weir.planner;

import java.net.Inet6Address;
import java.net.InetAddress;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** Flows by which a switch answers for a virtual address, with no help from the controller. */
final class Responders {
    private static final int ARP_REQUEST = 1;
    private static final int ARP_REPLY = 2;

    private static final int TARGET_ADDRESS_OPTION = 2;
    private static final long SOLICITED_AND_OVERRIDE = 0x6000_0000L;

    private Responders() {}

    static Flow answerFor(InetAddress address, int priority, Match askers) {
        Actions reply =
                new Actions().move(Oxm.ETH_SRC, Oxm.ETH_DST, 0).set(Oxm.ETH_SRC, Labels.MAC);
        Match request =
                address instanceof Inet6Address
                        ? advertise(address.getAddress(), askers, reply)
                        : answerArp(address.getAddress(), askers, reply);
        return new Flow(0, priority, request, reply.output(Actions.IN_PORT));
    }

    private static Match answerArp(byte[] address, Match askers, Actions reply) {
        reply.set(Oxm.ARP_OP, ARP_REPLY)
                .move(Oxm.ARP_SHA, Oxm.ARP_THA, 0)
                .move(Oxm.ARP_SPA, Oxm.ARP_TPA, 0)
                .set(Oxm.ARP_SHA, Labels.MAC)
                .set(Oxm.ARP_SPA, address);
        return askers.with(Oxm.ETH_TYPE, Match.ARP)
                .with(Oxm.ARP_OP, ARP_REQUEST)
                .with(Oxm.ARP_TPA, address);
    }

    /** The solicitation's option for the sender's MAC becomes the option for the target's. */
    private static Match advertise(byte[] address, Match askers, Actions reply) {
        reply.move(Oxm.IPV6_SRC, Oxm.IPV6_DST, 0)
                .set(Oxm.IPV6_SRC, address)
                .set(Oxm.ND_SLL, Labels.MAC)
                .set(Oxm.ND_OPTIONS_TYPE, TARGET_ADDRESS_OPTION)
                .set(Oxm.ND_RESERVED, SOLICITED_AND_OVERRIDE)
                .set(Oxm.ICMPV6_TYPE, Match.NEIGHBOR_ADVERTISEMENT);
        return askers.with(Oxm.ETH_TYPE, Match.IPV6)
                .with(Oxm.IP_PROTO, Match.ICMPV6)
                .with(Oxm.ICMPV6_TYPE, Match.NEIGHBOR_SOLICITATION)
                .with(Oxm.ICMPV6_CODE, 0)
                .with(Oxm.ND_TARGET, address);
    }
}
