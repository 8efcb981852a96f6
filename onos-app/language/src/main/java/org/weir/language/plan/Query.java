package org.weir.language.plan;

import java.util.List;
import javax.annotation.Nullable;

/** One select statement. */
public final class Query {
    /** Stays the same when other statements are added, changed or removed. */
    public final String identity;

    /** What users call it. */
    public final String label;

    public final Stream input;

    /** A row passes if all of these are true. */
    public final List<Expr> conditions;

    /** Empty if rows pass with their input's fields. */
    public final List<Expr> columns;

    public final @Nullable Stream target;
    public final List<Sink> sinks;

    public Query(
            String identity,
            String label,
            Stream input,
            List<Expr> conditions,
            List<Expr> columns,
            @Nullable Stream target,
            List<Sink> sinks) {
        this.identity = identity;
        this.label = label;
        this.input = input;
        this.conditions = List.copyOf(conditions);
        this.columns = List.copyOf(columns);
        this.target = target;
        this.sinks = List.copyOf(sinks);
    }
}
