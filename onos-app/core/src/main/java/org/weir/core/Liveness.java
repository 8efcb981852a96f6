package org.weir.core;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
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
import org.weir.planner.Labels;
import org.weir.planner.Network;
import org.weir.planner.flow.Actions;

/**
 * Tells a switch that has failed from one that has only lost its controller, and whose state must
 * be left alone. A neighbor sends it a frame, which its flows turn round.
 */
final class Liveness {
    static final Duration PERIOD = Duration.ofMillis(100);

    /** Only those count that a neighbor is known to have sent, so a pause in ONOS kills nobody. */
    private static final int MOST_ECHOES = 8;

    /** For a switch with no neighbor to ask, and after ONOS has started. */
    private static final Duration SILENCE_WITHOUT_WITNESS = Duration.ofSeconds(30);

    /** A neighbor that has just connected may still lack its flows. */
    private static final Duration WARM_UP = Duration.ofSeconds(3);

    private final Southbound southbound;
    private final Map<Long, Long> connectedSince = new HashMap<>();
    private final Map<Long, Long> lastHeard = new ConcurrentHashMap<>();
    private final Map<Long, Integer> unanswered = new ConcurrentHashMap<>();
    private volatile Set<Long> dead = Set.of();

    Liveness(Southbound southbound) {
        this.southbound = southbound;
    }

    Set<Long> dead() {
        return dead;
    }

    synchronized void check(Network network, Set<Long> connected) {
        long now = System.nanoTime();
        connectedSince.keySet().retainAll(connected);
        connected.forEach(dpid -> connectedSince.putIfAbsent(dpid, now));
        Set<Long> failed = new HashSet<>();
        for (long dpid : network.switches) {
            if (connected.contains(dpid) || connected.isEmpty() || !lastHeard.containsKey(dpid)) {
                noteAlive(dpid);
            }
            if (!connected.contains(dpid)
                    && (dead.contains(dpid)
                            || unanswered.getOrDefault(dpid, 0) >= MOST_ECHOES
                            || now - requireNonNull(lastHeard.get(dpid))
                                    > SILENCE_WITHOUT_WITNESS.toNanos())) {
                failed.add(dpid);
            } else if (!connected.contains(dpid) && ask(network, dpid, now)) {
                unanswered.merge(dpid, 1, Integer::sum);
            }
        }
        dead = failed;
    }

    private void noteAlive(long dpid) {
        lastHeard.put(dpid, System.nanoTime());
        unanswered.remove(dpid);
    }

    /** Returns whether any neighbor has sent the frame. */
    private boolean ask(Network network, long dpid, long now) {
        Ethernet frame = new Ethernet();
        frame.setSourceMACAddress(MacAddress.valueOf(Labels.MAC))
                .setDestinationMACAddress(MacAddress.valueOf(Labels.ECHO))
                .setEtherType((short) Southbound.ETHER_TYPE)
                .setPad(true)
                .setPayload(new Data(Longs.toByteArray(dpid)));
        boolean asked = false;
        for (Network.Link link : network.links) {
            if (link.to == dpid
                    && link.tunnel.isEmpty()
                    && link.state != Network.Link.State.DOWN
                    && now - connectedSince.getOrDefault(link.from, now) > WARM_UP.toNanos()) {
                try {
                    southbound.modify(
                            link.from,
                            RawMessage.Kind.PACKET_OUT,
                            List.of(
                                    new Actions()
                                            .output(link.fromPort)
                                            .packetOut(frame.serialize())));
                    asked = true;
                } catch (SwitchException e) {
                    connectedSince.remove(link.from);
                }
            }
        }
        return asked;
    }

    void hear(Ethernet frame) {
        byte[] payload = frame.getPayload().serialize();
        if (frame.getDestinationMAC().toLong() == Labels.ECHOED
                && payload.length >= Long.BYTES
                && lastHeard.containsKey(Longs.fromByteArray(payload))) {
            noteAlive(Longs.fromByteArray(payload));
        }
    }
}
