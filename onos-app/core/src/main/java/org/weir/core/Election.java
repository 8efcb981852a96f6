package org.weir.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongFunction;
import javax.annotation.Nullable;
import org.onosproject.cluster.Leadership;
import org.onosproject.cluster.LeadershipService;
import org.onosproject.cluster.NodeId;
import org.onosproject.store.service.StorageException;
import org.slf4j.LoggerFactory;
import org.weir.api.WeirException;

/**
 * Follows who leads, and runs the leader while that is this node. What ONOS says of it can be long
 * out of date on a node that was cut off, so the store has the last word.
 */
final class Election implements AutoCloseable {
    static final Duration PERIOD = Duration.ofMillis(200);

    private static final String TOPIC = "weir";
    private static final Duration RENEWAL = Duration.ofSeconds(5);

    private final LeadershipService service;
    private final NodeId self;

    /** Takes the election's term. */
    private final LongFunction<Leader> starter;

    private volatile @Nullable Leadership known;
    private volatile @Nullable Leader leader;
    private volatile String obstacle = "no node leads Weir yet";
    private long nextRenewal = System.nanoTime();
    private boolean isClosed;

    Election(LeadershipService service, NodeId self, LongFunction<Leader> starter) {
        this.service = service;
        this.self = self;
        this.starter = starter;
    }

    Optional<NodeId> winner() {
        return Optional.ofNullable(known).map(Leadership::leaderNodeId);
    }

    /** Refuses unless this node leads. */
    Leader leader() {
        Leader own = leader;
        if (own == null) {
            throw WeirException.unavailable(obstacle);
        }
        return own;
    }

    synchronized void check() {
        try {
            if (!isClosed) {
                follow();
            }
        } catch (WeirException | StorageException e) {
            String reason =
                    e instanceof WeirException
                            ? ((WeirException) e).reason
                            : "ONOS's storage does not answer";
            if (!reason.equals(obstacle)) {
                LoggerFactory.getLogger(Election.class).warn("Not leading: {}", reason);
            }
            obstacle = reason;
            nextRenewal = System.nanoTime();
            resign();
        }
    }

    /** A node that was cut off is no candidate any more, and gets no word of that. */
    private void follow() {
        note(service.getLeadership(TOPIC));
        if (winner().isEmpty() || System.nanoTime() - nextRenewal >= 0) {
            note(service.runForLeadership(TOPIC));
            nextRenewal = System.nanoTime() + RENEWAL.toNanos();
        }
        Leader own = leader;
        if (!winner().equals(Optional.of(self))) {
            obstacle = "the leader is changing";
            resign();
        } else if (own == null) {
            leader = starter.apply(requireNonNull(known).leader().term());
        } else {
            own.verify();
        }
    }

    private void note(@Nullable Leadership told) {
        Leadership before = known;
        if (told != null
                && told.leader() != null
                && (before == null || told.leader().term() >= before.leader().term())) {
            known = told;
        }
    }

    private void resign() {
        Optional.ofNullable(leader).ifPresent(Leader::close);
        leader = null;
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        resign();
        service.withdraw(TOPIC);
    }
}
