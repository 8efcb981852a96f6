package org.weir.core;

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
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.DeviceId;
import org.onosproject.net.Host;
import org.onosproject.net.Link;
import org.onosproject.net.PortNumber;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkService;
import org.weir.language.plan.NextHop;
import org.weir.planner.Network;

/**
 * Reads ONOS's view of the network. ONOS forgets links and hosts whenever it loses touch with a
 * switch, which goes on forwarding. So what was seen stays until something else takes its place.
 */
final class Survey {
    private final LinkService links;
    private final HostService hosts;

    Survey(LinkService links, HostService hosts) {
        this.links = links;
        this.hosts = hosts;
    }

    Network update(Network before, Set<Long> patched, Set<NextHop> wanted, Optional<Long> home) {
        Map<NextHop, Network.Host> found = new HashMap<>();
        for (NextHop hop : wanted) {
            locate(hop)
                    .or(() -> Optional.ofNullable(before.hosts.get(hop)))
                    .ifPresent(host -> found.put(hop, host));
        }
        return new Network(patched, links(before), found, home);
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
                                (int) link.dst().port().toLong(),
                                true));
            }
        }
        for (Network.Link link : before.links) {
            if (isVacant(link.from, link.fromPort, senders)
                    && isVacant(link.to, link.toPort, receivers)) {
                result.add(new Network.Link(link.from, link.fromPort, link.to, link.toPort, false));
            }
        }
        return result;
    }

    private boolean isVacant(long dpid, int port, Set<ConnectPoint> linked) {
        ConnectPoint point =
                new ConnectPoint(
                        DeviceId.deviceId(Devices.name(dpid)), PortNumber.portNumber(port));
        return !linked.contains(point) && hosts.getConnectedHosts(point).isEmpty();
    }

    /** Returns where ONOS has the host now. Of several, an untagged one, then the latest. */
    Optional<Network.Host> locate(NextHop hop) {
        return hosts.getHostsByIp(IpAddress.valueOf(hop.address)).stream()
                .filter(
                        host ->
                                !host.locations().isEmpty()
                                        && Devices.isOpenFlow(host.location().deviceId()))
                .filter(host -> hop.vlan == 0 || vlan(host) == hop.vlan)
                .max(
                        Comparator.<Host, Boolean>comparing(host -> vlan(host) == 0)
                                .thenComparingLong(host -> host.location().time()))
                .map(
                        host ->
                                new Network.Host(
                                        Devices.dpid(host.location().deviceId()),
                                        (int) host.location().port().toLong(),
                                        host.mac().toLong(),
                                        vlan(host)));
    }

    private static int vlan(Host host) {
        return host.vlan().equals(VlanId.NONE) ? 0 : host.vlan().toShort();
    }
}
