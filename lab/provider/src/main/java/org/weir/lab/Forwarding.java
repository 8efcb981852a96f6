package org.weir.lab;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.onlab.packet.Ethernet;
import org.onlab.packet.ICMP6;
import org.onlab.packet.IPv6;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.mastership.MastershipService;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.Device;
import org.onosproject.net.DeviceId;
import org.onosproject.net.Host;
import org.onosproject.net.Link;
import org.onosproject.net.PortNumber;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.flow.DefaultFlowRule;
import org.onosproject.net.flow.DefaultTrafficSelector;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.flow.FlowEntry;
import org.onosproject.net.flow.FlowRule;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.flow.TrafficSelector;
import org.onosproject.net.flow.TrafficTreatment;
import org.onosproject.net.host.HostListener;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkService;
import org.onosproject.net.packet.DefaultOutboundPacket;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.net.topology.TopologyListener;
import org.onosproject.net.topology.TopologyService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Forwards between hosts along shortest paths. Broadcasts go through the controller, straight to
 * the edge ports, so they cannot loop. Both go by the links: on a node that was paused, ONOS's
 * topology can lack switches for good.
 */
@Component(
        immediate = true,
        service = {})
public class Forwarding implements PacketProcessor {
    // The priorities that stock ONOS and its forwarding app use.
    private static final int CONTROL = 40000;
    private static final int FORWARD = 10;
    private static final int MISS = 5;

    private static final int REPAIR_SECONDS = 3;

    @Reference protected CoreService core;
    @Reference protected DeviceService devices;
    @Reference protected MastershipService mastership;
    @Reference protected HostService hosts;
    @Reference protected TopologyService topology;
    @Reference protected LinkService links;
    @Reference protected FlowRuleService flows;
    @Reference protected PacketService packets;

    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
    private final HostListener hostListener = event -> worker.execute(() -> update(true));
    private final TopologyListener topologyListener = event -> worker.execute(() -> update(true));
    private ApplicationId app;

    @Activate
    protected void activate() {
        app = core.registerApplication(Lab.APP);
        hosts.addListener(hostListener);
        topology.addListener(topologyListener);
        packets.addProcessor(this, PacketProcessor.director(2));
        // In a cluster, an event can come while a switch is between masters.
        var unused =
                worker.scheduleWithFixedDelay(
                        () -> worker.execute(() -> update(false)), 0, REPAIR_SECONDS, SECONDS);
    }

    @Deactivate
    protected void deactivate() {
        packets.removeProcessor(this);
        topology.removeListener(topologyListener);
        hosts.removeListener(hostListener);
        worker.shutdownNow();
    }

    /** After an event every rule is sent again, since a switch that restarts has lost its own. */
    private void update(boolean sendsAll) {
        for (Device device : devices.getAvailableDevices()) {
            if (mastership.isLocalMaster(device.id())) {
                update(device.id(), sendsAll);
            }
        }
    }

    private void update(DeviceId device, boolean sendsAll) {
        Set<FlowRule> wanted = new HashSet<>();
        addControllerRules(device, wanted);
        for (Host host : hosts.getHosts()) {
            TrafficSelector.Builder to = selector().matchEthDst(host.mac());
            portToward(host, device).ifPresent(port -> wanted.add(rule(device, FORWARD, to, port)));
        }
        for (FlowEntry entry : flows.getFlowEntries(device)) {
            if (entry.appId() != app.id()
                    || entry.state() == FlowEntry.FlowEntryState.PENDING_REMOVE) {
                continue;
            }
            if (!wanted.contains(entry)) {
                flows.removeFlowRules(entry);
            } else if (!sendsAll) {
                wanted.removeIf(entry::exactMatch);
            }
        }
        flows.applyFlowRules(wanted.toArray(new FlowRule[0]));
    }

    private void addControllerRules(DeviceId device, Set<FlowRule> rules) {
        rules.add(rule(device, MISS, selector(), PortNumber.CONTROLLER));
        for (short type : new short[] {Ethernet.TYPE_ARP, Ethernet.TYPE_LLDP}) {
            rules.add(rule(device, CONTROL, selector().matchEthType(type), PortNumber.CONTROLLER));
        }
        for (byte type : new byte[] {ICMP6.NEIGHBOR_SOLICITATION, ICMP6.NEIGHBOR_ADVERTISEMENT}) {
            TrafficSelector.Builder discovery =
                    selector()
                            .matchEthType(Ethernet.TYPE_IPV6)
                            .matchIPProtocol(IPv6.PROTOCOL_ICMP6)
                            .matchIcmpv6Type(type);
            rules.add(rule(device, CONTROL, discovery, PortNumber.CONTROLLER));
        }
    }

    private Optional<PortNumber> portToward(Host host, DeviceId from) {
        DeviceId last = host.location().deviceId();
        if (from.equals(last)) {
            return Optional.of(host.location().port());
        }
        Set<DeviceId> reached = new HashSet<>(Set.of(last));
        List<DeviceId> rim = List.of(last);
        while (!rim.isEmpty()) {
            List<DeviceId> next = new ArrayList<>();
            List<PortNumber> ports = new ArrayList<>();
            for (Link link : links.getActiveLinks()) {
                if (!rim.contains(link.dst().deviceId())) {
                    continue;
                }
                if (link.src().deviceId().equals(from)) {
                    ports.add(link.src().port());
                } else if (reached.add(link.src().deviceId())) {
                    next.add(link.src().deviceId());
                }
            }
            if (!ports.isEmpty()) {
                return ports.stream().min(Comparator.comparingLong(PortNumber::toLong));
            }
            rim = next;
        }
        return Optional.empty();
    }

    private Set<ConnectPoint> edges() {
        Set<ConnectPoint> edges = new HashSet<>();
        for (Device device : devices.getDevices()) {
            devices.getPorts(device.id()).stream()
                    .filter(port -> port.isEnabled() && !port.number().isLogical())
                    .map(port -> new ConnectPoint(device.id(), port.number()))
                    .filter(point -> links.getLinks(point).isEmpty())
                    .forEach(edges::add);
        }
        return edges;
    }

    private static TrafficSelector.Builder selector() {
        return DefaultTrafficSelector.builder();
    }

    private static TrafficTreatment output(PortNumber port) {
        return DefaultTrafficTreatment.builder().setOutput(port).build();
    }

    private FlowRule rule(
            DeviceId device, int priority, TrafficSelector.Builder selector, PortNumber port) {
        return DefaultFlowRule.builder()
                .forDevice(device)
                .fromApp(app)
                .makePermanent()
                .withPriority(priority)
                .withSelector(selector.build())
                .withTreatment(output(port))
                .build();
    }

    @Override
    public void process(PacketContext context) {
        Ethernet frame = context.inPacket().parsed();
        if (frame == null || context.isHandled()) {
            return;
        }
        Set<ConnectPoint> targets = new HashSet<>();
        hosts.getHostsByMac(frame.getDestinationMAC())
                .forEach(host -> targets.addAll(host.locations()));
        if (targets.isEmpty()) {
            targets.addAll(edges());
        }
        targets.remove(context.inPacket().receivedFrom());
        for (ConnectPoint target : targets) {
            packets.emit(
                    new DefaultOutboundPacket(
                            target.deviceId(),
                            output(target.port()),
                            context.inPacket().unparsed()));
        }
    }
}
