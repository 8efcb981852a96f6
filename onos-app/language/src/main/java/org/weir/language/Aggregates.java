package org.weir.language;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.weir.language.grammar.EplParser.ReferenceContext;
import org.weir.language.plan.Aggregation;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/**
 * The functions that need more than one event. Until a statement is lowered, a call is an
 * expression whose operation has one of the prefixes here.
 */
final class Aggregates {
    private static final String AGGREGATE = "aggregate ";
    private static final String LOOKBACK = "lookback ";

    static final Set<String> NAMES =
            Set.of(
                    "count",
                    "sum",
                    "avg",
                    "stddev",
                    "min",
                    "max",
                    "first",
                    "last",
                    "approx_percentile",
                    "approx_count_distinct",
                    "prev",
                    "prior");

    private static final Set<String> FILTERABLE = Set.of("count", "sum", "avg", "stddev");

    private Aggregates() {}

    static boolean isAggregate(Expr expr) {
        return expr.operation.startsWith(AGGREGATE);
    }

    static boolean isLookback(Expr expr) {
        return expr.operation.startsWith(LOOKBACK);
    }

    static boolean isPrev(Expr expr) {
        return expr.is(LOOKBACK + "prev");
    }

    static boolean needsState(Expr expr) {
        return isAggregate(expr) || isLookback(expr);
    }

    /** The arguments do not include a '*'. */
    static Expr call(ReferenceContext node, String name, List<Expr> arguments) {
        Token where = node.getStart();
        List<Expr> values = new ArrayList<>(arguments);
        if (node.DISTINCT() != null && (!name.equals("count") || node.STAR() != null)) {
            throw Errors.at(where, "'distinct' is not supported here, only in count(distinct ...)");
        } else if (node.STAR() != null) {
            if (!name.equals("count")) {
                throw Errors.at(
                        where, Errors.quote(name + "(*)") + " is not supported: name a field");
            } else if (values.isEmpty()) {
                return Expr.of(AGGREGATE + "count-all", Type.LONG);
            }
            values.add(0, Expr.constant(Type.BOOLEAN, true));
        }
        for (Expr value : values) {
            Typing.require(where, value, type -> type != Type.NULL, "a value");
            if (value.contains(Aggregates::needsState)) {
                throw Errors.at(
                        where,
                        "aggregates, prev and prior within "
                                + name
                                + " are not supported: chain two statements with 'insert into'");
            }
        }
        if (name.equals("prev") || name.equals("prior")) {
            return lookback(where, name, values);
        } else if (name.equals("approx_percentile")) {
            return percentile(where, values);
        } else if (values.size() == 2 && FILTERABLE.contains(name)) {
            Expr value = values.get(0);
            values =
                    List.of(
                            Expr.of(
                                    "if",
                                    value.type,
                                    Typing.condition(where, values.get(1)),
                                    value,
                                    Expr.constant(value.type, null)));
        } else if (values.size() != 1) {
            throw Errors.at(where, name + " takes one value");
        }
        return ofOneValue(where, node.DISTINCT() == null ? name : "distinct", values.get(0));
    }

    private static Expr ofOneValue(Token where, String name, Expr value) {
        switch (name) {
            case "count":
            case "distinct":
                return Expr.of(AGGREGATE + name, Type.LONG, value);
            case "approx_count_distinct":
                return Expr.of(AGGREGATE + "approx-distinct", Type.LONG, value);
            case "avg":
            case "stddev":
                return Expr.of(
                        AGGREGATE + name,
                        Type.DOUBLE,
                        Typing.convert(Typing.number(where, value), Type.DOUBLE));
            case "sum":
                return Expr.of(AGGREGATE + name, value.type, Typing.number(where, value));
            default:
                return Expr.of(AGGREGATE + name, value.type, value);
        }
    }

    private static Expr percentile(Token where, List<Expr> values) {
        Object given =
                values.size() == 2 && values.get(1).is(Expr.CONSTANT) ? values.get(1).value : null;
        double fraction = given instanceof Number ? ((Number) given).doubleValue() : -1;
        if (fraction < 0 || fraction > 1) {
            throw Errors.at(
                    where,
                    "approx_percentile takes a value and a fraction from 0 to 1, such as 0.99");
        }
        return Expr.of(
                AGGREGATE + "approx-percentile",
                Type.DOUBLE,
                Typing.convert(Typing.number(where, values.get(0)), Type.DOUBLE),
                Expr.constant(Type.DOUBLE, fraction));
    }

    private static Expr lookback(Token where, String name, List<Expr> values) {
        boolean prior = name.equals("prior");
        Expr distance =
                values.size() == 2
                        ? values.get(0)
                        : Expr.constant(Type.INT, values.size() == 1 && !prior ? 1 : -1);
        int steps =
                distance.is(Expr.CONSTANT) && distance.value instanceof Integer
                        ? (Integer) distance.value
                        : -1;
        if (steps < 0 || steps > Limits.LOOKBACK || !Iterables.getLast(values).is(Expr.FIELD)) {
            throw Errors.at(
                    where, name + " takes a number from 0 to " + Limits.LOOKBACK + ", and a field");
        }
        Expr value = Iterables.getLast(values);
        return Expr.of(LOOKBACK + name, value.type, distance, value);
    }

    /** Adds the value that a call reads to the columns. */
    static Aggregation.Call plan(Expr call, Projection columns) {
        List<Number> arguments = new ArrayList<>();
        for (Expr operand : call.operands) {
            boolean isValue = arguments.size() == (isLookback(call) ? 1 : 0);
            arguments.add(
                    isValue
                            ? (Number) columns.add(operand)
                            : (Number) requireNonNull(operand.value));
        }
        return new Aggregation.Call(
                call.operation.substring(call.operation.indexOf(' ') + 1), arguments);
    }
}
