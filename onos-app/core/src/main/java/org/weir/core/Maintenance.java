package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.onlab.util.Tools;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work in the background, on a clock. No task's delay holds up another. */
final class Maintenance implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Maintenance.class);
    private static final int THREADS = 7;

    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(
                    THREADS, Tools.groupedThreads("weir", "maintenance-%d"));
    private final AtomicBoolean networkChanged = new AtomicBoolean();
    private final Reconciler reconciler;

    Maintenance(Reconciler reconciler) {
        this.reconciler = reconciler;
        every(Duration.ofMillis(200), this::check);
        every(Duration.ofSeconds(10), () -> reconciler.maintain(false, true));
    }

    /** Changes that come during a round make only one more. */
    void noteNetworkChange() {
        if (!networkChanged.getAndSet(true)) {
            threads.execute(guarded(this::check));
        }
    }

    private void check() {
        reconciler.exclusively(() -> reconciler.maintain(networkChanged.getAndSet(false), false));
    }

    void every(Duration period, Runnable task) {
        var unused =
                threads.scheduleWithFixedDelay(
                        guarded(task), period.toMillis(), period.toMillis(), MILLISECONDS);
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
        threads.shutdownNow();
    }
}
