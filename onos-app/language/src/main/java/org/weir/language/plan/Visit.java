package org.weir.language.plan;

import java.util.List;

/** One stage of a chain: rows go to a processor that has some function. */
public final class Visit {
    /** Tells it from the chain's other stages. */
    public final String name;

    public final String function;

    /** Chooses among the replicas. Without one, a single replica gets all rows. */
    public final List<Expr> key;

    /** Whether rows go on without it while no replica answers. */
    public final boolean isOptional;

    public Visit(String name, String function, List<Expr> key, boolean isOptional) {
        this.name = name;
        this.function = function;
        this.key = List.copyOf(key);
        this.isOptional = isOptional;
    }
}
