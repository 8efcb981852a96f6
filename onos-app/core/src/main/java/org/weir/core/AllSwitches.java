package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.onosproject.cluster.NodeId;

/** One leader's way to every switch, through whichever node is its master. */
final class AllSwitches extends Southbound implements AutoCloseable {
    static final Duration PERIOD = Duration.ofMillis(100);

    /** After this, the switches of a node that has not answered count as not connected. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private final Peers peers;
    private final long term;
    private final Map<NodeId, Map<Long, Long>> reports = new ConcurrentHashMap<>();
    private final Map<NodeId, CompletableFuture<?>> polls = new HashMap<>();
    private final Map<NodeId, Long> pollStarts = new HashMap<>();
    private volatile boolean isClosed;

    AllSwitches(Peers peers, long term) {
        this.peers = peers;
        this.term = term;
    }

    /** Asks the other nodes for their switches, which also tells them of this term. */
    synchronized void poll() {
        reports.keySet().retainAll(peers.others());
        for (NodeId node : peers.others()) {
            if (!polls.containsKey(node) || polls.get(node).isDone()) {
                pollStarts.put(node, System.nanoTime());
                polls.put(
                        node,
                        peers.inBackground(
                                        () ->
                                                reports.put(
                                                        node,
                                                        peers.at(node, Master.class)
                                                                .connections(term)))
                                .exceptionally(failure -> reports.remove(node)));
            } else if (System.nanoTime() - requireNonNull(pollStarts.get(node))
                    > SILENCE.toNanos()) {
                reports.remove(node);
            }
        }
    }

    synchronized void pollAndWait() {
        poll();
        CompletableFuture.allOf(polls.values().toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, SILENCE.toMillis(), MILLISECONDS)
                .join();
    }

    private Master own() {
        if (isClosed) {
            throw Ledger.deposed();
        }
        return peers.at(peers.self(), Master.class);
    }

    @Override
    Map<Long, Long> connections() {
        Map<Long, Long> all = new HashMap<>(own().connections(term));
        reports.values().forEach(report -> report.forEach(all::putIfAbsent));
        return all;
    }

    private <T> T atMaster(long dpid, Function<Master, T> work) {
        NodeId node =
                reports.isEmpty() || own().connections(term).containsKey(dpid)
                        ? null
                        : Iterables.getFirst(
                                Maps.filterValues(reports, report -> report.containsKey(dpid))
                                        .keySet(),
                                null);
        try {
            return work.apply(node == null ? own() : peers.at(node, Master.class));
        } catch (Peers.Unreachable e) {
            throw new SwitchException(dpid, false, "has lost its master");
        }
    }

    @Override
    String ask(long dpid, String command) {
        return atMaster(dpid, master -> master.ask(term, dpid, command));
    }

    @Override
    void modify(long dpid, RawMessage.Kind kind, List<byte[]> bodies) {
        atMaster(
                dpid,
                master -> {
                    master.modify(term, dpid, kind, bodies);
                    return true;
                });
    }

    @Override
    void emit(long dpid, byte[] packetOut) {
        atMaster(
                dpid,
                master -> {
                    master.emit(term, dpid, packetOut);
                    return true;
                });
    }

    @Override
    public void close() {
        isClosed = true;
    }
}
