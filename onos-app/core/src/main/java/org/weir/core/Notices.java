package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.annotation.Nullable;
import org.slf4j.LoggerFactory;
import org.weir.api.Json;
import org.weir.api.Move;
import org.weir.api.Notice;
import org.weir.api.PipelineStatus;
import org.weir.api.State;

/** The latest notices, for whoever comes to ask or waits for more. */
final class Notices {
    private static final int LENGTH = 1000;

    private final Queue<Notice> latest = EvictingQueue.create(LENGTH);
    private long count;
    private final Map<String, State> states = new HashMap<>();

    synchronized void add(
            Notice.Kind kind, List<String> pipelines, String detail, @Nullable Move move) {
        Notice notice =
                new Notice(++count, History.format(Instant.now()), kind, pipelines, detail, move);
        LoggerFactory.getLogger(Notices.class).info("{}", Json.write(notice));
        latest.add(notice);
        notifyAll();
    }

    void add(Move move) {
        add(
                Notice.Kind.MOVED,
                move.pipelines,
                String.format(
                        "%s, from %s to %s, %s: %s",
                        move.stage, move.from, move.to, move.outcome, move.reason),
                move);
    }

    /** Gives notice of each pipeline whose state differs from that at the last call. */
    synchronized void compare(List<PipelineStatus> pipelines) {
        for (PipelineStatus now : pipelines) {
            if (now.state != states.getOrDefault(now.name, State.RUNNING)) {
                add(
                        now.state == State.RUNNING
                                ? Notice.Kind.RECOVERED
                                : now.state == State.FAILED
                                        ? Notice.Kind.FAILED
                                        : Notice.Kind.DEGRADED,
                        List.of(now.name),
                        now.state + (now.detail.isEmpty() ? "" : ": " + now.detail),
                        null);
            }
        }
        states.clear();
        pipelines.forEach(each -> states.put(each.name, each.state));
    }

    /** A later pipeline of the same name has nothing to recover from. */
    synchronized void forget(Set<String> pipelines) {
        states.keySet().removeAll(pipelines);
    }

    /** A number that has not been given out is from before a restart, and counts as 0. */
    synchronized List<Notice> after(long number, Duration patience) {
        long seen = number > count ? 0 : number;
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            for (long left = patience.toNanos();
                    count <= seen && left > 0;
                    left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return latest.stream().filter(each -> each.number > seen).collect(toList());
    }
}
