package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.weir.api.Statistics;
import org.weir.api.SwitchNames;
import org.weir.api.Throughput;
import org.weir.planner.Plan;
import org.weir.planner.Program;
import org.weir.planner.Reports;
import org.weir.planner.Tap;

/** Gives live rates, from two readings of the counters. It reads them only while somebody asks. */
final class Speedometer {
    private static final Duration SHORTEST = Duration.ofMillis(700);
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private final Supplier<Statistics> counters;
    private final Deployer deployer;
    private Map<List<String>, Statistics.Operator> before = Map.of();
    private long lastReading = System.nanoTime() - LONGEST.toNanos();
    private Throughput latest = new Throughput(List.of(), List.of());

    Speedometer(Supplier<Statistics> counters, Deployer deployer) {
        this.counters = counters;
        this.deployer = deployer;
    }

    synchronized Throughput read() {
        Duration age = Duration.ofNanos(System.nanoTime() - lastReading);
        if (age.compareTo(LONGEST) >= 0) {
            advance();
            Uninterruptibles.sleepUninterruptibly(SHORTEST.toMillis(), MILLISECONDS);
        }
        if (age.compareTo(SHORTEST) >= 0) {
            advance();
        }
        return latest;
    }

    private void advance() {
        List<Statistics.Operator> operators = counters.get().operators;
        long time = System.nanoTime();
        double seconds = (double) (time - lastReading) / 1e9;
        Table<Long, Long, Double> rates = HashBasedTable.create();
        Map<String, Double> rows = new HashMap<>();
        Map<String, Double> drops = new HashMap<>();
        Map<List<String>, Statistics.Operator> next = new HashMap<>();
        for (Statistics.Operator now : operators) {
            List<String> key = List.of(now.pipeline, now.id, now.device);
            Statistics.Operator then = before.getOrDefault(key, now);
            next.put(key, now);
            double rate = (double) Math.max(0, given(now) - given(then)) / seconds;
            rates.put(Counters.id(now.id), SwitchNames.parse(now.device), rate);
            rows.merge(now.pipeline, now.kind.equals("encode") ? rate : 0, Double::sum);
            drops.merge(
                    now.pipeline,
                    (double) Math.max(0, dropped(now) - dropped(then)) / seconds,
                    Double::sum);
        }
        before = next;
        lastReading = time;
        latest = describe(deployer.current(), rates, rows, drops);
    }

    private static long given(Statistics.Operator operator) {
        return operator.counters.getOrDefault("rows", operator.counters.getOrDefault("passed", 0L));
    }

    private static long dropped(Statistics.Operator operator) {
        return operator.drops().values().stream().mapToLong(each -> each).sum();
    }

    private static Throughput describe(
            Snapshot now,
            Table<Long, Long, Double> rates,
            Map<String, Double> rows,
            Map<String, Double> drops) {
        Plan plan = now.plan;
        Reports reports =
                new Reports(plan.graph, plan.layout, plan.situation.with(now.load.exactly(rates)));
        List<Throughput.Pipeline> pipelines = new ArrayList<>();
        for (Program program : now.catalog.programs()) {
            String name = program.pipeline.name;
            double events =
                    Tap.entrancesOf(plan.graph, program).stream()
                            .flatMap(id -> rates.row(id).values().stream())
                            .mapToDouble(each -> each)
                            .sum();
            pipelines.add(
                    new Throughput.Pipeline(
                            name,
                            Math.round(events),
                            Math.round(rows.getOrDefault(name, 0.0)),
                            Math.round(drops.getOrDefault(name, 0.0)),
                            reports.traffic(program)));
        }
        pipelines.sort(Comparator.comparing(each -> each.name));
        return new Throughput(pipelines, reports.links());
    }
}
