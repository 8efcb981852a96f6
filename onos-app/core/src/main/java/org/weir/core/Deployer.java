package org.weir.core;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.planner.Catalog;
import org.weir.planner.Courses;
import org.weir.planner.Graph;
import org.weir.planner.Layout;
import org.weir.planner.Load;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Settings;
import org.weir.planner.Situation;

/** Brings the switches to one plan after another, and knows the latest. */
final class Deployer {
    private final Store store;
    private final Fleet fleet;
    private volatile Snapshot current;

    Deployer(Store store, Fleet fleet, Settings settings) {
        this.store = store;
        this.fleet = fleet;
        Situation situation = new Situation(store.network(), settings, Load.UNKNOWN, Set.of());
        Catalog catalog = store.catalog();
        Map.Entry<Graph, Layout> linked =
                Placer.link(
                        catalog,
                        Courses.NONE.after(catalog, Set.of(), Instant.now()),
                        store.layout(),
                        situation,
                        ids -> false);
        current =
                new Snapshot(
                        new Plan(
                                linked.getKey(),
                                store.rules(),
                                linked.getValue(),
                                situation,
                                Set.of()),
                        List.of(),
                        Load.UNKNOWN);
    }

    Snapshot current() {
        return current;
    }

    Plan plan() {
        return current.plan;
    }

    synchronized void note(Load load) {
        current = new Snapshot(current.plan, current.failures, load.of(current.plan.graph));
    }

    void deploy(Layout layout) {
        deploy(new Plan(plan().graph, plan().rules, layout, plan().situation, Set.of()));
    }

    /**
     * The layout is stored first, so that a later controller looks for state where it is. A leader
     * that has been deposed gets no further.
     */
    void deploy(Plan plan) {
        store.save(plan().layout, plan.layout);
        store.save(plan().situation.network, plan.situation.network);
        store.verify();
        fleet.deploy(plan.following(plan()));
        synchronized (this) {
            current = new Snapshot(plan, fleet.failures(), current.load.of(plan.graph));
        }
    }
}
