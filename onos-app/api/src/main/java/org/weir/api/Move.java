package org.weir.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** A stage changed its switch, tried to, or lost its state. */
public final class Move {
    public enum Outcome {
        /** With its state, and without losing an event. */
        MOVED,
        /** It stayed where it was, and lost nothing. */
        CALLED_OFF,
        /** Its switch failed. What came after the checkpoint, or everything, is forgotten. */
        RESTARTED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** When it ended, in UTC, as 2026-01-31T12:00:00.123Z. */
    public final String time;

    public final List<String> pipelines;
    public final String stage;
    public final String from;
    public final String to;
    public final Outcome outcome;
    public final String reason;

    public Move(
            String time,
            Collection<String> pipelines,
            String stage,
            String from,
            String to,
            Outcome outcome,
            String reason) {
        this.time = time;
        this.pipelines = List.copyOf(pipelines);
        this.stage = stage;
        this.from = from;
        this.to = to;
        this.outcome = outcome;
        this.reason = reason;
    }
}
