package org.weir.language.plan;

import java.util.Collection;
import java.util.List;

/** The logical plan of one EPL file. */
public final class Pipeline {
    public final String name;
    public final String epl;

    /** Its own streams, in the order of their declarations. */
    public final List<Stream> streams;

    /** The public streams of other pipelines that it reads. */
    public final List<Stream> imports;

    public final List<Query> queries;

    public Pipeline(
            String name,
            String epl,
            List<Stream> streams,
            Collection<Stream> imports,
            List<Query> queries) {
        this.name = name;
        this.epl = epl;
        this.streams = List.copyOf(streams);
        this.imports = List.copyOf(imports);
        this.queries = List.copyOf(queries);
    }
}
