package org.weir.api;

import java.util.Collection;
import java.util.List;

public final class PipelineStatus {
    public final String name;
    public final State state;

    /** Why it is not running, or empty. */
    public final String detail;

    public final List<String> sources;
    public final List<String> sinks;

    /** The ids of the devices that run its operators. */
    public final List<String> switches;

    public PipelineStatus(
            String name,
            State state,
            String detail,
            Collection<String> sources,
            Collection<String> sinks,
            Collection<String> switches) {
        this.name = name;
        this.state = state;
        this.detail = detail;
        this.sources = List.copyOf(sources);
        this.sinks = List.copyOf(sinks);
        this.switches = List.copyOf(switches);
    }
}
