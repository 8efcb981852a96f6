package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;
import org.slf4j.LoggerFactory;
import org.weir.planner.Deployment;
import org.weir.planner.Failover;
import org.weir.planner.Operator;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Group;

/**
 * Brings one connection's switch to a deployment: reads what is there, sends the difference, and
 * confirms. Deploying, reconnecting and restarting are all this one path.
 */
final class SwitchAgent {
    private static final Duration SYNC_PATIENCE = Duration.ofSeconds(10);

    final long dpid;

    private final Southbound southbound;
    private final Map<Long, String> operators = new HashMap<>();
    private final Set<Long> cookies = new HashSet<>();

    /** A switch tells only the ids, so a group from an earlier connection is empty here. */
    private final Map<Integer, Optional<Failover>> groups = new HashMap<>();

    /** Whether the collections above are what the switch holds. */
    private boolean known;

    private boolean cachesAreStale;
    private boolean patched;
    private @Nullable Deployment lastWanted;
    private volatile @Nullable SwitchException failure;

    SwitchAgent(long dpid, Southbound southbound) {
        this.dpid = dpid;
        this.southbound = southbound;
    }

    boolean isPatched() {
        return patched;
    }

    boolean isStock() {
        return known && !patched;
    }

    Optional<SwitchException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Makes the next round read the switch again, since others can change it too. */
    void distrust() {
        known &= !patched;
    }

    /** Runs a step unless an earlier one of the round has failed. */
    private void attempt(Runnable step) {
        try {
            if (failure == null) {
                step.run();
            }
        } catch (SwitchException e) {
            failure = e;
            known = false;
        }
    }

    /** Starts a round. This is also the probe: a stock switch answers it with a harmless error. */
    void read() {
        failure = null;
        if (known) {
            return;
        }
        attempt(() -> remember(southbound.ask(dpid, "dump")));
        if (failure().filter(each -> each.refused).isPresent() && !patched) {
            LoggerFactory.getLogger(SwitchAgent.class)
                    .info("Runs no operators: {}", failure().orElseThrow().getMessage());
            failure = null;
            known = true;
        }
    }

    private void remember(String dump) {
        operators.clear();
        cookies.clear();
        lastWanted = null;
        Map<Integer, Optional<Failover>> sent = Map.copyOf(groups);
        groups.clear();
        for (String line : Splitter.on('\n').omitEmptyStrings().split(dump)) {
            List<String> words = Splitter.on(' ').limit(3).splitToList(line);
            if (words.get(0).equals("operator")) {
                operators.put(Counters.id(words.get(1)), words.get(2));
            } else if (words.get(0).equals("flow")) {
                cookies.add(Counters.id(words.get(1)));
            } else if (words.get(0).equals("group")) {
                int id = (int) Counters.id(words.get(1));
                groups.put(id, sent.getOrDefault(id, Optional.empty()));
            }
        }
        known = patched = true;
    }

    boolean lacks(long operator) {
        return known && !operators.containsKey(operator);
    }

    /** Returns false if the switch has had this very deployment. */
    boolean begin(Deployment wanted) {
        boolean isNew = !wanted.equals(lastWanted);
        lastWanted = wanted;
        return isNew;
    }

    void carry(Deployment wanted, Carriers carriers, int priority) {
        boolean isFirst = lastWanted == null;
        if (begin(wanted)) {
            attempt(() -> carriers.deploy(dpid, wanted, priority, isFirst));
            attempt(
                    () ->
                            southbound.modify(
                                    dpid, RawMessage.Kind.FLOW_MOD, List.of())); // For its barrier.
            lastWanted = failure == null ? wanted : null;
        }
    }

    boolean gainsReceiver(Deployment wanted) {
        return wanted.operators.entrySet().stream()
                .anyMatch(
                        each ->
                                each.getValue().startsWith("(receive")
                                        && !operators.containsKey(each.getKey()));
    }

    private void modifyGroups(List<byte[]> groupMods) {
        modify(RawMessage.Kind.GROUP_MOD, groupMods);
        if (failure != null) {
            groups.clear();
        }
    }

    void addFlows(Deployment wanted) {
        List<byte[]> groupMods = new ArrayList<>();
        wanted.failovers.forEach(
                (id, failover) -> {
                    if (!Optional.of(failover).equals(groups.put(id, Optional.of(failover)))) {
                        groupMods.add(failover.addition());
                    }
                });
        modifyGroups(groupMods);

        List<Long> missing = List.copyOf(Sets.difference(wanted.cookies(), cookies));

        // Table 0 comes last, so that no packet is led to a table that is not ready.
        modify(
                RawMessage.Kind.FLOW_MOD,
                missing.stream()
                        .map(wanted::flow)
                        .sorted(Comparator.comparingInt(flow -> -flow.table))
                        .map(Flow::addition)
                        .collect(toList()));
        cookies.addAll(missing);
    }

    void deleteFlows(Deployment wanted) {
        List<Long> stale = List.copyOf(Sets.difference(cookies, wanted.cookies()));
        modify(RawMessage.Kind.FLOW_MOD, Lists.transform(stale, Flow::deletion));
        stale.forEach(cookies::remove);

        List<Integer> unused =
                List.copyOf(Sets.difference(groups.keySet(), wanted.failovers.keySet()));
        modifyGroups(Lists.transform(unused, Group::deletion));
        unused.forEach(groups::remove);
    }

    private void modify(RawMessage.Kind kind, List<byte[]> mods) {
        if (!mods.isEmpty()) {
            cachesAreStale = true;
            attempt(() -> southbound.modify(dpid, kind, mods));
        }
    }

    /** The switch makes all of these changes at once, between two packets, or none of them. */
    void changeOperators(Deployment wanted) {
        StringBuilder changes = new StringBuilder();
        for (Iterator<Long> ids = operators.keySet().iterator(); ids.hasNext(); ) {
            long id = ids.next();
            if (!wanted.operators.containsKey(id)) {
                changes.append("\ndelete ").append(Operator.format(id));
                ids.remove();
            }
        }
        wanted.operators.forEach(
                (id, definition) -> {
                    if (!definition.equals(operators.put(id, definition))) {
                        changes.append("\nadd ")
                                .append(Operator.format(id))
                                .append(' ')
                                .append(definition);
                        cachesAreStale |=
                                definition.startsWith("(source") || definition.startsWith("(inbox");
                    }
                });
        if (changes.length() > 0) {
            attempt(() -> southbound.ask(dpid, "change" + changes));
        }
    }

    /** Waits until the datapath's cached flows follow the changes, which a barrier does not. */
    void confirm() {
        if (cachesAreStale) {
            attempt(this::awaitRevalidation);
        }
    }

    private void awaitRevalidation() {
        long deadline = System.nanoTime() + SYNC_PATIENCE.toNanos();
        String reply = southbound.ask(dpid, "sync");
        while (reply.startsWith("wait")) {
            if (System.nanoTime() - deadline > 0) {
                throw new SwitchException(dpid, false, "is still updating its cached flows");
            }
            Southbound.pause();
            reply = southbound.ask(dpid, reply.replace("wait", "sync"));
        }
        cachesAreStale = false;
    }
}
