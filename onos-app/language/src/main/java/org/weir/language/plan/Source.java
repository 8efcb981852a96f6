package org.weir.language.plan;

import java.util.List;
import java.util.Optional;

/** Where a schema's events are sent, and how they are read. */
public final class Source {
    public final Position position;
    public final Endpoint address;
    public final boolean virtual;
    public final boolean mirror;

    /** The events a second that the user expects. */
    public final Optional<Integer> rate;

    public final Framing framing;

    /** One for each field of the schema, then any that only tell its records from others. */
    public final List<Binding> bindings;

    /** A record's cells, or its least bytes. It is 0 where fields have keys. */
    public final int size;

    public Source(
            Position position,
            Endpoint address,
            boolean virtual,
            boolean mirror,
            Optional<Integer> rate,
            Framing framing,
            List<Binding> bindings,
            int size) {
        this.position = position;
        this.address = address;
        this.virtual = virtual;
        this.mirror = mirror;
        this.rate = rate;
        this.framing = framing;
        this.bindings = List.copyOf(bindings);
        this.size = size;
    }
}
