package org.weir.core;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Starts rounds: when one is due, when the network has changed, and for audits. */
final class Maintenance {
    private final AtomicBoolean networkChanged = new AtomicBoolean(true);
    private final Reconciler reconciler;
    private final Clock clock;

    Maintenance(Reconciler reconciler, Clock clock) {
        this.reconciler = reconciler;
        this.clock = clock;
        clock.every(Duration.ofMillis(200), this::check);
        clock.every(Duration.ofSeconds(10), () -> reconciler.maintain(false, true));
    }

    /** Changes that come during a round make only one more. */
    void noteNetworkChange() {
        if (!networkChanged.getAndSet(true)) {
            clock.execute(this::check);
        }
    }

    private void check() {
        reconciler.exclusively(() -> reconciler.maintain(networkChanged.getAndSet(false), false));
    }
}
