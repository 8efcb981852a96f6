package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import org.onlab.packet.Ethernet;
import org.onlab.packet.IPacket;
import org.onlab.packet.IPv4;
import org.onlab.packet.IPv6;
import org.onlab.packet.Ip6Address;
import org.onlab.packet.IpAddress;
import org.onlab.packet.UDP;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.packet.PacketContext;
import org.weir.api.Endpoint;
import org.weir.api.SwitchPort;

/** A UDP datagram that a switch has sent to the controller. */
final class Datagram {
    final SwitchPort port;
    final long sourceMac;
    final long destinationMac;
    final Endpoint from;
    final Endpoint to;

    private final UDP udp;

    private Datagram(
            ConnectPoint point, Ethernet frame, IpAddress source, IpAddress destination, UDP udp) {
        this.port = new SwitchPort(Devices.dpid(point.deviceId()), (int) point.port().toLong());
        this.sourceMac = frame.getSourceMAC().toLong();
        this.destinationMac = frame.getDestinationMAC().toLong();
        this.from = new Endpoint(source.toInetAddress(), udp.getSourcePort());
        this.to = new Endpoint(destination.toInetAddress(), udp.getDestinationPort());
        this.udp = udp;
    }

    static Optional<Datagram> in(PacketContext context) {
        ConnectPoint point = context.inPacket().receivedFrom();
        Ethernet frame = context.inPacket().parsed();
        IPacket ip = frame == null ? null : frame.getPayload();
        if (frame == null
                || ip == null
                || !(ip.getPayload() instanceof UDP)
                || !Devices.isOpenFlow(point.deviceId())) {
            return Optional.empty();
        }
        UDP udp = (UDP) ip.getPayload();
        return ip instanceof IPv4
                ? Optional.of(
                        new Datagram(
                                point,
                                frame,
                                IpAddress.valueOf(((IPv4) ip).getSourceAddress()),
                                IpAddress.valueOf(((IPv4) ip).getDestinationAddress()),
                                udp))
                : ip instanceof IPv6
                        ? Optional.of(
                                new Datagram(
                                        point,
                                        frame,
                                        Ip6Address.valueOf(((IPv6) ip).getSourceAddress()),
                                        Ip6Address.valueOf(((IPv6) ip).getDestinationAddress()),
                                        udp))
                        : Optional.empty();
    }

    List<String> lines() {
        return Splitter.on('\n')
                .omitEmptyStrings()
                .splitToList(new String(udp.getPayload().serialize(), UTF_8));
    }
}
