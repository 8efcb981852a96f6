package org.weir.planner;

import com.google.common.collect.Lists;
import java.util.List;
import org.weir.language.plan.Format;

/** Tells the controller of the flows that a statement's rows name. */
final class ActStep extends Step {
    /** Rows beyond this rate, on one switch, are dropped before they can swamp the controller. */
    static final long BITS_PER_SECOND = 1_000_000;

    private final String clauses;

    ActStep(Actor actor) {
        super("encode", actor.statement);
        String nobody = Sexp.quote(Replies.address(false, Replies.IGNORED_PORT).toString());
        this.clauses =
                Sexp.words(
                        List.of(
                                Definitions.output(Format.JSON, actor.act.columns),
                                Sexp.list("from", nobody),
                                Sexp.list("to", nobody),
                                Sexp.list("labels", Operator.format(actor.label))));
        read(Lists.transform(actor.act.columns, each -> each.value));
    }

    @Override
    String role() {
        return "act";
    }

    @Override
    String clauses() {
        return clauses;
    }
}
