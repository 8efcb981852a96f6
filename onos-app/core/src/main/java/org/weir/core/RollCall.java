package org.weir.core;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.onlab.packet.Ethernet;
import org.onlab.packet.IPacket;
import org.onlab.packet.IPv4;
import org.onlab.packet.IPv6;
import org.onlab.packet.MacAddress;
import org.onlab.packet.UDP;
import org.weir.api.Endpoint;
import org.weir.api.Facilities;
import org.weir.api.Processor;
import org.weir.api.Slice;
import org.weir.api.SwitchPort;
import org.weir.planner.Catalog;
import org.weir.planner.Labels;
import org.weir.planner.Network;
import org.weir.planner.Plan;
import org.weir.planner.Replies;
import org.weir.planner.flow.Actions;

/** Finds out which processors answer. Each is sent empty datagrams, and must send them back. */
final class RollCall {
    static final Duration PERIOD = Duration.ofMillis(200);

    /** Calls are counted rather than seconds, so a pause in ONOS silences nobody. */
    private static final int MOST_MISSES = 10;

    private static final Duration GREETING_PATIENCE = Duration.ofMillis(500);
    private static final byte TIME_TO_LIVE = 64;

    private final Southbound southbound;

    /** By name and address. One that has never answered is not here. */
    private final Map<List<Object>, Integer> misses = new ConcurrentHashMap<>();

    /** The same keys, by the port and the address that an answer comes from. */
    private final Map<List<Object>, List<Object>> expected = new ConcurrentHashMap<>();

    /** Those that an earlier controller knew may be at work, and are taken to answer. */
    RollCall(Southbound southbound, Facilities stored) {
        this.southbound = southbound;
        stored.processors.forEach((name, processor) -> misses.put(key(name, processor), 0));
    }

    private static List<Object> key(String name, Processor processor) {
        return List.of(name, processor.address);
    }

    Set<String> silent(Facilities facilities) {
        return Set.copyOf(
                Maps.filterEntries(
                                facilities.processors,
                                each ->
                                        misses.getOrDefault(
                                                        key(each.getKey(), each.getValue()),
                                                        MOST_MISSES)
                                                >= MOST_MISSES)
                        .keySet());
    }

    /** A processor whose switch is only out of touch may well be at work. */
    synchronized void call(Supplier<Plan> plans) {
        Plan plan = plans.get();
        Network network = plan.situation.network;
        Set<List<Object>> keys = new HashSet<>();
        plan.graph.catalog.facilities.processors.forEach(
                (name, processor) -> {
                    Network.Host host = network.hosts.get(Catalog.hopTo(Slice.of(name), processor));
                    keys.add(key(name, processor));
                    if (ask(plan, name, processor)
                            || host == null
                            || !network.switches.contains(host.dpid)
                            || network.dead.contains(host.dpid)) {
                        misses.computeIfPresent(
                                key(name, processor),
                                (unused, count) -> Math.min(count + 1, MOST_MISSES));
                    }
                });
        misses.keySet().retainAll(keys);
        expected.values().retainAll(keys);
    }

    /** Gives processors that have just been registered a moment to answer. */
    void greet(Plan plan, Set<String> names) {
        Facilities facilities = plan.graph.catalog.facilities;
        Set<String> asked;
        synchronized (this) {
            asked =
                    Set.copyOf(
                            Sets.filter(
                                    names,
                                    name ->
                                            ask(
                                                    plan,
                                                    name,
                                                    requireNonNull(
                                                            facilities.processors.get(name)))));
        }
        long deadline = System.nanoTime() + GREETING_PATIENCE.toNanos();
        while (!Collections.disjoint(silent(facilities), asked)
                && System.nanoTime() - deadline < 0) {
            Southbound.pause();
        }
    }

    private boolean ask(Plan plan, String name, Processor processor) {
        Network.Host host =
                plan.situation.network.hosts.get(Catalog.hopTo(Slice.of(name), processor));
        if (host == null || !plan.situation.connected.contains(host.dpid)) {
            return false;
        }
        expected.put(
                List.of(new SwitchPort(host.dpid, host.port), host.mac, processor.address),
                key(name, processor));
        return southbound.emit(
                host.dpid, new Actions().output(host.port), emptyDatagram(host, processor.address));
    }

    private static Ethernet emptyDatagram(Network.Host host, Endpoint to) {
        Endpoint from = Replies.address(to.isIpv6(), Replies.ROLL_CALL_PORT);
        IPacket ip =
                to.isIpv6()
                        ? new IPv6()
                                .setSourceAddress(from.address.getAddress())
                                .setDestinationAddress(to.address.getAddress())
                                .setNextHeader(IPv6.PROTOCOL_UDP)
                                .setHopLimit(TIME_TO_LIVE)
                        : new IPv4()
                                .setSourceAddress(Ints.fromByteArray(from.address.getAddress()))
                                .setDestinationAddress(Ints.fromByteArray(to.address.getAddress()))
                                .setProtocol(IPv4.PROTOCOL_UDP)
                                .setTtl(TIME_TO_LIVE);
        Ethernet frame = new Ethernet();
        frame.setSourceMACAddress(MacAddress.valueOf(Labels.MAC))
                .setDestinationMACAddress(MacAddress.valueOf(host.mac))
                .setEtherType(to.isIpv6() ? Ethernet.TYPE_IPV6 : Ethernet.TYPE_IPV4)
                .setVlanID(host.vlan == 0 ? Ethernet.VLAN_UNTAGGED : (short) host.vlan)
                .setPad(true)
                .setPayload(
                        ip.setPayload(
                                new UDP().setSourcePort(from.port).setDestinationPort(to.port)));
        return frame;
    }

    static boolean isAnswer(Datagram datagram) {
        return datagram.to.equals(Replies.address(datagram.to.isIpv6(), Replies.ROLL_CALL_PORT));
    }

    void hear(SwitchPort port, Ethernet frame) {
        Datagram.in(frame)
                .filter(RollCall::isAnswer)
                .map(
                        datagram ->
                                expected.get(
                                        List.of(
                                                port,
                                                frame.getSourceMAC().toLong(),
                                                datagram.from)))
                .ifPresent(key -> misses.put(key, 0));
    }
}
