package org.weir.lab;

import java.util.Optional;
import org.onlab.packet.ARP;
import org.onlab.packet.Ethernet;
import org.onlab.packet.ICMP6;
import org.onlab.packet.IPv6;
import org.onlab.packet.Ip4Address;
import org.onlab.packet.Ip6Address;
import org.onlab.packet.IpAddress;
import org.onlab.packet.VlanId;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.Host;
import org.onosproject.net.HostId;
import org.onosproject.net.HostLocation;
import org.onosproject.net.host.DefaultHostDescription;
import org.onosproject.net.host.HostProvider;
import org.onosproject.net.host.HostProviderRegistry;
import org.onosproject.net.host.HostProviderService;
import org.onosproject.net.link.LinkService;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.net.provider.AbstractProvider;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Learns hosts from ARP and from IPv6 neighbor discovery. */
@Component(
        immediate = true,
        service = {})
public class HostDiscovery extends AbstractProvider implements HostProvider, PacketProcessor {
    @Reference protected HostProviderRegistry registry;
    @Reference protected PacketService packets;
    @Reference protected LinkService links;

    private HostProviderService hosts;

    public HostDiscovery() {
        super(Lab.PROVIDER);
    }

    @Activate
    protected void activate() {
        hosts = registry.register(this);
        packets.addProcessor(this, PacketProcessor.advisor(1));
    }

    @Deactivate
    protected void deactivate() {
        packets.removeProcessor(this);
        registry.unregister(this);
    }

    @Override
    public void process(PacketContext context) {
        Ethernet frame = context.inPacket().parsed();
        ConnectPoint from = context.inPacket().receivedFrom();
        if (frame == null || from.port().isLogical() || !links.getLinks(from).isEmpty()) {
            return;
        }
        VlanId vlan = VlanId.vlanId(frame.getVlanID());
        HostLocation location = new HostLocation(from, System.currentTimeMillis());
        sender(frame)
                .filter(address -> !address.isZero())
                .ifPresent(
                        address ->
                                hosts.hostDetected(
                                        HostId.hostId(frame.getSourceMAC(), vlan),
                                        new DefaultHostDescription(
                                                frame.getSourceMAC(), vlan, location, address),
                                        false));
    }

    private static Optional<IpAddress> sender(Ethernet frame) {
        if (frame.getPayload() instanceof ARP) {
            ARP arp = (ARP) frame.getPayload();
            return Optional.of(Ip4Address.valueOf(arp.getSenderProtocolAddress()));
        }
        if (frame.getPayload() instanceof IPv6
                && frame.getPayload().getPayload() instanceof ICMP6) {
            byte type = ((ICMP6) frame.getPayload().getPayload()).getIcmpType();
            if (type == ICMP6.NEIGHBOR_SOLICITATION || type == ICMP6.NEIGHBOR_ADVERTISEMENT) {
                IPv6 ip = (IPv6) frame.getPayload();
                return Optional.of(Ip6Address.valueOf(ip.getSourceAddress()));
            }
        }
        return Optional.empty();
    }

    @Override
    public void triggerProbe(Host host) {
        // Lab hosts stay where they are.
    }
}
