package org.weir.planner;

import com.google.common.collect.Lists;
import java.util.List;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Field;
import org.weir.language.plan.Type;

/** Where a statement's rows come together after their processors, whichever course they took. */
final class Junction extends Step {
    /** It runs where this operator does, so that no change of a chain moves what comes after. */
    final long head;

    private final List<Type> types;
    private final boolean isClosed;

    /** Where no row can get through, it reads the head and passes nothing. */
    Junction(String label, List<Field> fields, long head, boolean isClosed) {
        super("select", label + ", processed");
        this.head = head;
        this.isClosed = isClosed;
        this.types = Lists.transform(fields, each -> each.type);
    }

    @Override
    String clauses() {
        return isClosed
                ? Sexp.expressions("where", List.of(Expr.constant(Type.BOOLEAN, false)))
                : "";
    }

    @Override
    List<Type> types() {
        return types;
    }
}
