package org.weir.lab;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.onlab.packet.Ethernet;
import org.onlab.packet.MacAddress;
import org.onlab.packet.ONOSLLDP;
import org.onosproject.mastership.MastershipService;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.Device;
import org.onosproject.net.DeviceId;
import org.onosproject.net.Link;
import org.onosproject.net.Port;
import org.onosproject.net.device.DeviceEvent;
import org.onosproject.net.device.DeviceListener;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.flow.DefaultTrafficTreatment;
import org.onosproject.net.link.DefaultLinkDescription;
import org.onosproject.net.link.LinkProvider;
import org.onosproject.net.link.LinkProviderRegistry;
import org.onosproject.net.link.LinkProviderService;
import org.onosproject.net.packet.DefaultOutboundPacket;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.net.provider.AbstractProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Finds links with LLDP. A link ends when one of its ports or switches goes down. */
@Component(
        immediate = true,
        service = {})
public class LinkDiscovery extends AbstractProvider
        implements LinkProvider, PacketProcessor, DeviceListener {
    private static final int PROBE_MILLIS = 500;
    private static final MacAddress SENDER = MacAddress.valueOf("02:00:00:00:ff:01");

    @Reference protected LinkProviderRegistry registry;
    @Reference protected DeviceService devices;
    @Reference protected PacketService packets;
    @Reference protected MastershipService mastership;

    private final ScheduledExecutorService prober = Executors.newSingleThreadScheduledExecutor();
    private LinkProviderService links;

    public LinkDiscovery() {
        super(Lab.PROVIDER);
    }

    @Activate
    protected void activate() {
        links = registry.register(this);
        devices.addListener(this);
        packets.addProcessor(this, PacketProcessor.advisor(0));
        var unused = prober.scheduleWithFixedDelay(this::probeAll, 0, PROBE_MILLIS, MILLISECONDS);
    }

    @Deactivate
    protected void deactivate() {
        prober.shutdownNow();
        packets.removeProcessor(this);
        devices.removeListener(this);
        registry.unregister(this);
    }

    private void probeAll() {
        for (Device device :
                Iterables.filter(
                        devices.getAvailableDevices(),
                        each -> mastership.isLocalMaster(each.id()))) {
            devices.getPorts(device.id()).stream()
                    .filter(port -> port.isEnabled() && !port.number().isLogical())
                    .forEach(port -> probe(device, port));
        }
    }

    private void probe(Device device, Port port) {
        Ethernet frame = new Ethernet();
        frame.setEtherType(Ethernet.TYPE_LLDP)
                .setSourceMACAddress(SENDER)
                .setDestinationMACAddress(MacAddress.ONOS_LLDP)
                .setPad(true)
                .setPayload(
                        ONOSLLDP.onosSecureLLDP(
                                device.id().toString(),
                                device.chassisId(),
                                (int) port.number().toLong(),
                                null));
        packets.emit(
                new DefaultOutboundPacket(
                        device.id(),
                        DefaultTrafficTreatment.builder().setOutput(port.number()).build(),
                        ByteBuffer.wrap(frame.serialize())));
    }

    @Override
    public void process(PacketContext context) {
        Ethernet frame = context.inPacket().parsed();
        if (frame == null || frame.getEtherType() != Ethernet.TYPE_LLDP) {
            return;
        }
        context.block();
        ONOSLLDP probe = ONOSLLDP.parseONOSLLDP(frame);
        if (probe != null) {
            ConnectPoint from =
                    new ConnectPoint(
                            DeviceId.deviceId(probe.getDeviceString()), Lab.port(probe.getPort()));
            links.linkDetected(
                    new DefaultLinkDescription(
                            from, context.inPacket().receivedFrom(), Link.Type.DIRECT));
        }
    }

    @Override
    public void event(DeviceEvent event) {
        DeviceId device = event.subject().id();
        Port port = event.port();
        if (event.type() == DeviceEvent.Type.DEVICE_REMOVED
                || (event.type() == DeviceEvent.Type.DEVICE_AVAILABILITY_CHANGED
                        && !devices.isAvailable(device))) {
            links.linksVanished(device);
        } else if (port != null
                && (!port.isEnabled() || event.type() == DeviceEvent.Type.PORT_REMOVED)) {
            links.linksVanished(new ConnectPoint(device, port.number()));
        }
    }
}
