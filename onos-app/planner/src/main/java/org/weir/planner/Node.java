package org.weir.planner;

import java.util.List;

/** A step with an id and inputs. */
final class Node {
    final long id;
    final Step step;
    final List<Long> inputs;

    private String lastExtras = "";
    private String lastDefinition = "";

    Node(long id, Step step, List<Long> inputs) {
        this.id = id;
        this.step = step;
        this.inputs = inputs;
    }

    /** Returns this very node if it can, so that its definition need not be written again. */
    Node reading(List<Long> others) {
        return others.equals(inputs) ? this : new Node(id, step, others);
    }

    synchronized String definition(String extras) {
        if (lastDefinition.isEmpty() || !extras.equals(lastExtras)) {
            lastExtras = extras;
            lastDefinition =
                    Sexp.list(
                            step.kind,
                            inputs.isEmpty() ? "" : Sexp.inputs(inputs),
                            step.clauses(),
                            extras);
        }
        return lastDefinition;
    }
}
