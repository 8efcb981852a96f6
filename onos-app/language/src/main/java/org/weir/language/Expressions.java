package org.weir.language;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.annotation.Nullable;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.weir.language.grammar.EplBaseVisitor;
import org.weir.language.grammar.EplParser.CastContext;
import org.weir.language.grammar.EplParser.ChoiceContext;
import org.weir.language.grammar.EplParser.ComparisonContext;
import org.weir.language.grammar.EplParser.ConjunctionContext;
import org.weir.language.grammar.EplParser.ConstantContext;
import org.weir.language.grammar.EplParser.EqualityContext;
import org.weir.language.grammar.EplParser.ExpressionContext;
import org.weir.language.grammar.EplParser.FilterContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.grammar.EplParser.NegationContext;
import org.weir.language.grammar.EplParser.ParenthesizedContext;
import org.weir.language.grammar.EplParser.ProductContext;
import org.weir.language.grammar.EplParser.ReferenceContext;
import org.weir.language.grammar.EplParser.SumContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** Compiles the expressions of one statement. */
final class Expressions extends EplBaseVisitor<Expr> {
    private final Scope scope;

    Expressions(Scope scope) {
        this.scope = scope;
    }

    /** Checked at every level, since some operators repeat an operand. */
    static Expr bounded(Token where, Expr expr) {
        if (expr.depth > Limits.EXPRESSION_DEPTH) {
            throw Errors.at(
                    where,
                    "an expression is at most " + Limits.EXPRESSION_DEPTH + " operations deep");
        }
        checkSteps(where, expr.steps);
        return expr;
    }

    static void checkSteps(Token where, int steps) {
        if (steps > Limits.STEPS) {
            throw Errors.at(where, "a statement has at most " + Limits.STEPS + " operations");
        }
    }

    Expr compile(ParserRuleContext node) {
        return bounded(node.getStart(), visit(node));
    }

    Expr condition(ParserRuleContext node) {
        return Typing.condition(node.getStart(), compile(node));
    }

    /** Compiles an expression for a place that sees one event at a time. */
    Expr stateless(ParserRuleContext node, String place, boolean isCondition) {
        Expr expr = isCondition ? condition(node) : compile(node);
        if (expr.contains(Aggregates::needsState)) {
            throw Errors.at(node, "aggregates, prev and prior cannot be in " + place);
        }
        return expr;
    }

    static Expr key(ParserRuleContext node, Expr key) {
        if (Scope.readBy(key).isEmpty()) {
            throw Errors.at(node, "a key must depend on a field");
        }
        return key;
    }

    /** Returns the tests that must all be true. */
    List<Expr> filters(@Nullable FilterContext filter) {
        List<Expr> conditions = new ArrayList<>();
        for (ExpressionContext node :
                filter == null ? List.<ExpressionContext>of() : filter.expression()) {
            Comparisons.addConjuncts(stateless(node, "a filter", true), conditions);
            new StrictFilters(scope).check(node);
        }
        return conditions;
    }

    private List<Expr> compileAll(List<? extends ParserRuleContext> nodes) {
        return nodes.stream().map(this::compile).collect(toList());
    }

    private Expr logical(String operation, List<? extends ParserRuleContext> nodes) {
        return nodes.size() == 1
                ? compile(nodes.get(0))
                : Expr.of(
                        operation,
                        Type.BOOLEAN,
                        nodes.stream().map(this::condition).collect(toList()));
    }

    @Override
    public Expr visitExpression(ExpressionContext node) {
        return logical("or", node.conjunction());
    }

    @Override
    public Expr visitConjunction(ConjunctionContext node) {
        return logical("and", node.negation());
    }

    @Override
    public Expr visitNegation(NegationContext node) {
        return node.NOT() == null
                ? compile(node.equality())
                : Comparisons.not(condition(node.equality()));
    }

    @Override
    public Expr visitEquality(EqualityContext node) {
        List<Expr> sides = compileAll(node.comparison());
        if (node.operator == null) {
            return sides.get(0);
        }
        boolean nullSafe = node.IS() != null;
        if (node.NOT() != null && !nullSafe) {
            throw Errors.at(node.NOT().getSymbol(), "put parentheses around 'not' and its operand");
        }
        if (node.NOT() != null
                && sides.get(0).type != sides.get(1).type
                && sides.stream().allMatch(each -> each.type.isNumber())) {
            // Esper's answer is then the wrong way round for null.
            throw Errors.at(
                    node.operator,
                    "'is not' between numbers of two types is not supported: cast one, or write 'not (a is b)'");
        }
        Expr equal =
                Comparisons.compare(
                        node.operator, nullSafe ? "is" : "=", sides.get(0), sides.get(1));
        return node.NOT() != null || node.UNEQUAL() != null ? Comparisons.not(equal) : equal;
    }

    @Override
    public Expr visitComparison(ComparisonContext node) {
        List<Expr> operands = compileAll(node.sum());
        boolean negated = node.NOT() != null;
        Expr test;
        if (node.operator == null) {
            return operands.get(0);
        } else if (node.BETWEEN() != null) {
            return Comparisons.between(node.operator, operands, negated);
        } else if (node.IN() != null) {
            operands.addAll(compileAll(node.expression()));
            if (negated && operands.stream().anyMatch(Expr::isNull)) {
                throw Errors.at(
                        node.operator,
                        "'not in' with null in its list is never true: use 'is not null'");
            }
            test = Comparisons.in(node.operator, operands);
        } else if (node.LIKE() != null) {
            String escape =
                    node.STRING() == null ? "\\" : Literals.string(node.STRING().getSymbol());
            test = Comparisons.like(node.operator, operands.get(0), operands.get(1), escape);
        } else {
            test = Comparisons.order(node.operator, operands.get(0), operands.get(1));
        }
        return negated ? Comparisons.not(test) : test;
    }

    @Override
    public Expr visitSum(SumContext node) {
        return arithmetic(node.product(), node.operators);
    }

    @Override
    public Expr visitProduct(ProductContext node) {
        return arithmetic(node.primary(), node.operators);
    }

    private Expr arithmetic(List<? extends ParserRuleContext> nodes, List<Token> operators) {
        Expr result = compile(nodes.get(0));
        for (int i = 1; i < nodes.size(); i++) {
            Token operator = operators.get(i - 1);
            List<Expr> sides =
                    List.of(
                            Typing.number(nodes.get(0).getStart(), result),
                            Typing.number(nodes.get(i).getStart(), compile(nodes.get(i))));
            sides =
                    operator.getText().equals("/")
                            ? Typing.convert(sides, Type.DOUBLE)
                            : Typing.unify(operator, sides);
            result = bounded(operator, Expr.of(operator.getText(), sides.get(0).type, sides));
        }
        return result;
    }

    @Override
    public Expr visitConstant(ConstantContext node) {
        return Literals.read(node.literal());
    }

    @Override
    public Expr visitParenthesized(ParenthesizedContext node) {
        return compile(node.expression());
    }

    @Override
    public Expr visitCast(CastContext node) {
        Expr value = compile(node.expression());
        Type type = Typing.named(node.type);
        if ((value.type == Type.BOOLEAN && type.isNumber())
                || (value.type.isNumber() && type == Type.BOOLEAN)) {
            throw Errors.at(node.type, "there is no cast from " + value.type + " to " + type);
        }
        return Typing.convert(value, type);
    }

    @Override
    public Expr visitChoice(ChoiceContext node) {
        Token where = node.getStart();
        List<Expr> results = compileAll(node.results);
        results.add(
                node.otherwise == null ? Expr.constant(Type.NULL, null) : compile(node.otherwise));
        results = Typing.unify(where, results);

        List<Expr> tests = tests(node);
        Expr result = results.get(tests.size());
        for (int i = tests.size() - 1; i >= 0; i--) {
            result =
                    bounded(
                            where,
                            Expr.of("if", result.type, tests.get(i), results.get(i), result));
        }
        return result;
    }

    private List<Expr> tests(ChoiceContext node) {
        if (node.subject == null) {
            return node.tests.stream().map(this::condition).collect(toList());
        }
        List<Expr> operands = compileAll(node.tests);
        operands.add(0, compile(node.subject));
        List<Expr> unified = Typing.unify(node.getStart(), operands);
        return unified.stream()
                .skip(1)
                .map(candidate -> Expr.of("is", Type.BOOLEAN, unified.get(0), candidate))
                .collect(toList());
    }

    @Override
    public Expr visitReference(ReferenceContext node) {
        if (node.open == null) {
            Expr field = scope.field(node.name());
            if (node.MINUS() == null) {
                return field;
            }
            Token minus = node.getStart();
            List<Expr> factors =
                    Typing.unify(
                            minus,
                            List.of(Typing.number(minus, field), Expr.constant(Type.INT, -1)));
            return Expr.of("*", factors.get(0).type, factors);
        } else if (node.MINUS() != null) {
            throw Errors.at(node, "'-' cannot stand before a function: multiply by -1");
        }
        String name = node.name().stream().map(NameContext::getText).collect(joining("."));
        List<Expr> arguments = compileAll(node.expression());
        String builtIn = name.toLowerCase(Locale.ROOT);
        boolean isPlain = node.STAR() == null && node.DISTINCT() == null;
        if (Aggregates.NAMES.contains(builtIn)
                && !(isPlain && builtIn.matches("min|max") && arguments.size() > 1)) {
            return Aggregates.call(node, builtIn, arguments);
        }
        return Functions.call(node.getStart(), name, isPlain ? arguments : List.of());
    }
}
