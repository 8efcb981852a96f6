package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Iterables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.weir.api.Sample;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.planner.Tap;

/** Samples the streams that somebody is looking at. However many look, switches are asked once. */
final class Sampler {
    private static final int ROWS_IN_A_ROUND = 20;
    private static final long ROUND_NANOS = Duration.ofMillis(500).toNanos();
    private static final long INTEREST_NANOS = Duration.ofSeconds(5).toNanos();
    private static final int MOST_KEPT = 200;

    private static final class Taken {
        final long number;
        final long dpid;
        final SampledRow row;

        Taken(long number, long dpid, SampledRow row) {
            this.number = number;
            this.dpid = dpid;
            this.row = row;
        }
    }

    private static final class Watch {
        final Queue<Taken> rows = EvictingQueue.create(MOST_KEPT);
        long lastInterest;

        /** Until then, a switch may still have rows from an earlier watch. */
        boolean hasBegun;
    }

    private final Fleet fleet;
    private final Map<Long, Watch> watches = new HashMap<>();
    private long lastRound = System.nanoTime() - ROUND_NANOS;

    /** Starts above any earlier life's numbers. */
    private long count = System.currentTimeMillis() * 1000;

    Sampler(Fleet fleet) {
        this.fleet = fleet;
    }

    synchronized List<Sample> tail(Snapshot now, String name, String stream, long after) {
        Tap tap = find(Tap.allOf(now.plan.graph, now.program(name)), stream);
        long time = System.nanoTime();
        watches.values().removeIf(each -> time - each.lastInterest > INTEREST_NANOS);
        List<Watch> own =
                tap.operators.stream()
                        .map(id -> watches.computeIfAbsent(id, unused -> new Watch()))
                        .collect(toList());
        own.forEach(each -> each.lastInterest = time);
        if (time - lastRound >= ROUND_NANOS || own.stream().anyMatch(each -> !each.hasBegun)) {
            lastRound = time;
            collect(now.switches());
        }
        return own.stream()
                .flatMap(each -> each.rows.stream())
                .filter(each -> each.number > after)
                .sorted(Comparator.comparingLong(each -> each.number))
                .map(
                        each ->
                                new Sample(
                                        each.number,
                                        History.format(Instant.ofEpochMilli(each.row.time)),
                                        SwitchNames.of(each.dpid),
                                        each.row.text(tap),
                                        each.row.fields(tap)))
                .collect(toList());
    }

    private static Tap find(Map<String, Tap> taps, String stream) {
        Tap tap = stream.isEmpty() ? Iterables.getLast(taps.values(), null) : taps.get(stream);
        if (tap == null) {
            throw new WeirException(
                    WeirException.Kind.NOT_FOUND,
                    "the pipeline has no stream '"
                            + stream
                            + "', only "
                            + Ascii.truncate(String.join(", ", taps.keySet()), 300, "..."));
        }
        return tap;
    }

    private void collect(Set<Long> switches) {
        List<Map.Entry<Long, SampledRow>> rows = new ArrayList<>();
        fleet.ask(switches, Southbound.command("sample " + ROWS_IN_A_ROUND, watches.keySet()))
                .forEach(
                        (dpid, reply) ->
                                SampledRow.allIn(reply)
                                        .forEach(row -> rows.add(Map.entry(dpid, row))));
        rows.sort(Comparator.comparingLong(each -> each.getValue().time));
        for (Map.Entry<Long, SampledRow> each : rows) {
            Watch watch = watches.get(each.getValue().operator);
            if (watch != null && watch.hasBegun) {
                watch.rows.add(new Taken(++count, each.getKey(), each.getValue()));
            }
        }
        watches.values().forEach(each -> each.hasBegun = true);
    }
}
