package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;
import org.onosproject.cluster.NodeId;
import org.onosproject.store.service.StorageException;
import org.weir.api.Configuration;
import org.weir.api.Json;
import org.weir.api.Precondition;
import org.weir.api.WeirException;
import org.weir.api.WeirService;

/**
 * The service as every node offers it: each call goes to the leader, and waits if there is none.
 */
final class Front {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final long RETRY_MILLIS = 50;

    /** These are not sent twice, since the first may have been made. */
    private static final Set<String> CHANGES =
            Set.of(
                    "apply",
                    "remove",
                    "configure",
                    "setCapacity",
                    "setFacility",
                    "removeFacility",
                    "drain",
                    "undrain",
                    "changeRules",
                    "purge");

    private final Peers peers;
    private final Election election;

    Front(Peers peers, Election election) {
        this.peers = peers;
        this.election = election;
        peers.offer(
                Leading.class,
                proxy(
                        Leading.class,
                        (self, method, arguments) ->
                                Calls.invoke(method, election.leader(), arguments)));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    WeirService service() {
        return proxy(
                WeirService.class,
                (self, method, arguments) ->
                        method.getDeclaringClass() == Object.class
                                ? Calls.invoke(method, this, arguments)
                                : call(method, arguments));
    }

    /** Does nothing if there is no leader now. */
    void tell(Consumer<Leading> work) {
        try {
            work.accept(leading());
        } catch (Peers.Unreachable e) {
            return;
        } catch (WeirException e) {
            if (e.kind != WeirException.Kind.UNAVAILABLE) {
                throw e;
            }
        }
    }

    private Leading leading() {
        NodeId node = election.winner().orElse(peers.self());
        return node.equals(peers.self()) ? election.leader() : peers.at(node, Leading.class);
    }

    private Leading awaitLeader(long deadline) {
        while (true) {
            try {
                Leading leading = leading();
                leading.node();
                return leading;
            } catch (WeirException | Peers.Unreachable e) {
                if (System.nanoTime() - deadline > 0) {
                    throw WeirException.unavailable(requireNonNull(e.getMessage()));
                }
                Uninterruptibles.sleepUninterruptibly(RETRY_MILLIS, MILLISECONDS);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private @Nullable Object call(Method method, @Nullable Object[] arguments) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Leading leading = awaitLeader(deadline);
            try {
                return method.getName().equals("configure") && !(leading instanceof Leader)
                        ? configure(
                                leading,
                                (UnaryOperator<Configuration>)
                                        requireNonNull(requireNonNull(arguments)[0]),
                                (Precondition) requireNonNull(arguments[1]))
                        : Calls.invoke(method, leading, arguments);
            } catch (Peers.Unreachable | StorageException e) {
                if (CHANGES.contains(method.getName()) || System.nanoTime() - deadline > 0) {
                    throw WeirException.unavailable(
                            "the leader has failed: a change is either made whole or not at all");
                }
            }
        }
    }

    /** An edit cannot travel, so it is made here, and again if another change came first. */
    private static Configuration configure(
            Leading leading, UnaryOperator<Configuration> edit, Precondition expected) {
        while (true) {
            Configuration before = leading.configuration();
            expected.check("the configuration", Optional.of(Json.write(before)));
            Configuration wanted = edit.apply(before);
            try {
                return leading.replace(wanted, new Precondition(before.version(), null));
            } catch (WeirException e) {
                if (e.kind != WeirException.Kind.STALE) {
                    throw e;
                }
            }
        }
    }
}
