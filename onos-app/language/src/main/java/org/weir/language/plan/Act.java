package org.weir.language.plan;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What the switches are to do to the flows that a statement's rows name. */
public final class Act {
    public enum Kind {
        LIMIT,
        DETOUR,
        DROP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public final Kind kind;

    /** These name a flow, and are called as the fields of packets are. */
    public final List<Column> columns;

    public final Duration duration;
    public final int mostRules;

    /** For a limit. */
    public final long bitsPerSecond;

    /** For a detour. */
    public final String function;

    public Act(
            Kind kind,
            List<Column> columns,
            Duration duration,
            int mostRules,
            long bitsPerSecond,
            String function) {
        this.kind = kind;
        this.columns = List.copyOf(columns);
        this.duration = duration;
        this.mostRules = mostRules;
        this.bitsPerSecond = bitsPerSecond;
        this.function = function;
    }
}
