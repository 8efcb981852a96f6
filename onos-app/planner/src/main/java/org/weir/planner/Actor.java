package org.weir.planner;

import java.util.List;
import org.weir.language.plan.Act;
import org.weir.language.plan.Query;

/** A statement whose rows act on flows. */
public final class Actor {
    public final String pipeline;
    public final String statement;
    public final Act act;

    /**
     * Its rows come to the controller with this. It stays for as long as the statement acts alike.
     */
    public final long label;

    Actor(String pipeline, Query query, Act act) {
        this.pipeline = pipeline;
        this.statement = query.label;
        this.act = act;
        this.label =
                Labels.ofActor(
                        List.of(pipeline, query.identity, act.kind, act.bitsPerSecond, act.function)
                                .toString());
    }

    long limiter() {
        return Operator.idOf("limit", Operator.format(label));
    }
}
