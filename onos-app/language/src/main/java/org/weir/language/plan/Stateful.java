package org.weir.language.plan;

import java.util.List;

/** A step of a query that keeps state. It refers to its inputs' columns by their indexes. */
public abstract class Stateful {
    public final List<Select> inputs;

    Stateful(List<Select> inputs) {
        this.inputs = List.copyOf(inputs);
    }
}
