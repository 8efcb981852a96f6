package org.weir.language.plan;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Which events are kept. */
public final class Window {
    public enum Kind {
        /** The first for each key. */
        FIRST,
        LENGTH,
        TIME,
        EXT_TIMED,
        LENGTH_BATCH,
        TIME_BATCH,
        EXT_TIMED_BATCH;

        /** Whether each event enters at once, so that only aggregates notice the window. */
        public boolean slides() {
            return this == LENGTH || this == TIME || this == EXT_TIMED;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public final Kind kind;

    /** Events, or milliseconds. */
    public final long size;

    /** Each value of these columns has a window of its own. */
    public final List<Integer> keys;

    public final Optional<Integer> timestamp;

    /** Batches end at whole periods from this time, or else from the first event's. */
    public final Optional<Long> origin;

    public Window(
            Kind kind,
            long size,
            List<Integer> keys,
            Optional<Integer> timestamp,
            Optional<Long> origin) {
        this.kind = kind;
        this.size = size;
        this.keys = List.copyOf(keys);
        this.timestamp = timestamp;
        this.origin = origin;
    }
}
