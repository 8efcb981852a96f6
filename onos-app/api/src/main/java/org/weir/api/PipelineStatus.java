package org.weir.api;

import java.util.Collection;
import java.util.List;

public final class PipelineStatus {
    public final String name;

    /** Of its text, for a {@link Precondition}. */
    public final String version;

    public final State state;

    /** Why it is not running, or empty. */
    public final String detail;

    public final List<String> sources;
    public final List<String> sinks;

    /** The devices that hold its stages. Without any, those that run it as events enter. */
    public final List<String> switches;

    /** The times that a switch failed with some of its state, the newest first. */
    public final List<Move> gaps;

    public PipelineStatus(
            String name,
            String version,
            State state,
            String detail,
            Collection<String> sources,
            Collection<String> sinks,
            Collection<String> switches,
            List<Move> gaps) {
        this.name = name;
        this.version = version;
        this.state = state;
        this.detail = detail;
        this.sources = List.copyOf(sources);
        this.sinks = List.copyOf(sinks);
        this.switches = List.copyOf(switches);
        this.gaps = List.copyOf(gaps);
    }
}
