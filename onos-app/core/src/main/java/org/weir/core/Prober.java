package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.onlab.packet.ARP;
import org.onlab.packet.Ethernet;
import org.onlab.packet.IPv6;
import org.onlab.packet.Ip6Address;
import org.onlab.packet.IpAddress;
import org.onlab.packet.MacAddress;
import org.onlab.packet.VlanId;
import org.onlab.packet.ndp.NeighborSolicitation;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.packet.DefaultOutboundPacket;
import org.onosproject.net.packet.PacketService;
import org.weir.api.Facilities;
import org.weir.api.Slice;
import org.weir.language.plan.NextHop;
import org.weir.planner.Labels;

/** Makes hosts speak, so that ONOS learns where they are. */
final class Prober {
    private static final long POLL_MILLIS = 2;
    private static final MacAddress SENDER = MacAddress.valueOf(Labels.MAC);

    private final PacketService packets;
    private final Survey survey;

    Prober(PacketService packets, Survey survey) {
        this.packets = packets;
        this.survey = survey;
    }

    /** Probes for the hosts that ONOS does not know, and returns those that stay unknown. */
    Set<NextHop> seek(Set<NextHop> hops, Facilities facilities, Duration patience) {
        Set<NextHop> missing = new HashSet<>(hops);
        missing.removeIf(hop -> survey.locate(hop, facilities).isPresent());
        for (NextHop hop : missing) {
            Slice slice = facilities.slices.get(hop.slice);
            for (int vlan :
                    hop.vlan != 0 || slice == null
                            ? Set.of(hop.vlan)
                            : Sets.union(slice.vlans, Set.of(0))) {
                broadcast(probe(hop, vlan).serialize());
            }
        }
        long deadline = System.nanoTime() + patience.toNanos();
        while (!missing.isEmpty() && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, MILLISECONDS);
            missing.removeIf(hop -> survey.locate(hop, facilities).isPresent());
        }
        return missing;
    }

    private void broadcast(byte[] frame) {
        for (ConnectPoint edge : survey.edges()) {
            packets.emit(
                    new DefaultOutboundPacket(
                            edge.deviceId(),
                            DefaultTrafficTreatment.builder().setOutput(edge.port()).build(),
                            ByteBuffer.wrap(frame)));
        }
    }

    /** Comes from no address or a link-local one, so that hosts of any subnet answer. */
    private static Ethernet probe(NextHop hop, int tag) {
        VlanId vlan = tag == 0 ? VlanId.NONE : VlanId.vlanId((short) tag);
        byte[] target = hop.address.getAddress();
        if (IpAddress.valueOf(hop.address).isIp4()) {
            return ARP.buildArpRequest(
                    SENDER.toBytes(), new byte[Integer.BYTES], target, vlan.toShort());
        }
        byte[] group = IPv6.getSolicitNodeAddress(target);
        return NeighborSolicitation.buildNdpSolicit(
                Ip6Address.valueOf(target),
                Ip6Address.valueOf(IPv6.getLinkLocalAddress(SENDER.toBytes())),
                Ip6Address.valueOf(group),
                SENDER,
                MacAddress.valueOf(IPv6.getMCastMacAddress(group)),
                vlan);
    }
}
