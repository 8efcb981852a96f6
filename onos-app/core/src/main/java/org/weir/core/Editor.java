package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Configuration;
import org.weir.api.Explanation;
import org.weir.api.Facilities;
import org.weir.api.Precondition;
import org.weir.api.RuleCommand;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.planner.Catalog;
import org.weir.planner.Plan;
import org.weir.planner.rule.Rule;
import org.weir.planner.rule.RuleBook;

/** Checks, stores and deploys what users ask for. Its callers hold the reconciler's lock. */
final class Editor {
    /** How long a change waits for a new sink to answer, before it shows as waiting. */
    private static final Duration SINK_PATIENCE = Duration.ofMillis(500);

    private static final Duration CONFLICT_PATIENCE = Duration.ofMillis(100);

    private final Store store;
    private final Fleet fleet;
    private final Prober prober;
    private final Deployer deployer;
    private final Rounds rounds;
    private final NetworkSettings settings;
    private final RollCall rollCall;
    private final Tunnels tunnels;

    Editor(
            Store store,
            Fleet fleet,
            Prober prober,
            Deployer deployer,
            Rounds rounds,
            NetworkSettings settings,
            RollCall rollCall,
            Tunnels tunnels) {
        this.store = store;
        this.fleet = fleet;
        this.prober = prober;
        this.deployer = deployer;
        this.rounds = rounds;
        this.settings = settings;
        this.rollCall = rollCall;
        this.tunnels = tunnels;
    }

    private Catalog catalog() {
        return deployer.plan().graph.catalog;
    }

    private RuleBook rules() {
        return deployer.plan().rules;
    }

    /** Needs no lock. */
    Configuration configuration() {
        Plan plan = deployer.plan();
        return new Configuration(
                plan.graph.catalog.texts(),
                plan.rules.byName(),
                settings.capacities(),
                plan.graph.catalog.facilities);
    }

    void expect(String name, Precondition expected) {
        expected.check("the pipeline '" + name + "'", catalog().epl(name));
    }

    private Catalog compile(String name, String epl) {
        Catalog before = catalog();
        return before.find(name).filter(each -> each.pipeline.epl.equals(epl)).isPresent()
                ? before
                : before.with(name, epl);
    }

    Explanation explain(String name, String epl) {
        return propose(compile(name, epl), rules(), Set.of(name)).explain(name);
    }

    /** Returns what applying would do, or refuses as that would. */
    Proposal check(String name, String epl) {
        Proposal proposal = propose(compile(name, epl), rules(), Set.of(name));
        refuseUnplaced(proposal, Set.of(name));
        return proposal;
    }

    Snapshot apply(String name, String epl) {
        return commit(deployer.current(), check(name, epl), Set.of(name));
    }

    void remove(String name) {
        deployer.current().epl(name);
        commit(
                deployer.current(),
                propose(catalog().without(name), rules(), Set.of()),
                Set.of(name));
    }

    void changeRules(RuleCommand command, Rule rule) {
        commit(
                deployer.current(),
                propose(catalog(), rules().after(command, rule), Set.of()),
                Set.of());
    }

    /** Returns the names of the pipelines that have gone. */
    Set<String> configure(Configuration wanted) {
        Configuration before = configuration();
        Set<String> changed = Catalog.differing(before.pipelines, wanted.pipelines);
        Set<String> applied = Sets.intersection(changed, wanted.pipelines.keySet());
        Catalog catalog = catalog().changedTo(wanted.pipelines, wanted.facilities);
        tunnels.check(wanted.facilities);
        RuleBook rules = RuleBook.named(wanted.rules);
        settings.withCapacities(
                wanted.capacities,
                () -> {
                    Proposal proposal = propose(catalog, rules, applied);
                    refuseUnplaced(proposal, applied);
                    Snapshot start = deployer.current();
                    commit(
                            start,
                            tunnels.lead(wanted.facilities)
                                    ? rounds.propose(catalog, rules, applied)
                                    : proposal,
                            changed);
                });
        greet(before.facilities);
        return Sets.difference(changed, applied);
    }

    /** So a processor that is at work gets rows as soon as it is registered. */
    private void greet(Facilities before) {
        Set<String> added =
                Maps.filterEntries(
                                catalog().facilities.processors,
                                each ->
                                        !Optional.ofNullable(before.processors.get(each.getKey()))
                                                .map(old -> old.address)
                                                .equals(Optional.of(each.getValue().address)))
                        .keySet();
        if (!added.isEmpty()) {
            rollCall.greet(deployer.plan(), added);
            rounds.carryOut(
                    rounds.propose(catalog(), rules(), Set.of()), "a processor was registered");
        }
    }

    /** First looks for the switches and hosts that a change names. */
    private Proposal propose(Catalog catalog, RuleBook rules, Set<String> applied) {
        Maps.filterEntries(rules.byKey(), each -> !rules().byKey().containsKey(each.getKey()))
                .values()
                .stream()
                .map(rule -> rule.dpid)
                .distinct()
                .forEach(fleet::requirePatched);
        claim(
                applied.stream()
                        .flatMap(name -> catalog.find(name).orElseThrow().sources.stream())
                        .collect(toList()),
                catalog.facilities);
        prober.seek(
                Sets.difference(catalog.nextHops(), catalog().nextHops()),
                catalog.facilities,
                SINK_PATIENCE);
        for (NextHop hop :
                prober.seek(
                        Sets.difference(rules.nextHops(), rules().nextHops()),
                        catalog.facilities,
                        SINK_PATIENCE)) {
            throw WeirException.conflict(
                    "no host answers at " + hop + ": give its MAC with set_dl_dst");
        }
        return rounds.propose(catalog, rules, applied);
    }

    private void claim(List<Source> sources, Facilities facilities) {
        Map<NextHop, Source> wanted = new HashMap<>();
        sources.stream()
                .filter(each -> each.inlet.virtual)
                .forEach(each -> wanted.put(each.inlet.owner().orElseThrow(), each));
        wanted.keySet().removeAll(catalog().virtualAddresses());
        wanted.keySet().removeAll(prober.seek(wanted.keySet(), facilities, CONFLICT_PATIENCE));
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

    /** What is applied already stays acceptable, even if the network has shrunk since. */
    private void refuseUnplaced(Proposal proposal, Set<String> applied) {
        if (!proposal.graph.catalog.equals(catalog())) {
            for (String name : applied) {
                Optional<String> reason = proposal.refusal(name);
                if (reason.isPresent()) {
                    WeirException refusal = WeirException.conflict(reason.get());
                    throw applied.size() == 1 ? refusal : refusal.within(name);
                }
            }
        }
    }

    /** A switch that is silent gets the change later. If one refuses it, the change is undone. */
    private Snapshot commit(Snapshot before, Proposal proposal, Set<String> changed) {
        store.save(
                changed, before.catalog, proposal.graph.catalog, before.plan.rules, proposal.rules);
        rounds.carryOut(proposal, "the pipelines changed");
        Set<String> older = before.failures.stream().map(Throwable::getMessage).collect(toSet());
        for (SwitchException failure : deployer.current().failures) {
            if (failure.refused && !older.contains(failure.getMessage())) {
                store.save(
                        changed,
                        proposal.graph.catalog,
                        before.catalog,
                        proposal.rules,
                        before.plan.rules);
                rounds.carryOut(
                        rounds.propose(before.catalog, before.plan.rules, Set.of()),
                        "a change was undone");
                throw WeirException.conflict(requireNonNull(failure.getMessage()));
            }
        }
        return deployer.current();
    }
}
