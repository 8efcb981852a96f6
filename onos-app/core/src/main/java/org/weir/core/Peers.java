package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.onlab.util.Tools;
import org.onosproject.cluster.ClusterService;
import org.onosproject.cluster.ControllerNode;
import org.onosproject.cluster.NodeId;
import org.onosproject.store.cluster.messaging.ClusterCommunicationService;
import org.onosproject.store.cluster.messaging.MessageSubject;

/** The nodes of ONOS's cluster, and what Weir offers on each. */
final class Peers implements AutoCloseable {
    /** Longer than any move. */
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private static final long GLANCE_MILLIS = 200;

    /** The call may or may not have been made. */
    static final class Unreachable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unreachable(NodeId node, Throwable cause) {
            super("the node " + node + " does not answer", cause);
        }
    }

    private final ClusterService cluster;
    private final ClusterCommunicationService messages;
    private final Map<Class<?>, Object> offered = new ConcurrentHashMap<>();
    private final ExecutorService threads =
            Executors.newCachedThreadPool(Tools.groupedThreads("weir", "peers-%d"));

    Peers(ClusterService cluster, ClusterCommunicationService messages) {
        this.cluster = cluster;
        this.messages = messages;
    }

    NodeId self() {
        return cluster.getLocalNode().id();
    }

    Set<NodeId> others() {
        return cluster.getNodes().stream()
                .map(ControllerNode::id)
                .filter(node -> !node.equals(self()))
                .collect(toSet());
    }

    private static MessageSubject subject(Class<?> type) {
        return new MessageSubject("weir-" + type.getSimpleName());
    }

    <T> void offer(Class<T> type, T target) {
        offered.put(type, target);
        messages.<byte[], byte[]>addSubscriber(
                subject(type),
                Function.identity(),
                request -> Calls.answer(type, target, request),
                Function.identity(),
                threads);
    }

    <T> T at(NodeId node, Class<T> type) {
        return node.equals(self())
                ? type.cast(requireNonNull(offered.get(type)))
                : Calls.stub(
                        type,
                        request ->
                                await(
                                        node,
                                        messages.sendAndReceive(
                                                request,
                                                subject(type),
                                                Function.identity(),
                                                Function.identity(),
                                                node,
                                                PATIENCE)));
    }

    /** A node that is cut off sends no error, so this also watches whether ONOS has given it up. */
    private byte[] await(NodeId node, CompletableFuture<byte[]> reply) {
        while (true) {
            try {
                return reply.get(GLANCE_MILLIS, MILLISECONDS);
            } catch (TimeoutException e) {
                ControllerNode.State state = cluster.getState(node);
                if (state == null || !state.isActive()) {
                    throw new Unreachable(node, e);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Unreachable(node, e);
            } catch (ExecutionException e) {
                throw new Unreachable(node, e);
            }
        }
    }

    <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    @Override
    public void close() {
        offered.keySet().forEach(type -> messages.removeSubscriber(subject(type)));
        threads.shutdownNow();
    }
}
