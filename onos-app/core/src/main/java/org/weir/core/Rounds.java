package org.weir.core;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.weir.api.Move;
import org.weir.api.SwitchNames;
import org.weir.language.plan.NextHop;
import org.weir.planner.Catalog;
import org.weir.planner.Courses;
import org.weir.planner.Graph;
import org.weir.planner.Layout;
import org.weir.planner.Network;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Settings;
import org.weir.planner.Situation;
import org.weir.planner.Stage;
import org.weir.planner.rule.RuleBook;

/** Looks at the network, proposes where stages should be, and brings that about. */
final class Rounds {
    private final Deployer deployer;
    private final Fleet fleet;
    private final Survey survey;
    private final Mover mover;
    private final Checkpoints checkpoints;
    private final History history;
    private final Supplier<Settings> settings;
    private final RollCall rollCall;
    private final Verdicts verdicts;

    Rounds(
            Deployer deployer,
            Fleet fleet,
            Survey survey,
            Mover mover,
            Checkpoints checkpoints,
            History history,
            Supplier<Settings> settings,
            RollCall rollCall,
            Verdicts verdicts) {
        this.deployer = deployer;
        this.fleet = fleet;
        this.survey = survey;
        this.mover = mover;
        this.checkpoints = checkpoints;
        this.history = history;
        this.settings = settings;
        this.rollCall = rollCall;
        this.verdicts = verdicts;
    }

    boolean isDue() {
        Snapshot now = deployer.current();
        return fleet.needsAttention()
                || now.plan.layout.transit.isPresent()
                || !survey.dead().equals(now.plan.situation.network.dead)
                || now.plan.isOutdatedBy(now.load)
                || now.plan.graph.courses.isOutdated(
                        rollCall.silent(now.catalog.facilities), Instant.now())
                || !verdicts.current().equals(now.plan.situation.verdicts);
    }

    private Situation observe(Catalog catalog, RuleBook rules) {
        Situation before = deployer.plan().situation;
        Set<Long> connected = fleet.read();
        Set<NextHop> hops = Sets.union(catalog.nextHops(), rules.nextHops());
        Network network =
                survey.update(
                        before.network, connected, fleet.carriers(), hops, catalog.facilities);
        Situation situation =
                before.after(network, settings.get(), connected)
                        .with(deployer.current().load)
                        .with(verdicts.current());
        mover.recover(situation);
        return situation;
    }

    Proposal propose(Catalog catalog, RuleBook rules, Set<String> changed) {
        Situation situation = observe(catalog, rules);
        Plan plan = deployer.plan();
        Courses courses =
                plan.graph.courses.after(
                        catalog, rollCall.silent(catalog.facilities), Instant.now());
        Map.Entry<Graph, Layout> linked =
                catalog.equals(plan.graph.catalog) && courses.equals(plan.graph.courses)
                        ? Map.entry(plan.graph, plan.layout)
                        : Placer.link(
                                catalog,
                                courses,
                                plan.layout,
                                situation,
                                ids -> isUntouched(ids, situation));
        return new Proposal(linked.getKey(), rules, linked.getValue(), situation, changed);
    }

    Proposal proposeDrained(Set<Long> drained) {
        Situation situation = observe(deployer.plan().graph.catalog, deployer.plan().rules);
        Plan plan = deployer.plan();
        return new Proposal(
                plan.graph, plan.rules, plan.layout.draining(drained), situation, Set.of());
    }

    /** State that has come from a checkpoint has keys, though its counters are new. */
    private boolean isUntouched(Set<Long> ids, Situation situation) {
        Map<Long, Counters> counters =
                fleet.counters(situation.connected, Southbound.command("stats", ids));
        return counters.keySet()
                        .containsAll(
                                Sets.difference(situation.network.switches, situation.network.dead))
                && counters.values().stream()
                        .flatMap(each -> each.operators.values().stream())
                        .allMatch(
                                values ->
                                        values.getOrDefault("passed", 0L)
                                                        + values.getOrDefault("absorbed", 0L)
                                                        + values.getOrDefault("keys", 0L)
                                                == 0);
    }

    /** Returns why a stage could not be moved, if one could not. */
    Optional<String> carryOut(Proposal proposal, String reason) {
        gather(proposal, reason);
        openCourses(proposal);
        Map<Stage, Long> starts = new HashMap<>();
        Map<Stage, Long> moves = new LinkedHashMap<>();
        Map<Stage, Long> failed = new LinkedHashMap<>();
        proposal.targets.forEach(
                (stage, target) -> {
                    Optional<Long> at = proposal.layout.switchOf(stage);
                    at.filter(dpid -> hasLost(dpid, stage, proposal))
                            .ifPresent(dpid -> failed.put(stage, dpid));
                    starts.put(
                            stage, at.isEmpty() || failed.containsKey(stage) ? target : at.get());
                    if (!target.equals(starts.get(stage))) {
                        moves.put(stage, target);
                    }
                });
        failed.keySet()
                .removeIf(
                        stage ->
                                proposal.layout
                                        .transit
                                        .filter(it -> it.stage == stage.id)
                                        .isPresent());

        Layout layout = proposal.layout.with(starts);
        Set<Stage> restoring =
                failed.keySet().stream().filter(checkpoints::hasAny).collect(toSet());
        deployer.deploy(
                new Plan(proposal.graph, proposal.rules, layout, proposal.situation, restoring));
        failed.forEach(
                (stage, from) -> {
                    long to = layout.switchOf(stage).orElseThrow();
                    history.add(
                            stage,
                            from,
                            to,
                            Move.Outcome.RESTARTED,
                            SwitchNames.of(from) + " failed" + checkpoints.restore(stage, to));
                });
        if (!restoring.isEmpty()) {
            deployer.deploy(layout);
        }
        List<String> faults = new ArrayList<>();
        moves.forEach((stage, to) -> mover.move(stage, to, reason).ifPresent(faults::add));
        return faults.stream().findFirst();
    }

    /** A reply can come to any switch, so all have a new course before any sends rows on it. */
    private void openCourses(Proposal proposal) {
        Plan old = deployer.plan();
        old.graph
                .courses
                .preparedFor(proposal.graph.courses, old.graph.catalog, Instant.now())
                .ifPresent(
                        courses -> {
                            Map.Entry<Graph, Layout> linked =
                                    Placer.link(
                                            old.graph.catalog,
                                            courses,
                                            old.layout.preparedFor(proposal.layout),
                                            old.situation,
                                            ids -> false);
                            deployer.deploy(
                                    new Plan(
                                            linked.getKey(),
                                            old.rules,
                                            linked.getValue(),
                                            old.situation,
                                            Set.of()));
                        });
    }

    private boolean hasLost(long dpid, Stage stage, Proposal proposal) {
        Network network = proposal.situation.network;
        return network.dead.contains(dpid)
                || !network.switches.contains(dpid)
                || stage.machines().stream()
                        .anyMatch(
                                id ->
                                        Objects.equals(proposal.layout.switches.get(id), dpid)
                                                && fleet.lacks(dpid, id));
    }

    /** Stages that are about to become one first meet on its switch. */
    private void gather(Proposal proposal, String reason) {
        Plan old = deployer.plan();
        if (proposal.graph.equals(old.graph)) {
            return;
        }
        Map<Long, Long> meetingPlaces = new HashMap<>();
        for (Stage stage : proposal.graph.stages) {
            proposal.layout
                    .switchOf(stage)
                    .ifPresent(dpid -> stage.machines().forEach(id -> meetingPlaces.put(id, dpid)));
        }
        for (Stage stage : old.graph.stages) {
            stage.machines().stream()
                    .map(meetingPlaces::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .filter(
                            dpid ->
                                    old.layout
                                            .switchOf(stage)
                                            .filter(at -> !at.equals(dpid))
                                            .isPresent())
                    .ifPresent(dpid -> mover.move(stage, dpid, reason));
        }
    }
}
