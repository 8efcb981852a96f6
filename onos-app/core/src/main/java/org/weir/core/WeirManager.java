package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;
import org.onosproject.core.ApplicationId;
import org.onosproject.core.CoreService;
import org.onosproject.event.Event;
import org.onosproject.event.EventListener;
import org.onosproject.event.ListenerService;
import org.onosproject.net.config.Config;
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
import org.weir.api.Configuration;
import org.weir.api.Explanation;
import org.weir.api.Facility;
import org.weir.api.FacilityStatus;
import org.weir.api.FlowAction;
import org.weir.api.Json;
import org.weir.api.Move;
import org.weir.api.NetworkStatus;
import org.weir.api.Notice;
import org.weir.api.PipelineStatus;
import org.weir.api.Precondition;
import org.weir.api.RuleCommand;
import org.weir.api.RuleStatus;
import org.weir.api.Sample;
import org.weir.api.Slice;
import org.weir.api.Statistics;
import org.weir.api.SwitchNames;
import org.weir.api.Throughput;
import org.weir.api.Trace;
import org.weir.api.Trial;
import org.weir.api.WeirService;
import org.weir.language.Trials;
import org.weir.planner.Catalog;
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

    /** What has to be undone when the app stops, the latest first. */
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();

    private final Notices notices = new Notices();
    private NetworkSettings settings;
    private Editor editor;
    private Tracer tracer;
    private Sampler sampler;
    private Speedometer speedometer;
    private Fleet fleet;
    private Deployer deployer;
    private Reconciler reconciler;
    private Checkpoints checkpoints;
    private History history;
    private Health health;
    private Survey survey;

    @Activate
    protected void activate() {
        ApplicationId app = core.registerApplication(APP);
        register(WeirConfig.class, "weir", WeirConfig::new);
        settings = new NetworkSettings(configs, app);
        settings.read();

        Southbound southbound = new Southbound(controller);
        Liveness liveness = new Liveness(packets);
        Carriers carriers = new Carriers(flowRules, app);
        List.of(southbound, liveness, carriers).forEach(this::receivePackets);
        controller.addMessageListener(southbound);
        cleanUps.push(() -> controller.removeMessageListener(southbound));

        Store store = new Store(Store.open(storage, "weir"));
        checkpoints = new Checkpoints(Store.open(storage, "weir-checkpoints"), southbound);
        survey = new Survey(devices, links, hosts, liveness);
        Prober prober = new Prober(edges, survey);
        fleet = new Fleet(controller, southbound, carriers);
        cleanUps.push(fleet::close);
        history = new History(store, notices);
        deployer = new Deployer(store, fleet, settings.get());
        RollCall rollCall = new RollCall(southbound, deployer.current().catalog.facilities);
        Verdicts verdicts = new Verdicts(() -> deployer.plan().graph.actors);
        List.of(rollCall, verdicts).forEach(this::receivePackets);
        health = new Health(fleet, survey, checkpoints, history, verdicts);
        Mover mover = new Mover(deployer, fleet, southbound, history);
        Rounds rounds =
                new Rounds(
                        deployer,
                        fleet,
                        survey,
                        mover,
                        checkpoints,
                        history,
                        settings::get,
                        rollCall,
                        verdicts);
        Tunnels tunnels = new Tunnels(deployer, rounds, survey, southbound);
        reconciler = new Reconciler(fleet, deployer, rounds);
        editor = new Editor(store, fleet, prober, deployer, rounds, settings, rollCall, tunnels);
        tracer = new Tracer(southbound, reconciler, prober, survey);
        sampler = new Sampler(fleet);
        speedometer = new Speedometer(() -> countersOf(deployer.current(), null), deployer);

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
                            deployer.current().catalog.facilities,
                            Duration.ZERO);
                    tunnels.keepOpen();
                    health.checkLimits(deployer.current());
                    notices.compare(pipelines());
                });
        maintenance.every(RollCall.PERIOD, () -> rollCall.call(deployer::plan));
        verdicts.onChange(maintenance::noteNetworkChange);
        followChanges(maintenance);
        followPipelines(app, new ConfiguredPipelines(this, store, notices), maintenance);
    }

    private void receivePackets(PacketProcessor processor) {
        packets.addProcessor(processor, PacketProcessor.advisor(0));
        cleanUps.push(() -> packets.removeProcessor(processor));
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
        cleanUps.push(() -> configs.unregisterConfigFactory(factory));
    }

    /** At the start, a configuration that is missing may only be invalid, so it removes nothing. */
    private void followPipelines(
            ApplicationId app, ConfiguredPipelines pipelines, Maintenance maintenance) {
        register(
                PipelinesConfig.class,
                "pipelines",
                () ->
                        new PipelinesConfig(
                                texts -> {
                                    Catalog catalog = deployer.current().catalog;
                                    catalog.changedTo(pipelines.merge(catalog.texts(), texts));
                                }));
        Supplier<Optional<Map<String, String>>> configured =
                () ->
                        Optional.ofNullable(configs.getConfig(app, PipelinesConfig.class))
                                .map(PipelinesConfig::texts);
        listen(
                configs,
                event -> {
                    if (PipelinesConfig.class.equals(event.configClass())
                            && app.equals(event.subject())) {
                        pipelines.note(configured.get().orElse(Map.of()));
                    }
                });
        configured.get().ifPresent(pipelines::note);
        maintenance.every(Duration.ofSeconds(1), pipelines::catchUp);
    }

    private void followChanges(Maintenance maintenance) {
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
                        settings.read();
                        maintenance.noteNetworkChange();
                    }
                });
        settings.read();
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

    @Override
    public PipelineStatus apply(String name, String epl, Precondition expected) {
        return health.status(edit(name, expected, () -> editor.apply(name, epl)), name);
    }

    @Override
    public Explanation dryRun(String name, String epl, Precondition expected) {
        return edit(name, expected, () -> editor.check(name, epl).explain(name));
    }

    private <T> T edit(String name, Precondition expected, Supplier<T> work) {
        return reconciler.exclusivelyGet(
                () -> {
                    editor.expect(name, expected);
                    return work.get();
                });
    }

    @Override
    public void remove(String name, Precondition expected) {
        reconciler.exclusively(
                () -> {
                    editor.expect(name, expected);
                    editor.remove(name);
                    forget(Set.of(name));
                });
    }

    private void forget(Set<String> removed) {
        removed.forEach(history::forget);
        checkpoints.forgetUnused(deployer.plan());
    }

    @Override
    public Configuration configuration() {
        return editor.configuration();
    }

    @Override
    public Configuration configure(UnaryOperator<Configuration> edit, Precondition expected) {
        return reconciler.exclusivelyGet(
                () -> {
                    Configuration before = configuration();
                    expected.check("the configuration", Optional.of(Json.write(before)));
                    forget(editor.configure(edit.apply(before)));
                    return configuration();
                });
    }

    @Override
    public List<FacilityStatus> facilities(Facility kind) {
        return new FacilityReports(deployer.current(), survey).of(kind);
    }

    @Override
    public List<FlowAction> actions() {
        return deployer.plan().situation.verdicts.stream()
                .map(
                        each ->
                                new FlowAction(
                                        each.actor.pipeline,
                                        each.actor.statement,
                                        each.actor.act.kind.toString(),
                                        each.flow,
                                        History.format(each.until)))
                .collect(toList());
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
            return reconciler.exclusivelyGet(() -> editor.explain(name, epl));
        }
        Snapshot now = deployer.current();
        return now.reports().explain(now.program(name), health.status(now, name).detail);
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
        Statistics statistics = countersOf(now, name);
        health.checkLimits(now); // So that the pipelines' states agree with these figures.
        return statistics;
    }

    private Statistics countersOf(Snapshot now, @Nullable String name) {
        Collection<String> names = name == null ? now.catalog.names() : List.of(name);
        names.forEach(now::epl);
        return now.statistics(names, fleet.counters(now.switches(), "stats"));
    }

    @Override
    public Throughput rates() {
        return speedometer.read();
    }

    @Override
    public Trace trace(String name, Trace.Input input) {
        return tracer.trace(deployer.current(), name, input);
    }

    @Override
    public List<Sample> tail(String name, String stream, long after) {
        return sampler.tail(deployer.current(), name, stream, after);
    }

    @Override
    public List<Notice> notices(long after, Duration patience) {
        return notices.after(after, patience);
    }

    @Override
    public Trial prepareTrial(String epl, Trial.Setup setup) {
        return Trials.prepare(
                epl, deployer.current().catalog.published().row(Slice.DEFAULT), setup);
    }

    @Override
    public void changeRules(RuleCommand command, String flowEntry) {
        Rule rule = new Rule(Json.readObject(flowEntry));
        reconciler.exclusively(() -> editor.changeRules(command, rule));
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
                                        rule.name,
                                        rule.entry,
                                        counters.tests.getOrDefault(
                                                rule.flow(now.plan.situation.network.hosts).cookie,
                                                Map.of())))
                .collect(toList());
    }
}
