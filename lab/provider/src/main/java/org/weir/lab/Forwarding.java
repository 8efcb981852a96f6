package org.weir.lab;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.onlab.packet.Ethernet;
import org.onlab.packet.ICMP6;
import org.onlab.packet.IPv6;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.Device;
import org.onosproject.net.DeviceId;
import org.onosproject.net.Host;
import org.onosproject.net.PortNumber;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.edge.EdgePortService;
import org.onosproject.net.flow.DefaultFlowRule;
import org.onosproject.net.flow.DefaultTrafficSelector;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.flow.FlowRule;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.flow.TrafficSelector;
import org.onosproject.net.flow.TrafficTreatment;
import org.onosproject.net.host.HostListener;
import org.onosproject.net.host.HostService;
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
 * the edge ports, so they cannot loop.
 */
@Component(
        immediate = true,
        service = {})
public class Forwarding implements PacketProcessor {
    // The priorities that stock ONOS and its forwarding app use.
    private static final int CONTROL = 40000;
    private static final int FORWARD = 10;
    private static final int MISS = 5;

    @Reference protected CoreService core;
    @Reference protected DeviceService devices;
    @Reference protected HostService hosts;
    @Reference protected TopologyService topology;
    @Reference protected EdgePortService edges;
    @Reference protected FlowRuleService flows;
    @Reference protected PacketService packets;

    private final ExecutorService worker = Executors.newSingleThreadExecutor();
    private final HostListener hostListener = event -> worker.execute(this::update);
    private final TopologyListener topologyListener = event -> worker.execute(this::update);
    private ApplicationId app;

    @Activate
    protected void activate() {
        app = core.registerApplication(Lab.APP);
        hosts.addListener(hostListener);
        topology.addListener(topologyListener);
        packets.addProcessor(this, PacketProcessor.director(2));
        worker.execute(this::update);
    }

    @Deactivate
    protected void deactivate() {
        packets.removeProcessor(this);
        topology.removeListener(topologyListener);
        hosts.removeListener(hostListener);
        worker.shutdownNow();
    }

    /** Sends every rule again, since a switch that restarts has lost its own. */
    private void update() {
        Set<FlowRule> wanted = new HashSet<>();
        for (Device device : devices.getAvailableDevices()) {
            addControllerRules(device.id(), wanted);
            for (Host host : hosts.getHosts()) {
                TrafficSelector.Builder to = selector().matchEthDst(host.mac());
                portToward(host, device.id())
                        .ifPresent(port -> wanted.add(rule(device.id(), FORWARD, to, port)));
            }
        }
        for (FlowRule rule : flows.getFlowEntriesById(app)) {
            if (!wanted.contains(rule) && devices.isAvailable(rule.deviceId())) {
                flows.removeFlowRules(rule);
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
        return topology.getPaths(topology.currentTopology(), from, last).stream()
                .map(path -> path.src().port())
                .min((a, b) -> Long.compare(a.toLong(), b.toLong()));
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
            edges.getEdgePoints().forEach(targets::add);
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
