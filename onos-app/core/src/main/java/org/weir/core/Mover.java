package org.weir.core;

import static java.util.stream.Collectors.toList;
import static org.weir.planner.Layout.Transit.Phase.CALLED_OFF;
import static org.weir.planner.Layout.Transit.Phase.COPYING;
import static org.weir.planner.Layout.Transit.Phase.SWITCHED;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Move;
import org.weir.api.SwitchNames;
import org.weir.planner.Labels;
import org.weir.planner.Layout;
import org.weir.planner.Plan;
import org.weir.planner.Situation;
import org.weir.planner.Stage;

/**
 * Moves a stage while its events flow. The new switch gets a snapshot, and catches up from a
 * journal while the old one runs on. Only the last page of the journal is in the pause.
 */
final class Mover {
    private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(60);

    /** After this, a row that has not arrived is taken to be lost. */
    private static final Duration ROW_PATIENCE = Duration.ofSeconds(2);

    private final Deployer deployer;
    private final Fleet fleet;
    private final Southbound southbound;
    private final History history;

    Mover(Deployer deployer, Fleet fleet, Southbound southbound, History history) {
        this.deployer = deployer;
        this.fleet = fleet;
        this.southbound = southbound;
        this.history = history;
    }

    /** Returns why no move can be made now, if none can. Every switch sends to a stage. */
    Optional<String> obstacle() {
        Situation situation = deployer.plan().situation;
        return Sets.difference(
                        situation.network.switches,
                        Sets.union(situation.connected, situation.network.dead))
                .stream()
                .findFirst()
                .map(dpid -> SwitchNames.of(dpid) + " is not connected, and may still send events")
                .or(
                        () ->
                                deployer.plan()
                                        .layout
                                        .transit
                                        .map(unused -> "an earlier move is unfinished"));
    }

    /** Returns why the stage has stayed where it was, if it has. */
    Optional<String> move(Stage stage, long to, String reason) {
        if (obstacle().isPresent()) {
            return obstacle();
        }
        Layout layout = deployer.plan().layout;
        Layout.Transit transit =
                new Layout.Transit(stage.id, layout.switchOf(stage).orElseThrow(), to, COPYING);
        try {
            deployer.deploy(layout.with(Optional.of(transit)));
            for (SwitchException failure : deployer.current().failures) {
                throw failure;
            }
            handOver(stage, transit);
        } catch (SwitchException e) {
            boolean tookOver = hasTakenOver(stage, to);
            conclude(
                    stage,
                    transit,
                    tookOver,
                    tookOver ? reason : reason + ", but " + e.getMessage());
            return tookOver ? Optional.empty() : Optional.ofNullable(e.getMessage());
        }
        conclude(stage, transit, true, reason);
        return Optional.empty();
    }

    /** Ends a move that an earlier controller began, once it can tell how far that got. */
    void recover(Situation situation) {
        Plan plan = deployer.plan();
        Set<Long> known = Sets.union(situation.connected, situation.network.dead);
        for (Layout.Transit transit :
                plan
                        .layout
                        .transit
                        .filter(it -> known.containsAll(List.of(it.from, it.to)))
                        .stream()
                        .collect(toList())) {
            deployer.deploy(new Plan(plan.graph, plan.rules, plan.layout, situation, Set.of()));
            plan.graph.stages.stream()
                    .filter(each -> each.id == transit.stage)
                    .findAny()
                    .ifPresentOrElse(
                            stage ->
                                    conclude(
                                            stage,
                                            transit,
                                            hasTakenOver(stage, transit.to),
                                            "the controller stopped during a move"),
                            () -> deployer.deploy(plan.layout.with(Optional.empty())));
        }
    }

    private void handOver(Stage stage, Layout.Transit transit) {
        for (long machine : stage.machines()) {
            Transfer.load(
                    southbound,
                    transit.to,
                    machine,
                    Transfer.snapshot(southbound, transit.from, machine));
        }
        long deadline = System.nanoTime() + CATCH_UP_PATIENCE.toNanos();
        for (boolean more = !stage.machines().isEmpty(); more; ) {
            if (System.nanoTime() - deadline > 0) {
                throw new SwitchException(transit.to, false, "cannot catch up with the events");
            }
            String page =
                    southbound.ask(transit.from, Southbound.command("journal", stage.machines()));
            southbound.ask(transit.to, "replay\n" + page);
            more = page.endsWith("\nmore\n");
        }
        String seal =
                Southbound.command(
                        "seal " + Labels.of(transit.to), deployer.plan().operatorsOf(stage));
        southbound.ask(transit.to, "replay\n" + southbound.askWhenFree(transit.from, seal));
    }

    private boolean hasTakenOver(Stage stage, long to) {
        return fleet
                .ask(Set.of(to), Southbound.command("positions", List.of(stage.channel())))
                .values()
                .stream()
                .anyMatch(reply -> reply.startsWith("running"));
    }

    /** Rows that stay on a switch lose their numbers only once none can overtake another. */
    private void conclude(Stage stage, Layout.Transit transit, boolean tookOver, String reason) {
        Layout layout = deployer.plan().layout;
        fleet.read();
        deployer.deploy(layout.with(Optional.of(transit.in(tookOver ? SWITCHED : CALLED_OFF))));
        awaitRowsOnTheirWay(stage);
        deployer.deploy(
                layout.with(Optional.empty())
                        .with(Map.of(stage, tookOver ? transit.to : transit.from)));
        history.add(
                stage,
                transit.from,
                transit.to,
                tookOver ? Move.Outcome.MOVED : Move.Outcome.CALLED_OFF,
                reason);
    }

    private void awaitRowsOnTheirWay(Stage stage) {
        String command = Southbound.command("positions", deployer.plan().channelEndsOf(stage));
        long deadline = System.nanoTime() + ROW_PATIENCE.toNanos();
        Positions sent = new Positions(fleet.ask(deployer.plan().situation.connected, command));
        for (Positions now = sent; !now.hasAllOf(sent) && System.nanoTime() - deadline < 0; ) {
            Southbound.pause();
            now = new Positions(fleet.ask(sent.receivingSwitches(), command));
        }
    }
}
