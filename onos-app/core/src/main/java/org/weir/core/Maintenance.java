package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the reconciler in the background: at once after a change of the network, and on a clock. */
final class Maintenance implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Maintenance.class);
    private static final long CHECK_MILLIS = 200;
    private static final long PROBE_MILLIS = 1000;
    private static final long AUDIT_MILLIS = 10_000;

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(
                    org.onlab.util.Tools.groupedThreads("weir", "maintenance"));
    private final AtomicBoolean networkChanged = new AtomicBoolean();
    private final Reconciler reconciler;

    Maintenance(Reconciler reconciler) {
        this.reconciler = reconciler;
        every(CHECK_MILLIS, this::check);
        every(PROBE_MILLIS, reconciler::seekMissingHosts);
        every(PROBE_MILLIS, reconciler::checkLimits);
        every(AUDIT_MILLIS, () -> reconciler.maintain(false, true));
    }

    void noteNetworkChange() {
        if (!networkChanged.getAndSet(true)) {
            thread.execute(guarded(this::check));
        }
    }

    private void check() {
        reconciler.maintain(networkChanged.getAndSet(false), false);
    }

    private void every(long millis, Runnable task) {
        var unused = thread.scheduleWithFixedDelay(guarded(task), millis, millis, MILLISECONDS);
    }

    /** An exception would end a task's schedule. */
    private static Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                log.warn("Could not bring the switches up to date", e);
            }
        };
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
