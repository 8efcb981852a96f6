package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.onlab.packet.Ethernet;
import org.weir.api.Json;
import org.weir.api.SwitchPort;
import org.weir.planner.Actor;
import org.weir.planner.Program;
import org.weir.planner.Verdict;
import org.weir.planner.flow.Actions;

/** Takes the rows of statements that act on flows, and keeps the verdicts that are in force. */
final class Verdicts {
    /** A pipeline shows as degraded for this long after a row that had no effect. */
    private static final Duration MEMORY = Duration.ofSeconds(10);

    private final Supplier<Map<Long, Actor>> actors;

    /** By their actor's label, and their flow. */
    private final Table<Long, String, Verdict> inForce = HashBasedTable.create();

    private final Map<Long, Map.Entry<Instant, String>> faults = new HashMap<>();
    private volatile Runnable listener = () -> {};

    Verdicts(Supplier<Map<Long, Actor>> actors) {
        this.actors = actors;
    }

    void onChange(Runnable newListener) {
        listener = newListener;
    }

    synchronized List<Verdict> current() {
        Instant now = Instant.now();
        Set<Long> labels = actors.get().keySet();
        inForce.values()
                .removeIf(each -> each.until.isBefore(now) || !labels.contains(each.actor.label));
        faults.entrySet()
                .removeIf(
                        each ->
                                each.getValue().getKey().isBefore(now)
                                        || !labels.contains(each.getKey()));
        return List.copyOf(inForce.values());
    }

    synchronized Optional<String> fault(Program program) {
        return program.actors.stream()
                .map(each -> faults.get(each.label))
                .filter(Objects::nonNull)
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Only an operator's rows come from the port CONTROLLER, so no host can forge one. */
    void hear(SwitchPort port, Ethernet frame) {
        Actor actor =
                port.number == Actions.CONTROLLER
                        ? actors.get().get(frame.getDestinationMAC().toLong())
                        : null;
        if (actor != null
                && Datagram.in(frame).map(Datagram::lines).orElse(List.of()).stream()
                                .filter(line -> take(actor, Json.readObject(line)))
                                .count()
                        > 0) {
            listener.run();
        }
    }

    /** A verdict is extended only in the second half of its time, which spares the switches. */
    private synchronized boolean take(Actor actor, JsonNode row) {
        Instant now = Instant.now();
        Verdict verdict = Verdict.on(row, actor, now).orElse(null);
        Map<String, Verdict> own = inForce.row(actor.label);
        if (verdict == null
                || (!own.containsKey(verdict.flow) && own.size() >= actor.act.mostRules)) {
            String fault =
                    verdict == null
                            ? " has given a row that names no flow"
                            : " names more flows than its limit of "
                                    + actor.act.mostRules
                                    + " rules";
            faults.put(actor.label, Map.entry(now.plus(MEMORY), actor.statement + fault));
            return false;
        }
        Verdict earlier = own.get(verdict.flow);
        if (earlier != null && earlier.until.isAfter(now.plus(actor.act.duration.dividedBy(2)))) {
            return false;
        }
        own.put(verdict.flow, verdict);
        return true;
    }
}
