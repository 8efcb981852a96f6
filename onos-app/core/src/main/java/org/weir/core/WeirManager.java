package org.weir.core;

import java.util.Map;
import java.util.function.Supplier;
import org.onosproject.cluster.ClusterService;
import org.onosproject.cluster.LeadershipService;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.net.config.Config;
import org.onosproject.net.config.ConfigFactory;
import org.onosproject.net.config.NetworkConfigRegistry;
import org.onosproject.net.config.basics.SubjectFactories;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkService;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.store.cluster.messaging.ClusterCommunicationService;
import org.onosproject.store.service.StorageService;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.weir.api.WeirService;

/** Puts together what every node runs. When it stops, the switches go on running what they have. */
@Component(
        immediate = true,
        service = {})
public class WeirManager {
    private static final String APP = "org.weir";

    @Reference protected CoreService core;
    @Reference protected StorageService storage;
    @Reference protected ClusterService cluster;
    @Reference protected ClusterCommunicationService messages;
    @Reference protected LeadershipService leadership;
    @Reference protected OpenFlowController controller;
    @Reference protected PacketService packets;
    @Reference protected FlowRuleService flowRules;
    @Reference protected DeviceService devices;
    @Reference protected LinkService links;
    @Reference protected HostService hosts;
    @Reference protected NetworkConfigRegistry configs;

    private final CleanUps cleanUps = new CleanUps();

    @Activate
    protected void activate(BundleContext context) {
        ApplicationId app = core.registerApplication(APP);
        Peers peers = new Peers(cluster, messages);
        cleanUps.add(peers::close);
        OwnSwitches own = new OwnSwitches(controller);
        receivePackets(own);
        controller.addMessageListener(own);
        cleanUps.add(() -> controller.removeMessageListener(own));
        peers.offer(Master.class, new Master.Fenced(own));

        Map<String, byte[]> store = Store.open(storage, "weir");
        Map<String, byte[]> checkpoints = Store.open(storage, "weir-checkpoints");
        Election election =
                new Election(
                        leadership,
                        peers.self(),
                        term -> new Leader(this, app, peers, store, checkpoints, term));
        Front front = new Front(peers, election);
        register(WeirConfig.class, "weir", WeirConfig::new);
        register(
                PipelinesConfig.class,
                "pipelines",
                () ->
                        new PipelinesConfig(
                                texts -> front.tell(leading -> leading.checkConfigured(texts))));
        PacketIns packetIns = new PacketIns(front);
        cleanUps.add(packetIns::close);
        receivePackets(packetIns);

        cleanUps.add(election::close);
        Clock clock = new Clock("election", 1);
        cleanUps.add(clock::close);
        clock.every(Election.PERIOD, election::check);
        cleanUps.add(context.registerService(WeirService.class, front.service(), null)::unregister);
    }

    private void receivePackets(PacketProcessor processor) {
        packets.addProcessor(processor, PacketProcessor.advisor(0));
        cleanUps.add(() -> packets.removeProcessor(processor));
    }

    private <C extends Config<ApplicationId>> void register(
            Class<C> type, String key, Supplier<C> maker) {
        ConfigFactory<ApplicationId, C> factory =
                new ConfigFactory<>(SubjectFactories.APP_SUBJECT_FACTORY, type, key) {
                    @Override
                    public C createConfig() {
                        return maker.get();
                    }
                };
        configs.registerConfigFactory(factory);
        cleanUps.add(() -> configs.unregisterConfigFactory(factory));
    }

    @Deactivate
    protected void deactivate() {
        cleanUps.close();
    }
}
