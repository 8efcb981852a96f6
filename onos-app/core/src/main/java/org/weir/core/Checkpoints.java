package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.weir.planner.Operator;
import org.weir.planner.Plan;
import org.weir.planner.Stage;

/** Copies of operators' state, in ONOS's storage, for when their switch fails. */
final class Checkpoints {
    private static final int MOST_MEGABYTES = 16;

    /** Pieces from a switch, for each entry of the store. */
    private static final int PIECES_IN_A_PART = 12;

    /** An operator's id leads to its latest checkpoint's time, and with that to the parts. */
    private final Map<String, byte[]> map;

    private final Southbound southbound;
    private final Map<Long, Instant> lastTries = new HashMap<>();
    private final Map<Long, String> faults = new ConcurrentHashMap<>();

    /** Null until the store has first been cleared of what is unused. */
    private @Nullable Set<Long> kept;

    Checkpoints(Map<String, byte[]> map, Southbound southbound) {
        this.map = map;
        this.southbound = southbound;
    }

    /** Returns why a stage's latest checkpoint could not be taken, if it could not. */
    Optional<String> fault(Stage stage) {
        return stage.checkpoints().keySet().stream()
                .map(faults::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(fault -> stage.name + " has no fresh checkpoint: " + fault);
    }

    void takeThoseDue(Plan plan) {
        forgetUnused(plan);
        for (Stage stage : plan.graph.stages) {
            Optional<Long> at =
                    plan.layout.switchOf(stage).filter(plan.situation.connected::contains);
            stage.checkpoints()
                    .forEach(
                            (id, period) -> {
                                Instant now = Instant.now();
                                if (at.isPresent()
                                        && plan.layout.transit.isEmpty()
                                        && !lastTries
                                                .getOrDefault(id, Instant.EPOCH)
                                                .plusMillis(period)
                                                .isAfter(now)) {
                                    lastTries.put(id, now);
                                    take(at.get(), id, now);
                                }
                            });
        }
    }

    void forgetUnused(Plan plan) {
        Set<Long> wanted = new HashSet<>();
        plan.graph.stages.forEach(stage -> wanted.addAll(stage.checkpoints().keySet()));
        if (!wanted.equals(kept)) {
            kept = wanted;
            lastTries.keySet().retainAll(wanted);
            faults.keySet().retainAll(wanted);
            remove(key -> !wanted.contains(Counters.id(Splitter.on('/').splitToList(key).get(0))));
        }
    }

    private void remove(Predicate<String> test) {
        List.copyOf(map.keySet()).stream().filter(test).forEach(map::remove);
    }

    /** The earlier checkpoint stays until the new one is whole. */
    private void take(long dpid, long id, Instant time) {
        String head = Operator.format(id);
        try {
            List<String> pieces = new ArrayList<>();
            long size = 0;
            for (Iterator<String> all = Transfer.snapshot(southbound, dpid, id); all.hasNext(); ) {
                pieces.add(all.next());
                size += Iterables.getLast(pieces).length();
                if (size > MOST_MEGABYTES << 20) {
                    faults.put(id, "its state is larger than " + MOST_MEGABYTES + " MB");
                    return;
                }
            }
            String prefix = head + "/" + time + "/";
            List<List<String>> parts = Lists.partition(pieces, PIECES_IN_A_PART);
            for (int i = 0; i < parts.size(); i++) {
                map.put(
                        prefix + i,
                        StoredFormat.write(Map.of("state", String.join("", parts.get(i)))));
            }
            map.put(
                    head,
                    StoredFormat.write(Map.of("time", time.toString(), "parts", parts.size())));
            remove(key -> key.startsWith(head + "/") && !key.startsWith(prefix));
            faults.remove(id);
        } catch (SwitchException e) {
            faults.put(id, requireNonNull(e.getMessage()));
        }
    }

    boolean hasAny(Stage stage) {
        return stage.checkpoints().keySet().stream()
                .anyMatch(id -> map.containsKey(Operator.format(id)));
    }

    /** Loads what there is into a stage that waits for it, and says what it goes on from. */
    String restore(Stage stage, long dpid) {
        List<String> outcomes = new ArrayList<>();
        for (long id : stage.machines()) {
            outcomes.add(stage.checkpoints().containsKey(id) ? restore(id, dpid) : "empty");
        }
        return outcomes.isEmpty()
                ? ""
                : ", and it resumed " + outcomes.stream().distinct().collect(joining(", or "));
    }

    String restore(long id, long dpid) {
        byte[] entry = map.get(Operator.format(id));
        if (entry == null) {
            return "empty";
        }
        JsonNode head = StoredFormat.read(entry);
        String time = head.path("time").asText();
        try {
            Transfer.load(
                    southbound,
                    dpid,
                    id,
                    IntStream.range(0, head.path("parts").asInt())
                            .mapToObj(
                                    part ->
                                            StoredFormat.read(
                                                            requireNonNull(
                                                                    map.get(
                                                                            Operator.format(id)
                                                                                    + "/"
                                                                                    + time
                                                                                    + "/"
                                                                                    + part)))
                                                    .path("state")
                                                    .asText())
                            .iterator());
            return "from its checkpoint of " + History.format(Instant.parse(time));
        } catch (SwitchException e) {
            return "empty, since " + e.getMessage();
        }
    }
}
