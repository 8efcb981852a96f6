package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.onosproject.openflow.controller.Dpid;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.openflow.controller.OpenFlowSwitch;
import org.projectfloodlight.openflow.protocol.OFVersion;
import org.slf4j.LoggerFactory;
import org.weir.planner.Deployment;

/** The switches that this node is the master of, worked on side by side. */
final class Fleet implements AutoCloseable {
    private final OpenFlowController controller;
    private final Southbound southbound;
    private final ExecutorService workers =
            Executors.newCachedThreadPool(org.onlab.util.Tools.groupedThreads("weir", "switch-%d"));

    /** By connection: a switch that reconnects may have restarted, and gets a new agent. */
    private final Map<OpenFlowSwitch, SwitchAgent> agents = new HashMap<>();

    Fleet(OpenFlowController controller, Southbound southbound) {
        this.controller = controller;
        this.southbound = southbound;
    }

    private Set<OpenFlowSwitch> connections() {
        Set<OpenFlowSwitch> connections = new HashSet<>();
        for (OpenFlowSwitch connection : controller.getMasterSwitches()) {
            if (connection.isConnected()
                    && connection.factory().getVersion().compareTo(OFVersion.OF_13) >= 0) {
                connections.add(connection);
            }
        }
        return connections;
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
        Set<OpenFlowSwitch> connections = connections();
        agents.keySet().retainAll(connections);
        connections.forEach(
                each ->
                        agents.computeIfAbsent(
                                each, unused -> new SwitchAgent(each.getId(), southbound)));
        forAll(agents.values(), SwitchAgent::read);
        return patched().stream().map(agent -> agent.dpid).collect(toSet());
    }

    boolean isConnected(long dpid) {
        return controller.getMasterSwitch(new Dpid(dpid)) != null;
    }

    boolean isStock(long dpid) {
        return agents.values().stream().anyMatch(agent -> agent.dpid == dpid && agent.isStock());
    }

    private List<SwitchAgent> patched() {
        return agents.values().stream().filter(SwitchAgent::isPatched).collect(toList());
    }

    /** Every switch has the new paths before any operator sends a result along one. */
    void deploy(Map<Long, Deployment> plan) {
        List<BiConsumer<SwitchAgent, Deployment>> phases =
                List.of(
                        SwitchAgent::addFlows,
                        SwitchAgent::changeOperators,
                        SwitchAgent::deleteFlows,
                        (agent, unused) -> agent.confirm());
        for (BiConsumer<SwitchAgent, Deployment> phase : phases) {
            forAll(patched(), agent -> phase.accept(agent, requireNonNull(plan.get(agent.dpid))));
        }
    }

    List<SwitchException> failures() {
        return agents.values().stream()
                .flatMap(agent -> agent.failure().stream())
                .collect(toList());
    }

    /** A switch that does not answer is left out. */
    Map<Long, Counters> counters(Collection<Long> switches, String command) {
        Map<Long, Counters> counters = new java.util.concurrent.ConcurrentSkipListMap<>();
        forAll(
                switches,
                dpid -> {
                    try {
                        counters.put(dpid, new Counters(southbound.ask(dpid, command)));
                    } catch (SwitchException e) {
                        LoggerFactory.getLogger(Fleet.class).warn("{}", e.getMessage());
                    }
                });
        return counters;
    }

    private <T> void forAll(Collection<T> items, Consumer<T> action) {
        CompletableFuture.allOf(
                        items.stream()
                                .map(
                                        item ->
                                                CompletableFuture.runAsync(
                                                        () -> action.accept(item), workers))
                                .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }
}
