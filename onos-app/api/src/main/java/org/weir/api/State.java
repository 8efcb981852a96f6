package org.weir.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a pipeline is from doing its work. */
public enum State {
    RUNNING,

    /** It runs, but some events do not get to its state, or it is beyond a limit. */
    DEGRADED,

    /**
     * The switches run it, but some receiver or processor has not been found. Its rows are counted.
     */
    WAITING_FOR_SINK,
    /** Some stage has no switch. */
    WAITING_FOR_SWITCH,
    /** It cannot be compiled, or a switch does not run it. */
    FAILED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
