package org.weir.language.plan;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;

/** One select statement. */
public final class Query {
    /** Stays the same when other statements are added, changed or removed. */
    public final String identity;

    /** Stays the same for as long as the statement, and so its state, means the same. */
    public final String meaning;

    /** What users call it. */
    public final String label;

    public final Select select;

    /** Of its rows. */
    public final List<Field> fields;

    /** Limits on its state, by the names that the clauses of an operator have. */
    public final Map<String, Object> limits;

    /** The milliseconds between checkpoints of its state. */
    public final Optional<Long> checkpoint;

    public final Place place;

    /** Its rows pass these before they go anywhere else. */
    public final List<Visit> chain;

    public final Optional<Act> act;
    public final @Nullable Stream target;
    public final List<Sink> sinks;

    public Query(
            String identity,
            String meaning,
            String label,
            Select select,
            List<Field> fields,
            Map<String, Object> limits,
            Optional<Long> checkpoint,
            Place place,
            List<Visit> chain,
            Optional<Act> act,
            @Nullable Stream target,
            List<Sink> sinks) {
        this.identity = identity;
        this.meaning = meaning;
        this.label = label;
        this.select = select;
        this.fields = List.copyOf(fields);
        this.limits = ImmutableMap.copyOf(limits);
        this.checkpoint = checkpoint;
        this.place = place;
        this.chain = List.copyOf(chain);
        this.act = act;
        this.target = target;
        this.sinks = List.copyOf(sinks);
    }
}
