package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.event.Event;
import org.onosproject.event.EventListener;
import org.onosproject.event.ListenerService;
import org.onosproject.net.config.ConfigFactory;
import org.onosproject.net.config.NetworkConfigRegistry;
import org.onosproject.net.config.basics.SubjectFactories;
import org.onosproject.net.device.DeviceEvent;
import org.onosproject.net.device.DeviceService;
import org.onosproject.net.edge.EdgePortService;
import org.onosproject.net.flow.FlowRuleService;
import org.onosproject.net.host.HostService;
import org.onosproject.net.link.LinkService;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.net.packet.PacketService;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.store.service.StorageService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.weir.api.Explanation;
import org.weir.api.Json;
import org.weir.api.Move;
import org.weir.api.NetworkStatus;
import org.weir.api.PipelineStatus;
import org.weir.api.RuleCommand;
import org.weir.api.RuleStatus;
import org.weir.api.Statistics;
import org.weir.api.SwitchNames;
import org.weir.api.Trial;
import org.weir.api.WeirException;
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
    @Reference protected FlowRuleService flowRules;
    @Reference protected DeviceService devices;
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

    /** What has to be undone when the app stops, the latest first. */
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    private volatile Settings settings = Settings.DEFAULT;
    private Fleet fleet;
    private Deployer deployer;
    private Reconciler reconciler;
    private Checkpoints checkpoints;
    private History history;
    private Health health;

    @Activate
    protected void activate() {
        ApplicationId app = core.registerApplication(APP);
        configs.registerConfigFactory(configFactory);
        cleanUps.push(() -> configs.unregisterConfigFactory(configFactory));
        readSettings(app);

        Southbound southbound = new Southbound(controller);
        Liveness liveness = new Liveness(packets);
        Carriers carriers = new Carriers(flowRules, app);
        for (PacketProcessor processor : List.of(southbound, liveness, carriers)) {
            packets.addProcessor(processor, PacketProcessor.advisor(0));
            cleanUps.push(() -> packets.removeProcessor(processor));
        }
        controller.addMessageListener(southbound);
        cleanUps.push(() -> controller.removeMessageListener(southbound));

        Store store = new Store(Store.open(storage, "weir"));
        checkpoints = new Checkpoints(Store.open(storage, "weir-checkpoints"), southbound);
        Survey survey = new Survey(devices, links, hosts, liveness);
        Prober prober = new Prober(edges, survey);
        fleet = new Fleet(controller, southbound, carriers);
        cleanUps.push(fleet::close);
        history = new History(store);
        health = new Health(fleet, survey, checkpoints, history);
        deployer = new Deployer(store, fleet, settings);
        Mover mover = new Mover(deployer, fleet, southbound, history);
        reconciler =
                new Reconciler(
                        store,
                        fleet,
                        prober,
                        deployer,
                        new Rounds(
                                deployer,
                                fleet,
                                survey,
                                mover,
                                checkpoints,
                                history,
                                () -> settings));

        Maintenance maintenance = new Maintenance(reconciler);
        cleanUps.push(maintenance::close);
        Duration second = Duration.ofSeconds(1);
        maintenance.every(
                Duration.ofMillis(100),
                () -> liveness.check(deployer.plan().situation.network, fleet.connected()));
        maintenance.every(
                Duration.ofMillis(200),
                () -> reconciler.exclusively(() -> checkpoints.takeThoseDue(deployer.plan())));
        maintenance.every(second, new Balancer(deployer, reconciler, new Meter(fleet), mover)::run);
        maintenance.every(
                second,
                () -> {
                    prober.seek(
                            Sets.union(
                                    deployer.current().catalog.nextHops(),
                                    deployer.plan().rules.nextHops()),
                            Duration.ZERO);
                    health.checkLimits(deployer.current());
                });
        followChanges(app, maintenance);
    }

    private void followChanges(ApplicationId app, Maintenance maintenance) {
        listen(links, event -> maintenance.noteNetworkChange());
        listen(hosts, event -> maintenance.noteNetworkChange());
        listen(
                devices,
                event -> {
                    if (event.type() != DeviceEvent.Type.PORT_STATS_UPDATED) {
                        maintenance.noteNetworkChange();
                    }
                });
        listen(
                configs,
                event -> {
                    if (event.configClass().equals(WeirConfig.class)) {
                        readSettings(app);
                        maintenance.noteNetworkChange();
                    }
                });
        readSettings(app);
    }

    private <E extends Event<?, ?>, L extends EventListener<E>> void listen(
            ListenerService<E, L> service, L listener) {
        service.addListener(listener);
        cleanUps.push(() -> service.removeListener(listener));
    }

    @Deactivate
    protected void deactivate() {
        cleanUps.forEach(Runnable::run);
        cleanUps.clear();
    }

    private void readSettings(ApplicationId app) {
        WeirConfig config = configs.getConfig(app, WeirConfig.class);
        settings = config == null ? Settings.DEFAULT : config.settings();
    }

    @Override
    public PipelineStatus apply(String name, String epl) {
        return health.status(reconciler.apply(name, epl), name);
    }

    @Override
    public void remove(String name) {
        reconciler.exclusively(
                () -> {
                    reconciler.remove(name);
                    history.forget(name);
                    checkpoints.forgetUnused(deployer.plan());
                });
    }

    @Override
    public List<PipelineStatus> pipelines() {
        Snapshot now = deployer.current();
        return now.catalog.names().stream().map(name -> health.status(now, name)).collect(toList());
    }

    @Override
    public PipelineStatus pipeline(String name) {
        return health.status(deployer.current(), name);
    }

    @Override
    public String epl(String name) {
        return deployer.current().epl(name);
    }

    @Override
    public Explanation explain(String name, @Nullable String epl) {
        if (epl != null) {
            return reconciler.explain(name, epl);
        }
        Snapshot now = deployer.current();
        String trouble = health.status(now, name).detail;
        return now.reports()
                .explain(
                        now.catalog.find(name).orElseThrow(() -> WeirException.conflict(trouble)),
                        trouble);
    }

    @Override
    public NetworkStatus network() {
        Snapshot now = deployer.current();
        Set<Long> served = Sets.union(now.switches(), now.plan.situation.network.carriers);
        return now.reports().network(dpid -> served.contains(dpid) && fleet.isConnected(dpid));
    }

    @Override
    public void drain(String device) {
        reconciler.drain(SwitchNames.parse(device));
    }

    @Override
    public void undrain(String device) {
        reconciler.undrain(SwitchNames.parse(device));
    }

    @Override
    public List<Move> moves() {
        return history.moves();
    }

    @Override
    public Statistics statistics(@Nullable String name) {
        Snapshot now = deployer.current();
        Collection<String> names = name == null ? now.catalog.names() : List.of(name);
        names.forEach(now::epl);
        Map<Long, Counters> counters = fleet.counters(now.switches(), "stats");
        health.checkLimits(now); // So that the pipelines' states agree with these figures.
        return now.statistics(names, counters);
    }

    @Override
    public Trial prepareTrial(String epl, Trial.Setup setup) {
        return Trials.prepare(epl, deployer.current().catalog.published(), setup);
    }

    @Override
    public void changeRules(RuleCommand command, String flowEntry) {
        reconciler.changeRules(command, new Rule(Json.readObject(flowEntry)));
    }

    @Override
    public List<RuleStatus> rules(long dpid) {
        Snapshot now = deployer.current();
        Counters counters =
                fleet.counters(Sets.intersection(now.switches(), Set.of(dpid)), "stats")
                        .getOrDefault(dpid, new Counters(""));
        return now.plan.rules.on(dpid).stream()
                .map(
                        rule ->
                                new RuleStatus(
                                        rule.entry,
                                        counters.tests.getOrDefault(
                                                rule.flow(now.plan.situation.network.hosts).cookie,
                                                Map.of())))
                .collect(toList());
    }
}
