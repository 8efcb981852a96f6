package org.weir.api;

/** What stages ask of a switch. */
public final class Demand {
    public final long eventsPerSecond;
    public final long stateBytes;

    public Demand(long eventsPerSecond, long stateBytes) {
        this.eventsPerSecond = eventsPerSecond;
        this.stateBytes = stateBytes;
    }
}
