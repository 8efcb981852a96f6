package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Explanation;
import org.weir.api.RuleCommand;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.planner.Catalog;
import org.weir.planner.Program;
import org.weir.planner.rule.Rule;
import org.weir.planner.rule.RuleBook;

/** Keeps the switches running what is stored. One change or round happens at a time. */
final class Reconciler {
    /** How long a change waits for a new sink to answer, before it shows as waiting. */
    private static final Duration SINK_PATIENCE = Duration.ofMillis(500);

    private static final Duration CONFLICT_PATIENCE = Duration.ofMillis(100);

    private final Store store;
    private final Fleet fleet;
    private final Prober prober;
    private final Deployer deployer;
    private final Rounds rounds;

    Reconciler(Store store, Fleet fleet, Prober prober, Deployer deployer, Rounds rounds) {
        this.store = store;
        this.fleet = fleet;
        this.prober = prober;
        this.deployer = deployer;
        this.rounds = rounds;
    }

    private Catalog catalog() {
        return deployer.plan().graph.catalog;
    }

    private RuleBook rules() {
        return deployer.plan().rules;
    }

    /** Compiles a pipeline, and looks for the hosts that it names. */
    private Catalog prepare(String name, String epl) {
        Catalog before = catalog();
        Catalog after =
                before.epl(name).filter(epl::equals).isPresent() && before.find(name).isPresent()
                        ? before
                        : before.with(name, epl);
        claim(after.find(name).orElseThrow(), before.virtualAddresses());
        prober.seek(Sets.difference(after.nextHops(), before.nextHops()), SINK_PATIENCE);
        return after;
    }

    synchronized Snapshot apply(String name, String epl) {
        Catalog before = catalog();
        Catalog after = prepare(name, epl);
        Proposal proposal = rounds.propose(after, rules(), name);
        if (!after.equals(before)) {
            proposal.refusal(name)
                    .ifPresent(
                            reason -> {
                                throw WeirException.conflict(reason);
                            });
        }
        return commit(proposal, () -> store.save(name, after), () -> store.save(name, before));
    }

    synchronized Explanation explain(String name, String epl) {
        return rounds.propose(prepare(name, epl), rules(), name).explain(name);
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
        deployer.current().epl(name);
        Catalog before = catalog();
        Catalog after = before.without(name);
        commit(
                rounds.propose(after, rules(), ""),
                () -> store.save(name, after),
                () -> store.save(name, before));
    }

    synchronized void changeRules(RuleCommand command, Rule rule) {
        RuleBook before = rules();
        RuleBook after = before.after(command, rule);
        if (command == RuleCommand.ADD) {
            requirePatched(rule.dpid);
        }
        for (NextHop hop :
                prober.seek(Sets.difference(after.nextHops(), before.nextHops()), SINK_PATIENCE)) {
            throw WeirException.conflict(
                    "no host answers at " + hop + ": give its MAC with set_dl_dst");
        }
        commit(
                rounds.propose(catalog(), after, ""),
                () -> store.save(before, after),
                () -> store.save(after, before));
    }

    private void requirePatched(long dpid) {
        if (!fleet.read().contains(dpid)) {
            throw fleet.isConnected(dpid)
                    ? WeirException.conflict(
                            SwitchNames.of(dpid)
                                    + " is no patched switch with a userspace datapath")
                    : new WeirException(
                            WeirException.Kind.NOT_FOUND,
                            "no switch " + SwitchNames.of(dpid) + " is connected");
        }
    }

    /** A switch that is silent gets the change later. If one refuses it, the change is undone. */
    private Snapshot commit(Proposal proposal, Runnable save, Runnable undo) {
        Snapshot before = deployer.current();
        save.run();
        rounds.carryOut(proposal, "the pipelines changed");
        Set<String> older = before.failures.stream().map(Throwable::getMessage).collect(toSet());
        for (SwitchException failure : deployer.current().failures) {
            if (failure.refused && !older.contains(failure.getMessage())) {
                undo.run();
                rounds.carryOut(
                        rounds.propose(before.plan.graph.catalog, before.plan.rules, ""),
                        "a change was undone");
                throw WeirException.conflict(requireNonNull(failure.getMessage()));
            }
        }
        return deployer.current();
    }

    synchronized void drain(long dpid) {
        requirePatched(dpid);
        Set<Long> before = deployer.plan().layout.drained;
        Proposal proposal = rounds.proposeDrained(Sets.union(before, Set.of(dpid)));
        Optional<String> fault =
                proposal.stranded(dpid)
                        .or(() -> rounds.carryOut(proposal, SwitchNames.of(dpid) + " was drained"));
        if (fault.isPresent()) {
            rounds.carryOut(rounds.proposeDrained(before), "a drain was undone");
            throw WeirException.conflict(
                    SwitchNames.of(dpid) + " cannot be drained: " + fault.get());
        }
    }

    synchronized void undrain(long dpid) {
        Set<Long> before = deployer.plan().layout.drained;
        if (!before.contains(dpid)) {
            requirePatched(dpid);
        }
        rounds.carryOut(
                rounds.proposeDrained(Sets.difference(before, Set.of(dpid))), "a switch came back");
    }

    /** Runs a round if there is a reason to. An audit also reads each switch again. */
    synchronized void maintain(boolean changed, boolean audit) {
        if (audit) {
            fleet.distrust();
        }
        if (changed || audit || rounds.isDue()) {
            rounds.carryOut(
                    rounds.propose(catalog(), rules(), ""), "its switch no longer suits it");
        }
    }

    /** Lets work that changes the switches run between two rounds. */
    synchronized void exclusively(Runnable work) {
        work.run();
    }
}
