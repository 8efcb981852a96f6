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
import java.util.function.UnaryOperator;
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

    private static final long PING_MILLIS = 1000;
    private static final Duration PING_PATIENCE = Duration.ofSeconds(5);
    private static final MessageSubject PING = new MessageSubject("weir-ping");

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
        subscribe(PING, UnaryOperator.identity());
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

    private void subscribe(MessageSubject subject, UnaryOperator<byte[]> handler) {
        messages.<byte[], byte[]>addSubscriber(
                subject, Function.identity(), handler, Function.identity(), threads);
    }

    private CompletableFuture<byte[]> send(
            NodeId node, MessageSubject subject, byte[] request, Duration patience) {
        return messages.sendAndReceive(
                request, subject, Function.identity(), Function.identity(), node, patience);
    }

    <T> void offer(Class<T> type, T target) {
        offered.put(type, target);
        subscribe(subject(type), request -> Calls.answer(type, target, request));
    }

    <T> T at(NodeId node, Class<T> type) {
        return node.equals(self())
                ? type.cast(requireNonNull(offered.get(type)))
                : Calls.stub(
                        type, request -> await(node, send(node, subject(type), request, PATIENCE)));
    }

    /** A node that is paused or cut off sends no error, and ONOS can go on calling it active. */
    private byte[] await(NodeId node, CompletableFuture<byte[]> reply) {
        try {
            while (true) {
                try {
                    return reply.get(PING_MILLIS, MILLISECONDS);
                } catch (TimeoutException slow) {
                    CompletableFuture.anyOf(reply, send(node, PING, new byte[1], PING_PATIENCE))
                            .get(PING_PATIENCE.toMillis(), MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unreachable(node, e);
        } catch (ExecutionException | TimeoutException e) {
            throw new Unreachable(node, e);
        }
    }

    <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    @Override
    public void close() {
        offered.keySet().forEach(type -> messages.removeSubscriber(subject(type)));
        messages.removeSubscriber(PING);
        threads.shutdownNow();
    }
}
