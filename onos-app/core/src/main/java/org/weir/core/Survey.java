package org.weir.core;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.onlab.packet.IpAddress;
import org.onlab.packet.VlanId;
import org.onosproject.net.AnnotationKeys;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.Device;
import org.onosproject.net.DeviceId;
import org.onosproject.net.Host;
import org.onosproject.net.Link;
import org.onosproject.net.Port;
import org.onosproject.net.PortNumber;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkService;
import org.weir.api.Facilities;
import org.weir.api.SwitchPort;
import org.weir.api.Tunnel;
import org.weir.language.plan.NextHop;
import org.weir.planner.Network;
import org.weir.planner.TunnelEnd;

/**
 * Reads ONOS's view of the network. ONOS forgets links and hosts whenever it loses touch with a
 * switch, which goes on forwarding. So what was seen stays until something else takes its place.
 */
final class Survey {
    private static final double BYTES_IN_A_MEGABIT = 1e6 / 8;
    private static final double LEAST_COST = 0.01;
    private static final double MOST_COST = 1000;

    private final DeviceService devices;
    private final LinkService links;
    private final HostService hosts;
    private final Liveness liveness;

    Survey(DeviceService devices, LinkService links, HostService hosts, Liveness liveness) {
        this.devices = devices;
        this.links = links;
        this.hosts = hosts;
        this.liveness = liveness;
    }

    Set<Long> dead() {
        return liveness.dead();
    }

    /** The switches are those that are connected. Others may still forward, so they stay. */
    Network update(
            Network before,
            Set<Long> patched,
            Set<Long> unpatched,
            Set<NextHop> wanted,
            Facilities facilities) {
        Map<NextHop, Network.Host> found = new HashMap<>();
        for (NextHop hop : wanted) {
            locate(hop, facilities)
                    .or(
                            () ->
                                    Optional.ofNullable(before.hosts.get(hop))
                                            .filter(host -> isIn(hop.slice, host, facilities)))
                    .ifPresent(host -> found.put(hop, host));
        }
        Map<Long, Integer> population = new HashMap<>();
        for (Host host : hosts.getHosts()) {
            if (!host.locations().isEmpty() && Devices.isOpenFlow(host.location().deviceId())) {
                population.merge(Devices.dpid(host.location().deviceId()), 1, Integer::sum);
            }
        }
        return new Network(
                Sets.union(patched, Sets.difference(before.switches, unpatched)),
                Sets.union(unpatched, Sets.difference(before.carriers, patched)),
                ImmutableList.copyOf(Iterables.concat(links(before), tunnels(facilities))),
                found,
                population,
                Sets.difference(dead(), patched));
    }

    private List<Network.Link> tunnels(Facilities facilities) {
        List<Network.Link> result = new ArrayList<>();
        for (Tunnel tunnel : facilities.tunnels.values()) {
            boolean isDown =
                    List.of(tunnel.from, tunnel.to).stream()
                            .anyMatch(port -> dead().contains(port.dpid) || lacks(port));
            TunnelEnd.linksOf(tunnel)
                    .forEach(
                            link ->
                                    result.add(
                                            link.with(
                                                    isDown
                                                            ? Network.Link.State.DOWN
                                                            : Network.Link.State.LIVE)));
        }
        return result;
    }

    /**
     * Not ONOS's own list, which leaves out unavailable switches. A node that was paused can go on
     * calling a switch unavailable for good.
     */
    List<ConnectPoint> edges() {
        List<ConnectPoint> result = new ArrayList<>();
        for (Device device : devices.getDevices()) {
            for (Port port : devices.getPorts(device.id())) {
                ConnectPoint point = new ConnectPoint(device.id(), port.number());
                if (Devices.isOpenFlow(device.id())
                        && port.isEnabled()
                        && !port.number().isLogical()
                        && links.getLinks(point).isEmpty()) {
                    result.add(point);
                }
            }
        }
        return result;
    }

    /** Is false while ONOS knows none of the switch's ports. */
    boolean lacks(SwitchPort port) {
        DeviceId device = Devices.id(port.dpid);
        return !devices.getPorts(device).isEmpty()
                && devices.getPort(device, PortNumber.portNumber(port.number)) == null;
    }

    private List<Network.Link> links(Network before) {
        List<Network.Link> result = new ArrayList<>();
        Set<ConnectPoint> senders = new HashSet<>();
        Set<ConnectPoint> receivers = new HashSet<>();
        for (Link link : links.getActiveLinks()) {
            if (Devices.isOpenFlow(link.src().deviceId())
                    && Devices.isOpenFlow(link.dst().deviceId())) {
                senders.add(link.src());
                receivers.add(link.dst());
                result.add(
                        new Network.Link(
                                        Devices.dpid(link.src().deviceId()),
                                        (int) link.src().port().toLong(),
                                        Devices.dpid(link.dst().deviceId()),
                                        (int) link.dst().port().toLong())
                                .with(
                                        Math.min(
                                                MOST_COST,
                                                Math.max(
                                                        LEAST_COST,
                                                        annotation(link, AnnotationKeys.METRIC)
                                                                .orElse(1.0))),
                                        annotation(link, AnnotationKeys.BANDWIDTH)
                                                        .orElse(Double.POSITIVE_INFINITY)
                                                * BYTES_IN_A_MEGABIT,
                                        annotation(link, AnnotationKeys.LATENCY)
                                                .map(nanos -> nanos / 1e6)
                                                .orElse(Network.Link.USUAL_LATENCY)));
            }
        }
        for (Network.Link link : before.links) {
            if (link.tunnel.isEmpty()
                    && isVacant(link.from, link.fromPort, senders)
                    && isVacant(link.to, link.toPort, receivers)) {
                result.add(
                        link.with(
                                isDown(link.from, link.fromPort) || isDown(link.to, link.toPort)
                                        ? Network.Link.State.DOWN
                                        : Network.Link.State.UNCONFIRMED));
            }
        }
        return result;
    }

    private static Optional<Double> annotation(Link link, String key) {
        return Optional.ofNullable(link.annotations().value(key))
                .map(Doubles::tryParse)
                .filter(value -> value > 0);
    }

    private boolean isDown(long dpid, int number) {
        Port port = devices.getPort(Devices.id(dpid), PortNumber.portNumber(number));
        return port != null && !port.isEnabled() && devices.isAvailable(Devices.id(dpid));
    }

    private boolean isVacant(long dpid, int port, Set<ConnectPoint> linked) {
        ConnectPoint point = new ConnectPoint(Devices.id(dpid), PortNumber.portNumber(port));
        return !linked.contains(point) && hosts.getConnectedHosts(point).isEmpty();
    }

    /** Returns where ONOS has the host now. Of several, an untagged one, then the latest. */
    Optional<Network.Host> locate(NextHop hop, Facilities facilities) {
        return hosts.getHostsByIp(IpAddress.valueOf(hop.address)).stream()
                .filter(
                        host ->
                                !host.locations().isEmpty()
                                        && Devices.isOpenFlow(host.location().deviceId()))
                .filter(
                        host ->
                                (hop.vlan == 0 || vlan(host) == hop.vlan)
                                        && isIn(hop.slice, convert(host), facilities))
                .max(
                        Comparator.<Host, Boolean>comparing(host -> vlan(host) == 0)
                                .thenComparingLong(host -> host.location().time()))
                .map(Survey::convert);
    }

    private static Network.Host convert(Host host) {
        return new Network.Host(
                Devices.dpid(host.location().deviceId()),
                (int) host.location().port().toLong(),
                host.mac().toLong(),
                vlan(host));
    }

    private static boolean isIn(String slice, Network.Host host, Facilities facilities) {
        return facilities.sliceAt(new SwitchPort(host.dpid, host.port), host.vlan).equals(slice);
    }

    private static int vlan(Host host) {
        return host.vlan().equals(VlanId.NONE) ? 0 : host.vlan().toShort();
    }
}
