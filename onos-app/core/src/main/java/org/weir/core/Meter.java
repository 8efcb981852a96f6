package org.weir.core;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;
import org.weir.planner.Load;
import org.weir.planner.Plan;

/** Turns the operators' counters into rates. */
final class Meter {
    /** Rows a second below which an operator counts as quiet. */
    private static final double LEAST_RATE = 0.05;

    private static final int HEADERS = 14 + 20 + 8;

    /** Rows and seconds, which both fade with age. */
    private static final class Tally {
        long lastCount;
        double rows;
        double seconds;
    }

    private final Fleet fleet;
    private Table<Long, Long, Tally> tallies = HashBasedTable.create();

    /** These outlive their operators' moves, so that a move never changes its own reasons. */
    private final Map<Long, Double> sizes = new HashMap<>();

    private long lastSample = System.nanoTime();

    Meter(Fleet fleet) {
        this.fleet = fleet;
    }

    Load sample(Plan plan) {
        Map<Long, Double> horizons = plan.watched();
        Map<Long, Counters> counters =
                horizons.isEmpty()
                        ? Map.of()
                        : fleet.counters(
                                plan.situation.connected,
                                Southbound.command("stats", horizons.keySet()));
        long now = System.nanoTime();
        double elapsed = (double) (now - lastSample) / 1e9;
        lastSample = now;

        Table<Long, Long, Tally> before = tallies;
        tallies = HashBasedTable.create();
        Table<Long, Long, Double> rates = HashBasedTable.create();
        Map<Long, Map<String, Long>> states = new HashMap<>();
        Set<Long> heard = new HashSet<>();
        counters.forEach(
                (dpid, ofSwitch) ->
                        ofSwitch.operators.forEach(
                                (id, values) -> {
                                    Tally tally =
                                            advance(
                                                    before.get(id, dpid),
                                                    values.getOrDefault(
                                                            "rows",
                                                            values.getOrDefault("passed", 0L)),
                                                    elapsed,
                                                    requireNonNull(horizons.get(id)));
                                    tallies.put(id, dpid, tally);
                                    if (tally.seconds > 0) {
                                        rates.put(
                                                id,
                                                dpid,
                                                tally.rows < LEAST_RATE * tally.seconds
                                                        ? 0
                                                        : tally.rows / tally.seconds);
                                    }
                                    if (values.containsKey("keys")) {
                                        states.merge(
                                                id,
                                                values,
                                                (one, other) ->
                                                        one.containsKey("batch_end") ? one : other);
                                    }
                                    if (tally.lastCount > 0 && tally.seconds > 0) {
                                        heard.add(id);
                                    }
                                }));
        measureSizes(counters.values());
        sizes.keySet().retainAll(horizons.keySet());
        return new Load(rates, heard, sizes, states);
    }

    private static Tally advance(
            @Nullable Tally earlier, long count, double elapsed, double horizon) {
        Tally tally = earlier == null || count < earlier.lastCount ? new Tally() : earlier;
        if (tally.equals(earlier)) {
            double kept = Math.exp(-elapsed / horizon);
            tally.rows = tally.rows * kept + (double) (count - tally.lastCount);
            tally.seconds = tally.seconds * kept + elapsed;
        }
        tally.lastCount = count;
        return tally;
    }

    private void measureSizes(Collection<Counters> counters) {
        Map<Long, Long> bytes = new HashMap<>();
        Map<Long, Long> rows = new HashMap<>();
        for (Counters ofSwitch : counters) {
            ofSwitch.operators.forEach(
                    (id, values) -> {
                        if (values.containsKey("bytes")) {
                            bytes.merge(
                                    id,
                                    values.get("bytes")
                                            + HEADERS * values.getOrDefault("datagrams", 0L),
                                    Long::sum);
                            rows.merge(id, values.getOrDefault("passed", 0L), Long::sum);
                        }
                    });
        }
        Maps.filterValues(rows, count -> count > 0)
                .forEach(
                        (id, count) ->
                                sizes.put(
                                        id, (double) bytes.getOrDefault(id, 0L) / (double) count));
    }
}
