package org.weir.core;

import java.time.Duration;
import java.util.Map;
import org.weir.planner.Damper;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Stage;

/** Follows the load, and makes the moves that it calls for. */
final class Balancer {
    private final Deployer deployer;
    private final Reconciler reconciler;
    private final Meter meter;
    private final Mover mover;
    private final Damper damper = new Damper();

    Balancer(Deployer deployer, Reconciler reconciler, Meter meter, Mover mover) {
        this.deployer = deployer;
        this.reconciler = reconciler;
        this.meter = meter;
        this.mover = mover;
    }

    /** Thinks without the reconciler's lock, since that can take long in a large network. */
    void run() {
        deployer.note(meter.sample(deployer.plan()));
        Snapshot now = deployer.current();
        Plan plan = now.plan;
        if (plan.graph.stages.isEmpty() || mover.obstacle().isPresent()) {
            return;
        }
        Map<Stage, Long> targets =
                new Placer(plan.graph, plan.layout, now.situation()).balance().targets();
        Map<Stage, Long> ripe =
                damper.filter(plan.layout, targets, Duration.ofNanos(System.nanoTime()));
        reconciler.exclusively(
                () -> {
                    if (deployer.plan().graph.equals(plan.graph)
                            && deployer.plan().layout.equals(plan.layout)) {
                        ripe.forEach(
                                (stage, to) ->
                                        mover.move(
                                                stage,
                                                to,
                                                now.trouble(stage).orElse("that saves traffic")));
                    }
                });
    }
}
