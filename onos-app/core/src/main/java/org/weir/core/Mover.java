package org.weir.core;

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

    /** Returns why no move can be made now, if none can. */
    Optional<String> obstacle() {
        Situation situation = deployer.plan().situation;
        return findAbsent(situation, situation.connected)
                .or(
                        () ->
                                deployer.plan()
                                        .layout
                                        .transit
                                        .map(unused -> "an earlier move is unfinished"));
    }

    /** Every switch sends to a stage, so each that lives must know of each step. */
    private static Optional<String> findAbsent(Situation situation, Set<Long> present) {
        return Sets.difference(
                        situation.network.switches, Sets.union(present, situation.network.dead))
                .stream()
                .findFirst()
                .map(dpid -> SwitchNames.of(dpid) + " is not connected, and may still send events");
    }

    /** Returns why the stage has stayed where it was, or why the move has yet to end. */
    Optional<String> move(Stage stage, long to, String reason) {
        if (obstacle().isPresent()) {
            return obstacle();
        }
        Layout layout = deployer.plan().layout;
        Layout.Transit transit =
                new Layout.Transit(stage.id, layout.switchOf(stage).orElseThrow(), to, COPYING);
        Optional<String> fault;
        boolean maySeal = false;
        try {
            deployer.deploy(layout.with(Optional.of(transit)));
            fault =
                    deployer.current().failures.stream()
                            .findFirst()
                            .map(Throwable::getMessage)
                            .or(() -> findAbsent(deployer.plan().situation, fleet.reached()));
            if (fault.isEmpty()) {
                copy(stage, transit);
                maySeal = true;
                handOver(stage, transit);
                return conclude(stage, transit, true, reason);
            }
        } catch (SwitchException e) {
            fault = Optional.ofNullable(e.getMessage());
        }
        Optional<Boolean> tookOver = maySeal ? hasTakenOver(stage, to) : Optional.of(false);
        if (tookOver.equals(Optional.of(true))) {
            return conclude(stage, transit, true, reason);
        } else if (tookOver.isPresent()) {
            conclude(stage, transit, false, reason + ", but " + fault.orElseThrow());
        }
        return fault;
    }

    /**
     * Ends a move that a controller or a connection has failed in, once it can tell how far that
     * got.
     */
    void recover(Situation situation) {
        Plan plan = deployer.plan();
        if (plan.layout.transit.isEmpty()
                || findAbsent(situation, situation.connected).isPresent()) {
            return;
        }
        Layout.Transit transit = plan.layout.transit.get();
        deployer.deploy(new Plan(plan.graph, plan.rules, plan.layout, situation, Set.of()));
        plan.graph.stages.stream()
                .filter(each -> each.id == transit.stage)
                .findAny()
                .ifPresentOrElse(
                        stage ->
                                hasTakenOver(stage, transit.to)
                                        .ifPresent(
                                                tookOver ->
                                                        conclude(
                                                                stage,
                                                                transit,
                                                                tookOver,
                                                                "the controller stopped, or lost a switch, during a move")),
                        () -> deployer.deploy(plan.layout.with(Optional.empty())));
    }

    private void copy(Stage stage, Layout.Transit transit) {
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
    }

    private void handOver(Stage stage, Layout.Transit transit) {
        String seal =
                Southbound.command(
                        "seal " + Labels.of(transit.to), deployer.plan().operatorsOf(stage));
        southbound.ask(transit.to, "replay\n" + southbound.askWhenFree(transit.from, seal));
    }

    /** Is empty while the switch may be alive, but does not answer. */
    private Optional<Boolean> hasTakenOver(Stage stage, long to) {
        return deployer.plan().situation.network.dead.contains(to)
                ? Optional.of(false)
                : Optional.ofNullable(
                                fleet.ask(
                                                Set.of(to),
                                                Southbound.command(
                                                        "positions", List.of(stage.channel())))
                                        .get(to))
                        .map(reply -> reply.startsWith("running"));
    }

    /**
     * Rows that stay on a switch lose their numbers only once none can overtake another. Returns
     * why that has to wait, if it has.
     */
    private Optional<String> conclude(
            Stage stage, Layout.Transit transit, boolean tookOver, String reason) {
        Layout layout = deployer.plan().layout;
        fleet.read();
        deployer.deploy(layout.with(Optional.of(transit.in(tookOver ? SWITCHED : CALLED_OFF))));
        Optional<String> absent =
                findAbsent(
                        deployer.plan().situation,
                        Sets.union(fleet.reached(), tookOver ? Set.of() : Set.of(transit.to)));
        if (absent.isPresent()) {
            return absent;
        }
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
        return Optional.empty();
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
