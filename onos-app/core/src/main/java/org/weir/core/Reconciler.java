package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.weir.api.PipelineStatus;
import org.weir.api.RuleCommand;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.planner.Catalog;
import org.weir.planner.Deployment;
import org.weir.planner.Network;
import org.weir.planner.Planner;
import org.weir.planner.Program;
import org.weir.planner.Settings;
import org.weir.planner.rule.Rule;
import org.weir.planner.rule.RuleBook;

/** Keeps the switches running what is stored. One change or round happens at a time. */
final class Reconciler {
    /** How long a change waits for a new sink to answer, before it shows as waiting. */
    private static final Duration SINK_PATIENCE = Duration.ofMillis(500);

    private static final Duration CONFLICT_PATIENCE = Duration.ofMillis(100);

    private final Store store;
    private final Fleet fleet;
    private final Survey survey;
    private final Prober prober;
    private final Supplier<Settings> settings;
    private volatile Snapshot current;

    /** The operators that have lately refused something, for lack of room. */
    private volatile Set<Long> full = Set.of();

    Reconciler(
            Store store, Fleet fleet, Survey survey, Prober prober, Supplier<Settings> settings) {
        this.store = store;
        this.fleet = fleet;
        this.survey = survey;
        this.prober = prober;
        this.settings = settings;
        this.current =
                new Snapshot(
                        store.catalog(),
                        store.rules(),
                        store.network(),
                        Set.of(),
                        List.of(),
                        Set.of(),
                        Set.of());
    }

    Snapshot current() {
        return current;
    }

    synchronized Snapshot apply(String name, String epl) {
        Catalog before = current.catalog;
        Catalog after =
                before.epl(name).filter(epl::equals).isPresent() && before.find(name).isPresent()
                        ? before
                        : before.with(name, epl);
        claim(after.find(name).orElseThrow(), before.virtualAddresses());
        prober.seek(Sets.difference(after.nextHops(), before.nextHops()), SINK_PATIENCE);
        return commit(
                after,
                current.rules,
                () -> store.save(name, after),
                () -> store.save(name, before));
    }

    private void claim(Program program, Set<InetAddress> claimed) {
        Map<NextHop, Source> wanted = new HashMap<>();
        for (Source source : program.sources) {
            if (source.virtual && !claimed.contains(source.address.address)) {
                wanted.put(new NextHop(source.address.address, 0), source);
            }
        }
        wanted.keySet().removeAll(prober.seek(wanted.keySet(), CONFLICT_PATIENCE));
        for (Map.Entry<NextHop, Source> taken : wanted.entrySet()) {
            throw taken.getValue()
                    .position
                    .error(
                            WeirException.Kind.CONFLICT,
                            "a host has the address "
                                    + taken.getKey()
                                    + ", so it cannot be virtual");
        }
    }

    synchronized void remove(String name) {
        current.epl(name);
        Catalog before = current.catalog;
        Catalog after = before.without(name);
        commit(after, current.rules, () -> store.save(name, after), () -> store.save(name, before));
    }

    synchronized void changeRules(RuleCommand command, Rule rule) {
        RuleBook before = current.rules;
        RuleBook after = before.after(command, rule);
        if (command == RuleCommand.ADD && !fleet.read().contains(rule.dpid)) {
            throw fleet.isConnected(rule.dpid)
                    ? WeirException.conflict(
                            Devices.name(rule.dpid)
                                    + " is no patched switch with a userspace datapath")
                    : new WeirException(
                            WeirException.Kind.NOT_FOUND,
                            "no switch " + Devices.name(rule.dpid) + " is connected");
        }
        for (NextHop hop :
                prober.seek(Sets.difference(after.nextHops(), before.nextHops()), SINK_PATIENCE)) {
            throw WeirException.conflict(
                    "no host answers at " + hop + ": give its MAC with set_dl_dst");
        }
        commit(
                current.catalog,
                after,
                () -> store.save(before, after),
                () -> store.save(after, before));
    }

    /** A switch that is silent gets the change later. If one refuses it, the change is undone. */
    private Snapshot commit(Catalog catalog, RuleBook rules, Runnable save, Runnable undo) {
        Snapshot before = current;
        save.run();
        round(catalog, rules);
        Set<String> older = before.failures.stream().map(Throwable::getMessage).collect(toSet());
        for (SwitchException failure : current.failures) {
            if (failure.refused && !older.contains(failure.getMessage())) {
                undo.run();
                round(before.catalog, before.rules);
                throw WeirException.conflict(requireNonNull(failure.getMessage()));
            }
        }
        return current;
    }

    /** Runs a round if there is a reason to. An audit also reads each switch again. */
    synchronized void maintain(boolean networkChanged, boolean audit) {
        if (audit) {
            fleet.distrust();
        }
        if (networkChanged || audit || fleet.needsAttention()) {
            round(current.catalog, current.rules);
        }
    }

    /** Asks the home which operators are at a limit. */
    void checkLimits() {
        Snapshot now = current;
        Set<Long> home =
                now.hasState()
                        ? Sets.intersection(
                                now.switches, now.network.home.stream().collect(toSet()))
                        : Set.of();
        full =
                fleet.counters(home, "stats full").values().stream()
                        .flatMap(each -> each.operators.keySet().stream())
                        .collect(toSet());
    }

    PipelineStatus status(Snapshot snapshot, String name) {
        return snapshot.status(name, full);
    }

    void seekMissingHosts() {
        prober.seek(current.missing, Duration.ZERO);
    }

    private void round(Catalog catalog, RuleBook rules) {
        Network known = current.network;
        Set<Long> connected = fleet.read();

        // A switch that is out of touch may still forward, so paths through it stay.
        Set<Long> patched =
                Sets.union(connected, Sets.filter(known.switches, dpid -> !fleet.isStock(dpid)));
        Set<NextHop> hops = Sets.union(catalog.nextHops(), rules.nextHops());
        // State stays where it is, even when a switch with a lower id arrives.
        Optional<Long> home =
                settings.get().home.or(() -> known.home.filter(unused -> current.hasState()));
        Network network = survey.update(known, patched, hops, home);
        Map<Long, Deployment> plan = Planner.plan(catalog, rules, network, settings.get());
        fleet.deploy(plan);

        Set<NextHop> missing =
                hops.stream()
                        .filter(hop -> survey.locate(hop).isEmpty())
                        .collect(Collectors.toCollection(HashSet::new));
        connected.forEach(dpid -> missing.addAll(requireNonNull(plan.get(dpid)).unreachable));
        Set<Long> cutOff =
                connected.stream()
                        .filter(dpid -> !requireNonNull(plan.get(dpid)).reachesHome)
                        .collect(toSet());
        current =
                new Snapshot(catalog, rules, network, connected, fleet.failures(), missing, cutOff);
        store.save(known, network);
    }
}
