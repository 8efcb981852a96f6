package org.weir.language.plan;

import java.util.List;
import javax.annotation.Nullable;

/** A schema with a source, or what statements insert into. */
public final class Stream {
    public final String pipeline;
    public final String name;
    public final List<Field> fields;
    public final boolean isPublic;
    public final @Nullable Source source;

    /** How many statements insert into it. */
    public final int writers;

    /** Whether its rows are events that no statement has changed. */
    public final boolean verbatim;

    /** The most statements between a source and this stream. */
    public final int depth;

    public Stream(
            String pipeline,
            String name,
            List<Field> fields,
            boolean isPublic,
            @Nullable Source source,
            int writers,
            List<Stream> inputs,
            boolean verbatim) {
        this.pipeline = pipeline;
        this.name = name;
        this.fields = List.copyOf(fields);
        this.isPublic = isPublic;
        this.source = source;
        this.writers = writers;
        this.verbatim = verbatim && (source == null || source.inlet.address.isPresent());
        this.depth = inputs.stream().mapToInt(each -> each.depth + 1).max().orElse(0);
    }
}
