package org.weir.core;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.onlab.packet.Data;
import org.onlab.packet.Ethernet;
import org.onlab.packet.MacAddress;
import org.onosproject.net.PortNumber;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.packet.DefaultOutboundPacket;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.weir.planner.Labels;
import org.weir.planner.Network;

/**
 * Tells a switch that has failed from one that has only lost its controller, and whose state must
 * be left alone. A neighbor sends it a frame, which its flows turn round.
 */
final class Liveness implements PacketProcessor {
    private static final Duration SILENCE = Duration.ofMillis(800);

    /** For a switch with no neighbor to ask, and after ONOS has started. */
    private static final Duration SILENCE_WITHOUT_WITNESS = Duration.ofSeconds(30);

    /** ONOS sends packets through a switch only some time after it has connected. */
    private static final Duration WARM_UP = Duration.ofSeconds(3);

    private final PacketService packets;
    private final Map<Long, Long> connectedSince = new HashMap<>();
    private final Map<Long, Long> lastHeard = new ConcurrentHashMap<>();
    private final Map<Long, Long> askedSince = new HashMap<>();
    private volatile Set<Long> dead = Set.of();

    Liveness(PacketService packets) {
        this.packets = packets;
    }

    Set<Long> dead() {
        return dead;
    }

    /** Call this several times a second. */
    synchronized void check(Network network, Set<Long> connected) {
        long now = System.nanoTime();
        connectedSince.keySet().retainAll(connected);
        connected.forEach(dpid -> connectedSince.putIfAbsent(dpid, now));
        Set<Long> failed = new HashSet<>();
        for (long dpid : network.switches) {
            if (connected.contains(dpid) || connected.isEmpty() || !lastHeard.containsKey(dpid)) {
                lastHeard.put(dpid, now);
            }
            boolean asked = !connected.contains(dpid) && ask(network, dpid, now);
            askedSince.compute(
                    dpid, (unused, since) -> !asked ? null : since == null ? (Long) now : since);
            long silence = now - requireNonNull(lastHeard.get(dpid));
            boolean ignoresEchoes =
                    Math.min(silence, now - askedSince.getOrDefault(dpid, now)) > SILENCE.toNanos();
            if (ignoresEchoes
                    || silence > SILENCE_WITHOUT_WITNESS.toNanos()
                    || (dead.contains(dpid) && !connected.contains(dpid))) {
                failed.add(dpid);
            }
        }
        dead = failed;
    }

    private boolean ask(Network network, long dpid, long now) {
        Ethernet frame = new Ethernet();
        frame.setSourceMACAddress(MacAddress.valueOf(Labels.MAC))
                .setDestinationMACAddress(MacAddress.valueOf(Labels.ECHO))
                .setEtherType((short) Southbound.ETHER_TYPE)
                .setPad(true)
                .setPayload(new Data(Longs.toByteArray(dpid)));
        boolean asked = false;
        for (Network.Link link : dead.contains(dpid) ? List.<Network.Link>of() : network.links) {
            if (link.to == dpid
                    && link.tunnel.isEmpty()
                    && now - connectedSince.getOrDefault(link.from, now) > WARM_UP.toNanos()) {
                packets.emit(
                        new DefaultOutboundPacket(
                                Devices.id(link.from),
                                DefaultTrafficTreatment.builder()
                                        .setOutput(PortNumber.portNumber(link.fromPort))
                                        .build(),
                                ByteBuffer.wrap(frame.serialize())));
                asked = true;
            }
        }
        return asked;
    }

    @Override
    public void process(PacketContext context) {
        Ethernet frame = context.inPacket().parsed();
        ByteBuffer bytes = context.inPacket().unparsed();
        if (frame != null
                && frame.getDestinationMAC().toLong() == Labels.ECHOED
                && bytes.limit() >= Southbound.FRAME_HEADER + Long.BYTES) {
            lastHeard.computeIfPresent(
                    bytes.getLong(Southbound.FRAME_HEADER), (dpid, time) -> System.nanoTime());
        }
    }
}
