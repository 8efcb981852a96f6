package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.onlab.util.Tools;
import org.slf4j.LoggerFactory;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.planner.Deployment;
import org.weir.planner.Network;
import org.weir.planner.Plan;

/** The connected switches, worked on side by side. */
final class Fleet implements AutoCloseable {

    private final Southbound southbound;
    private final Carriers carriers;
    private final ExecutorService workers =
            Executors.newCachedThreadPool(Tools.groupedThreads("weir", "switch-%d"));

    /** By connection: a switch that reconnects may have restarted, and gets a new agent. */
    private final Map<Map.Entry<Long, Long>, SwitchAgent> agents = new HashMap<>();

    Fleet(Southbound southbound, Carriers carriers) {
        this.carriers = carriers;

        this.southbound = southbound;
    }

    private Set<Map.Entry<Long, Long>> connections() {
        return Map.copyOf(southbound.connections()).entrySet();
    }

    /** Whether a round is due, even if the plan is the same. */
    boolean needsAttention() {
        return !connections().equals(agents.keySet())
                || failures().stream().anyMatch(each -> !each.refused);
    }

    void distrust() {
        agents.values().forEach(SwitchAgent::distrust);
    }

    /** Starts a round, and returns the switches that can run operators. */
    Set<Long> read() {
        Set<Map.Entry<Long, Long>> connections = connections();
        agents.keySet().retainAll(connections);
        connections.forEach(
                each ->
                        agents.computeIfAbsent(
                                each, unused -> new SwitchAgent(each.getKey(), southbound)));
        forAll(agents.values(), SwitchAgent::read);
        return patched().stream().map(agent -> agent.dpid).collect(toSet());
    }

    /** Starts a round. */
    void requirePatched(long dpid) {
        if (!read().contains(dpid)) {
            throw isConnected(dpid)
                    ? WeirException.conflict(
                            SwitchNames.of(dpid)
                                    + " is no patched switch with a userspace datapath")
                    : new WeirException(
                            WeirException.Kind.NOT_FOUND,
                            "no switch " + SwitchNames.of(dpid) + " is connected");
        }
    }

    boolean isConnected(long dpid) {
        return connected().contains(dpid);
    }

    /** Any thread may call this. */
    Set<Long> connected() {
        return southbound.connections().keySet();
    }

    Set<Long> carriers() {
        return agents.values().stream()
                .filter(SwitchAgent::isStock)
                .map(agent -> agent.dpid)
                .collect(toSet());
    }

    /** Whether a switch is known not to have an operator. */
    boolean lacks(long dpid, long operator) {
        return patched().stream().anyMatch(agent -> agent.dpid == dpid && agent.lacks(operator));
    }

    private List<SwitchAgent> patched() {
        return agents.values().stream().filter(SwitchAgent::isPatched).collect(toList());
    }

    /** Rows are sent only once their way is there, and the operator that receives them. */
    void deploy(Plan plan) {
        Network network = plan.situation.network;
        Map<SwitchAgent, Deployment> work = new HashMap<>();
        for (SwitchAgent agent : patched()) {
            if (network.switches.contains(agent.dpid) && agent.begin(plan.deployment(agent.dpid))) {
                work.put(agent, plan.deployment(agent.dpid));
            }
        }
        forAll(
                agents.values().stream()
                        .filter(agent -> agent.isStock() && network.carriers.contains(agent.dpid))
                        .collect(toList()),
                agent ->
                        agent.carry(
                                plan.deployment(agent.dpid),
                                carriers,
                                plan.situation.settings.priority));
        forEach(work, SwitchAgent::addFlows);
        Map<SwitchAgent, Deployment> receiving =
                Map.copyOf(
                        Maps.filterEntries(
                                work, each -> each.getKey().gainsReceiver(each.getValue())));
        forEach(receiving, SwitchAgent::changeOperators);
        if (receiving.size() < work.size()) {
            forAll(receiving.keySet(), SwitchAgent::confirm);
        }
        forEach(
                Maps.filterKeys(work, agent -> !receiving.containsKey(agent)),
                SwitchAgent::changeOperators);
        forEach(work, SwitchAgent::deleteFlows);
        forAll(work.keySet(), SwitchAgent::confirm);
    }

    private void forEach(
            Map<SwitchAgent, Deployment> work, BiConsumer<SwitchAgent, Deployment> phase) {
        forAll(work.entrySet(), each -> phase.accept(each.getKey(), each.getValue()));
    }

    /** Returns the patched switches that have taken all of this round so far. */
    Set<Long> reached() {
        return patched().stream()
                .filter(agent -> agent.failure().isEmpty())
                .map(agent -> agent.dpid)
                .collect(toSet());
    }

    List<SwitchException> failures() {
        return agents.values().stream()
                .flatMap(agent -> agent.failure().stream())
                .collect(toList());
    }

    /** A switch that does not answer is left out. */
    Map<Long, String> ask(Collection<Long> switches, String command) {
        Map<Long, String> replies = new ConcurrentSkipListMap<>();
        forAll(
                switches,
                dpid -> {
                    try {
                        replies.put(dpid, southbound.ask(dpid, command));
                    } catch (SwitchException e) {
                        LoggerFactory.getLogger(Fleet.class).warn("{}", e.getMessage());
                    }
                });
        return replies;
    }

    Map<Long, Counters> counters(Collection<Long> switches, String command) {
        return new TreeMap<>(Maps.transformValues(ask(switches, command), Counters::new));
    }

    private <T> void forAll(Collection<T> items, Consumer<T> action) {
        try {
            CompletableFuture.allOf(
                            items.stream()
                                    .map(
                                            item ->
                                                    CompletableFuture.runAsync(
                                                            () -> action.accept(item), workers))
                                    .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), WeirException.class);
            throw e;
        } catch (RejectedExecutionException e) {
            throw Ledger.deposed();
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
