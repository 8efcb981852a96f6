package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.net.config.ConfigFactory;
import org.onosproject.net.config.NetworkConfigListener;
import org.onosproject.net.config.NetworkConfigRegistry;
import org.onosproject.net.config.basics.SubjectFactories;
import org.onosproject.net.edge.EdgePortService;
import org.onosproject.net.host.HostListener;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkListener;
import org.onosproject.net.link.LinkService;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.store.service.StorageService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.weir.api.Json;
import org.weir.api.PipelineStatus;
import org.weir.api.RuleCommand;
import org.weir.api.RuleStatus;
import org.weir.api.Statistics;
import org.weir.api.Trial;
import org.weir.api.WeirService;
import org.weir.language.Trials;
import org.weir.planner.Settings;
import org.weir.planner.rule.Rule;

/** Puts the app together. When it stops, the switches go on running what they have. */
@Component(immediate = true, service = WeirService.class)
public class WeirManager implements WeirService {
    private static final String APP = "org.weir";

    @Reference protected CoreService core;
    @Reference protected StorageService storage;
    @Reference protected OpenFlowController controller;
    @Reference protected PacketService packets;
    @Reference protected LinkService links;
    @Reference protected HostService hosts;
    @Reference protected EdgePortService edges;
    @Reference protected NetworkConfigRegistry configs;

    private final ConfigFactory<ApplicationId, WeirConfig> configFactory =
            new ConfigFactory<>(SubjectFactories.APP_SUBJECT_FACTORY, WeirConfig.class, "weir") {
                @Override
                public WeirConfig createConfig() {
                    return new WeirConfig();
                }
            };

    private Southbound southbound;
    private Fleet fleet;
    private Reconciler reconciler;
    private Maintenance maintenance;
    private LinkListener linkListener;
    private HostListener hostListener;
    private NetworkConfigListener configListener;

    @Activate
    protected void activate() {
        ApplicationId app = core.registerApplication(APP);
        southbound = new Southbound(controller);
        fleet = new Fleet(controller, southbound);
        Survey survey = new Survey(links, hosts);
        reconciler =
                new Reconciler(
                        Store.open(storage),
                        fleet,
                        survey,
                        new Prober(edges, survey),
                        () -> settings(app));

        configs.registerConfigFactory(configFactory);
        packets.addProcessor(southbound, PacketProcessor.advisor(0));
        controller.addMessageListener(southbound);
        maintenance = new Maintenance(reconciler);
        linkListener = event -> maintenance.noteNetworkChange();
        hostListener = event -> maintenance.noteNetworkChange();
        configListener = event -> maintenance.noteNetworkChange();
        links.addListener(linkListener);
        hosts.addListener(hostListener);
        configs.addListener(configListener);
    }

    @Deactivate
    protected void deactivate() {
        configs.removeListener(configListener);
        hosts.removeListener(hostListener);
        links.removeListener(linkListener);
        maintenance.close();
        controller.removeMessageListener(southbound);
        packets.removeProcessor(southbound);
        configs.unregisterConfigFactory(configFactory);
        fleet.close();
    }

    private Settings settings(ApplicationId app) {
        WeirConfig config = configs.getConfig(app, WeirConfig.class);
        return config == null ? Settings.DEFAULT : config.settings();
    }

    @Override
    public PipelineStatus apply(String name, String epl) {
        return reconciler.status(reconciler.apply(name, epl), name);
    }

    @Override
    public void remove(String name) {
        reconciler.remove(name);
    }

    @Override
    public List<PipelineStatus> pipelines() {
        Snapshot now = reconciler.current();
        return now.catalog.names().stream()
                .map(name -> reconciler.status(now, name))
                .collect(toList());
    }

    @Override
    public PipelineStatus pipeline(String name) {
        return reconciler.status(reconciler.current(), name);
    }

    @Override
    public String epl(String name) {
        return reconciler.current().epl(name);
    }

    @Override
    public Statistics statistics(@Nullable String name) {
        Snapshot now = reconciler.current();
        Collection<String> names =
                name == null ? now.catalog.names() : List.of(reconciler.status(now, name).name);
        Map<Long, Counters> counters = fleet.counters(now.switches, "stats");
        reconciler.checkLimits(); // So that the pipelines' states agree with these figures.
        return now.statistics(names, counters);
    }

    @Override
    public Trial prepareTrial(String epl, Trial.Setup setup) {
        return Trials.prepare(epl, reconciler.current().catalog.published(), setup);
    }

    @Override
    public void changeRules(RuleCommand command, String flowEntry) {
        reconciler.changeRules(command, new Rule(Json.readObject(flowEntry)));
    }

    @Override
    public List<RuleStatus> rules(long dpid) {
        Snapshot now = reconciler.current();
        Counters counters =
                fleet.counters(Sets.intersection(now.switches, Set.of(dpid)), "stats")
                        .getOrDefault(dpid, new Counters(""));
        return now.rules.on(dpid).stream()
                .map(
                        rule ->
                                new RuleStatus(
                                        rule.entry,
                                        counters.tests.getOrDefault(
                                                rule.flow(now.network.hosts).cookie, Map.of())))
                .collect(toList());
    }
}
