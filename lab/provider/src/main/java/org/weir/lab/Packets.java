package org.weir.lab;

import java.nio.ByteBuffer;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.packet.DefaultInboundPacket;
import org.onosproject.net.packet.DefaultOutboundPacket;
import org.onosproject.net.packet.DefaultPacketContext;
import org.onosproject.net.packet.InboundPacket;
import org.onosproject.net.packet.OutboundPacket;
import org.onosproject.net.packet.PacketProvider;
import org.onosproject.net.packet.PacketProviderRegistry;
import org.onosproject.net.packet.PacketProviderService;
import org.onosproject.net.provider.AbstractProvider;
import org.onosproject.openflow.controller.Dpid;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.openflow.controller.OpenFlowPacketContext;
import org.onosproject.openflow.controller.OpenFlowSwitch;
import org.onosproject.openflow.controller.PacketListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.projectfloodlight.openflow.types.OFBufferId;
import org.projectfloodlight.openflow.types.OFPort;

/** Carries packet-ins and packet-outs. */
@Component(
        immediate = true,
        service = {})
public class Packets extends AbstractProvider implements PacketProvider, PacketListener {
    private static final int LISTENER_PRIORITY = 20;

    @Reference protected PacketProviderRegistry registry;
    @Reference protected OpenFlowController controller;

    private PacketProviderService packets;

    public Packets() {
        super(Lab.PROVIDER);
    }

    @Activate
    protected void activate() {
        packets = registry.register(this);
        controller.addPacketListener(LISTENER_PRIORITY, this);
    }

    @Deactivate
    protected void deactivate() {
        controller.removePacketListener(this);
        registry.unregister(this);
    }

    @Override
    public void emit(OutboundPacket packet) {
        OpenFlowSwitch sw = controller.getSwitch(Dpid.dpid(packet.sendThrough().uri()));
        if (sw != null) {
            sw.sendMsg(
                    Lab.OPENFLOW
                            .buildPacketOut()
                            .setBufferId(OFBufferId.NO_BUFFER)
                            .setInPort(OFPort.CONTROLLER)
                            .setActions(FlowTranslation.actions(packet.treatment()))
                            .setData(packet.data().array())
                            .build());
        }
    }

    @Override
    public void handlePacket(OpenFlowPacketContext in) {
        ConnectPoint from = new ConnectPoint(Lab.device(in.dpid()), Lab.port(in.inPort()));
        InboundPacket packet =
                new DefaultInboundPacket(from, in.parsed(), ByteBuffer.wrap(in.unparsed()));
        packets.processPacket(
                new DefaultPacketContext(System.currentTimeMillis(), packet, null, false) {
                    @Override
                    public void send() {
                        if (!block()) {
                            emit(
                                    new DefaultOutboundPacket(
                                            from.deviceId(),
                                            treatmentBuilder().build(),
                                            packet.unparsed()));
                        }
                    }
                });
    }
}
