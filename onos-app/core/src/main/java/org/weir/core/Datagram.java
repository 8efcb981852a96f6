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
import org.weir.api.Endpoint;

/** A UDP datagram that a switch has sent to the controller. */
final class Datagram {
    final Endpoint from;
    final Endpoint to;

    private final UDP udp;

    private Datagram(IpAddress source, IpAddress destination, UDP udp) {
        this.from = new Endpoint(source.toInetAddress(), udp.getSourcePort());
        this.to = new Endpoint(destination.toInetAddress(), udp.getDestinationPort());
        this.udp = udp;
    }

    static Optional<Datagram> in(Ethernet frame) {
        IPacket ip = frame.getPayload();
        if (ip instanceof IPv4 && ip.getPayload() instanceof UDP) {
            return Optional.of(
                    new Datagram(
                            IpAddress.valueOf(((IPv4) ip).getSourceAddress()),
                            IpAddress.valueOf(((IPv4) ip).getDestinationAddress()),
                            (UDP) ip.getPayload()));
        } else if (ip instanceof IPv6 && ip.getPayload() instanceof UDP) {
            return Optional.of(
                    new Datagram(
                            Ip6Address.valueOf(((IPv6) ip).getSourceAddress()),
                            Ip6Address.valueOf(((IPv6) ip).getDestinationAddress()),
                            (UDP) ip.getPayload()));
        }
        return Optional.empty();
    }

    List<String> lines() {
        return Splitter.on('\n')
                .omitEmptyStrings()
                .splitToList(new String(udp.getPayload().serialize(), UTF_8));
    }
}
