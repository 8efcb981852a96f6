package org.weir.core;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;
import org.onlab.packet.DeserializationException;
import org.onlab.packet.Ethernet;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.device.DeviceEvent;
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
import org.weir.api.SwitchPort;
import org.weir.api.Throughput;
import org.weir.api.Trace;
import org.weir.api.Trial;
import org.weir.language.Trials;
import org.weir.planner.Catalog;
import org.weir.planner.rule.Rule;

/** Plans for the whole network, and serves the API. One node at a time has one, for one term. */
final class Leader implements Leading, AutoCloseable {
    private static final int TASKS = 11;

    private final CleanUps cleanUps = new CleanUps();
    private final Notices notices = new Notices();
    private final String node;
    private final Ledger ledger;
    private final NetworkSettings settings;
    private final Editor editor;
    private final Tracer tracer;
    private final Sampler sampler;
    private final Speedometer speedometer;
    private final Fleet fleet;
    private final Deployer deployer;
    private final Reconciler reconciler;
    private final Checkpoints checkpoints;
    private final History history;
    private final Health health;
    private final Survey survey;
    private final Liveness liveness;
    private final RollCall rollCall;
    private final Verdicts verdicts;
    private final ConfiguredPipelines configured;

    Leader(
            WeirManager onos,
            ApplicationId app,
            Peers peers,
            Map<String, byte[]> stored,
            Map<String, byte[]> storedCheckpoints,
            long election) {
        Clock cleaner = new Clock("store", 1);
        cleanUps.add(cleaner::close);
        try {
            node = peers.self().toString();
            ledger =
                    new Ledger(
                            stored,
                            cleaner,
                            node,
                            election,
                            peers.others().stream().map(Object::toString).collect(toSet()));
            Store store = new Store(ledger);
            settings = new NetworkSettings(onos.configs, app);
            settings.read();
            AllSwitches southbound = new AllSwitches(peers, ledger.term);
            cleanUps.add(southbound::close);
            southbound.pollAndWait();
            liveness = new Liveness(southbound);
            checkpoints = new Checkpoints(storedCheckpoints, southbound);
            survey = new Survey(onos.devices, onos.links, onos.hosts, liveness);
            Prober prober = new Prober(onos.packets, survey);
            fleet = new Fleet(southbound, new Carriers(onos.flowRules, app));
            cleanUps.add(fleet::close);
            history = new History(store, notices);
            deployer = new Deployer(store, fleet, settings.get());
            rollCall = new RollCall(southbound, deployer.current().catalog.facilities);
            verdicts = new Verdicts(() -> deployer.plan().graph.actors);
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
            editor =
                    new Editor(store, fleet, prober, deployer, rounds, settings, rollCall, tunnels);
            tracer = new Tracer(southbound, reconciler, prober, survey);
            sampler = new Sampler(fleet);
            speedometer = new Speedometer(() -> countersOf(deployer.current(), null), deployer);
            configured = new ConfiguredPipelines(this, store, notices);
            reconciler.maintain(true, false);

            Clock clock = new Clock("leader", TASKS);
            cleanUps.add(clock::close);
            clock.every(AllSwitches.PERIOD, southbound::poll);
            clock.every(
                    Duration.ofSeconds(1),
                    new Balancer(deployer, reconciler, new Meter(fleet), mover)::run);
            watch(clock, prober, tunnels);
            follow(onos, app, new Maintenance(reconciler, clock));
        } catch (RuntimeException e) {
            cleanUps.close();
            throw e;
        }
    }

    private void watch(Clock clock, Prober prober, Tunnels tunnels) {
        clock.every(
                Liveness.PERIOD,
                () -> liveness.check(deployer.plan().situation.network, fleet.connected()));
        clock.every(RollCall.PERIOD, () -> rollCall.call(deployer::plan));
        clock.every(
                Duration.ofMillis(200),
                () -> reconciler.exclusively(() -> checkpoints.takeThoseDue(deployer.plan())));
        clock.every(Duration.ofSeconds(1), configured::catchUp);
        clock.every(
                Duration.ofSeconds(1),
                () -> {
                    Snapshot now = deployer.current();
                    prober.seek(
                            Sets.union(now.catalog.nextHops(), now.plan.rules.nextHops()),
                            now.catalog.facilities,
                            Duration.ZERO);
                    tunnels.keepOpen();
                    health.checkLimits(now);
                });
        // Half way through a round, a pipeline can be in a state that nobody need hear of.
        clock.every(
                Duration.ofSeconds(1),
                () -> notices.compare(statuses(reconciler.exclusivelyGet(deployer::current))));
    }

    /** At the start, a configuration that is missing may only be invalid, so it removes nothing. */
    private void follow(WeirManager onos, ApplicationId app, Maintenance maintenance) {
        Supplier<Optional<Map<String, String>>> pipelines =
                () ->
                        Optional.ofNullable(onos.configs.getConfig(app, PipelinesConfig.class))
                                .map(PipelinesConfig::texts);
        verdicts.onChange(maintenance::noteNetworkChange);
        cleanUps.listen(onos.links, event -> maintenance.noteNetworkChange());
        cleanUps.listen(onos.hosts, event -> maintenance.noteNetworkChange());
        cleanUps.listen(
                onos.devices,
                event -> {
                    if (event.type() != DeviceEvent.Type.PORT_STATS_UPDATED) {
                        maintenance.noteNetworkChange();
                    }
                });
        cleanUps.listen(
                onos.configs,
                event -> {
                    if (WeirConfig.class.equals(event.configClass())) {
                        settings.read();
                        maintenance.noteNetworkChange();
                    } else if (PipelinesConfig.class.equals(event.configClass())
                            && app.equals(event.subject())) {
                        configured.note(pipelines.get().orElse(Map.of()));
                    }
                });
        settings.read();
        pipelines.get().ifPresent(configured::note);
    }

    /** Throws if another node has taken over. */
    void verify() {
        ledger.verify();
    }

    @Override
    public void close() {
        cleanUps.close();
    }

    @Override
    public String node() {
        return node;
    }

    @Override
    public Configuration replace(Configuration wanted, Precondition expected) {
        return configure(now -> wanted, expected);
    }

    @Override
    public void checkConfigured(Map<String, String> texts) {
        Catalog catalog = deployer.current().catalog;
        catalog.changedTo(configured.merge(catalog.texts(), texts));
    }

    @Override
    public void hear(long dpid, int port, byte[] bytes) {
        try {
            Ethernet frame = Ethernet.deserializer().deserialize(bytes, 0, bytes.length);
            liveness.hear(frame);
            rollCall.hear(new SwitchPort(dpid, port), frame);
            verdicts.hear(new SwitchPort(dpid, port), frame);
        } catch (DeserializationException e) {
            throw new IllegalArgumentException("its master could read it", e);
        }
    }

    @Override
    public List<String> purge() {
        return reconciler.exclusivelyGet(
                () -> {
                    configure(now -> Configuration.read("{}"), Precondition.NONE);
                    reconciler.startAfresh();
                    return network().switches.stream()
                            .filter(each -> !each.connected)
                            .map(each -> each.device)
                            .collect(toList());
                });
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
        notices.forget(removed);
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
        return statuses(deployer.current());
    }

    private List<PipelineStatus> statuses(Snapshot now) {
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
        Set<Long> connected = fleet.connected();
        Set<Long> served = Sets.union(now.switches(), now.plan.situation.network.carriers);
        return now.reports()
                .network(dpid -> served.contains(dpid) && connected.contains(dpid), node);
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
