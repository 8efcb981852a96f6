package org.weir.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import javax.annotation.Nullable;

/** Something happened that nobody asked about. */
public final class Notice {
    public enum Kind {
        /** A stage changed its switch, tried to, or lost its state. */
        MOVED,
        /** A pipeline is degraded, or waits. */
        DEGRADED,
        FAILED,
        /** A pipeline runs again. */
        RECOVERED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Counts from 1, since the app started. */
    public final long number;

    public final String time;
    public final Kind kind;
    public final List<String> pipelines;
    public final String detail;

    /** Only for {@link Kind#MOVED}. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public final @Nullable Move move;

    public Notice(
            long number,
            String time,
            Kind kind,
            List<String> pipelines,
            String detail,
            @Nullable Move move) {
        this.number = number;
        this.time = time;
        this.kind = kind;
        this.pipelines = List.copyOf(pipelines);
        this.detail = detail;
        this.move = move;
    }
}
