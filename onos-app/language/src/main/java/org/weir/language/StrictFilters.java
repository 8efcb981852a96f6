package org.weir.language;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.weir.language.grammar.EplParser.ComparisonContext;
import org.weir.language.grammar.EplParser.ConjunctionContext;
import org.weir.language.grammar.EplParser.EqualityContext;
import org.weir.language.grammar.EplParser.ExpressionContext;
import org.weir.language.grammar.EplParser.NegationContext;
import org.weir.language.grammar.EplParser.ParenthesizedContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/**
 * Esper refuses a filter that compares an event's value with a constant, or an earlier event's
 * field, of a wider type. So does Weir, since whatever Weir accepts must run on Esper.
 */
final class StrictFilters {
    private final Expressions expressions;

    private final Scope scope;

    StrictFilters(Scope scope) {
        this.scope = scope;
        this.expressions = new Expressions(scope);
    }

    void check(ExpressionContext filter) {
        for (ConjunctionContext conjunction : filter.conjunction()) {
            for (NegationContext negation : conjunction.negation()) {
                if (negation.NOT() == null) {
                    check(negation.equality());
                }
            }
        }
    }

    private void check(EqualityContext equality) {
        ComparisonContext first = equality.comparison(0);
        ParseTree only = innermost(first);
        if (equality.operator != null) {
            checkOperands(equality.comparison());
        } else if (first.operator != null) {
            List<ParserRuleContext> operands = new ArrayList<>(first.sum());
            operands.addAll(first.expression());
            checkOperands(operands);
            checkRepeats(first);
        } else if (only instanceof ParenthesizedContext) {
            check(((ParenthesizedContext) only).expression());
        }
    }

    /** Esper's index passes an event once for each time that its value is listed. */
    private void checkRepeats(ComparisonContext comparison) {
        Set<Expr> seen = new HashSet<>();
        for (ExpressionContext value :
                comparison.NOT() == null ? comparison.expression() : List.<ExpressionContext>of()) {
            if (!seen.add(expressions.compile(value))) {
                throw Errors.at(value, "this value is in the list twice");
            }
        }
    }

    private static ParseTree innermost(ParseTree node) {
        return node.getChildCount() == 1 ? innermost(node.getChild(0)) : node;
    }

    private void checkOperands(List<? extends ParserRuleContext> nodes) {
        List<Expr> operands = nodes.stream().map(expressions::compile).collect(toList());
        int subject = nodes.size() == 2 && isGiven(operands.get(0)) ? 1 : 0;
        Expr field = operands.get(subject);
        for (int i = 0; !isGiven(field) && i < nodes.size(); i++) {
            Type type = operands.get(i).type;
            if (isGiven(operands.get(i)) && !type.widensTo(field.type)) {
                String name = Syntax.text(nodes.get(subject));
                throw Errors.at(
                        nodes.get(i),
                        String.format(
                                "a filter cannot compare the %s %s with a value of type %s: write cast(%s, %s)",
                                field.type, Errors.quote(name), type, name, type));
            }
        }
    }

    /** Whether its value is known before the event comes. */
    private boolean isGiven(Expr expr) {
        return !scope.readsOwnFields(expr);
    }
}
