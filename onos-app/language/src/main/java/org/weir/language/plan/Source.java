package org.weir.language.plan;

import java.util.List;
import java.util.Optional;

/** Where a schema's events enter, and how they are read. */
public final class Source {
    public final Position position;
    public final Inlet inlet;

    /** The events a second that the user expects. */
    public final Optional<Integer> rate;

    public final Framing framing;

    /** One for each field of the schema, then any that only tell its records from others. */
    public final List<Binding> bindings;

    /** A record's cells, or its least bytes. It is 0 where fields have keys. */
    public final int size;

    public Source(
            Position position,
            Inlet inlet,
            Optional<Integer> rate,
            Framing framing,
            List<Binding> bindings,
            int size) {
        this.position = position;
        this.inlet = inlet;
        this.rate = rate;
        this.framing = framing;
        this.bindings = List.copyOf(bindings);
        this.size = size;
    }
}
