package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.onlab.util.Tools;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.weir.api.WeirException;

/** Runs work in the background. With a thread for each task, no task's delay holds up another. */
final class Clock implements Executor, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Clock.class);

    private final ScheduledExecutorService threads;

    Clock(String name, int size) {
        threads =
                new ScheduledThreadPoolExecutor(
                        size, Tools.groupedThreads("weir", name + "-%d"), (task, closed) -> {});
    }

    @Override
    public void execute(Runnable task) {
        threads.execute(guarded(task));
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
            } catch (WeirException e) {
                log.warn("Work in the background has to wait: {}", e.getMessage());
            } catch (RuntimeException e) {
                log.warn("Work in the background failed", e);
            }
        };
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
