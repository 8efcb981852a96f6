package org.weir.language;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.weir.language.plan.Expr;

/** The columns of a step, collected as later steps ask for them. Each is computed once. */
final class Projection {
    private final ParserRuleContext statement;
    private final List<Expr> columns = new ArrayList<>();

    Projection(ParserRuleContext statement) {
        this.statement = statement;
    }

    static void checkWidth(ParserRuleContext statement, int width) {
        if (width > Limits.STATE_COLUMNS) {
            throw Errors.at(
                    statement,
                    "a statement with state works on at most "
                            + Limits.STATE_COLUMNS
                            + " fields, keys and aggregates together");
        }
    }

    int add(Expr expr) {
        if (!columns.contains(expr)) {
            columns.add(expr);
            checkWidth(statement, columns.size());
        }
        return columns.indexOf(expr);
    }

    List<Integer> addAll(List<Expr> expressions) {
        return expressions.stream().map(this::add).collect(toList());
    }

    /** Returns the expression as it reads these columns, to which its fields are added. */
    Expr through(Expr expr) {
        return expr.rewrite(each -> each.is(Expr.FIELD) ? Expr.field(add(each), each.type) : null);
    }

    List<Expr> through(List<Expr> expressions) {
        return expressions.stream().map(this::through).collect(toList());
    }

    List<Expr> columns() {
        return columns;
    }
}
