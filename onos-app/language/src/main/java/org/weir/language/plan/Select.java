package org.weir.language.plan;

import static java.util.stream.Collectors.toList;

import java.util.List;
import javax.annotation.Nullable;

/** Filters and projects the rows of a stream, or else those of a stateful step. */
public final class Select {
    public final @Nullable Stream stream;
    public final @Nullable Stateful stateful;

    /** A row passes if all of these are true. */
    public final List<Expr> conditions;

    /** Empty if rows pass with their input's fields. */
    public final List<Expr> columns;

    public Select(
            @Nullable Stream stream,
            @Nullable Stateful stateful,
            List<Expr> conditions,
            List<Expr> columns) {
        this.stream = stream;
        this.stateful = stateful;
        this.conditions = List.copyOf(conditions);
        this.columns = List.copyOf(columns);
    }

    /** Returns those that read streams: this one, or the ones that lead to it. */
    public List<Select> readers() {
        return stateful == null
                ? List.of(this)
                : stateful.inputs.stream()
                        .flatMap(each -> each.readers().stream())
                        .collect(toList());
    }
}
