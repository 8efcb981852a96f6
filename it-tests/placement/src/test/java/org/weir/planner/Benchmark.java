package org.weir.planner;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.weir.api.Json;

/** Prints figures for `weir bench placement`, as one JSON object. */
public final class Benchmark {
    private static final int SIZE = 1000;
    private static final int CUTS = 21;

    private Benchmark() {}

    /** Includes each switch's flows and operators. */
    private static Plan complete(Plan plan) {
        plan.situation.network.switches.forEach(plan::deployment);
        return plan;
    }

    private static double millisSince(long start) {
        return (double) (System.nanoTime() - start) / 1e6;
    }

    private static void measureScale(Map<String, Double> figures) {
        Simulation simulation = new Simulation(1, SIZE, 2 * SIZE, 0);
        Catalog catalog = simulation.catalog(SIZE);
        long start = System.nanoTime();
        Plan plan = complete(simulation.firstPlan(catalog, 10_000));
        figures.put("plan", millisSince(start));
        if (!new Placer(plan.graph, plan.layout, plan.situation).troubles().isEmpty()) {
            throw new IllegalStateException("Some stage has no switch");
        }

        double[] decided = new double[CUTS];
        double[] written = new double[CUTS];
        for (int i = 0; i < CUTS; i++) {
            simulation.setState(
                    simulation.random.nextInt(simulation.links.size()), Network.Link.State.DOWN);
            start = System.nanoTime();
            plan = simulation.nextPlan(plan);
            decided[i] = millisSince(start);
            complete(plan);
            written[i] = millisSince(start);
        }
        Arrays.sort(decided);
        Arrays.sort(written);
        figures.put("replan", decided[CUTS / 2]);
        figures.put("slowestReplan", decided[CUTS - 1]);
        figures.put("rewrite", written[CUTS / 2]);
    }

    public static void main(String[] arguments) {
        Map<String, Double> figures = new HashMap<>();
        measureScale(figures);
        List<Contest.Result> results = Contest.runAll();
        figures.put(
                "weir", results.stream().mapToDouble(each -> each.weir).average().orElseThrow());
        figures.put("worst", results.stream().mapToDouble(each -> each.weir).max().orElseThrow());
        figures.put(
                "atSink",
                results.stream().mapToDouble(each -> each.atSink).average().orElseThrow());
        figures.put(
                "atSource",
                results.stream().mapToDouble(each -> each.atSource).average().orElseThrow());
        System.out.println(Json.write(figures));
    }
}
