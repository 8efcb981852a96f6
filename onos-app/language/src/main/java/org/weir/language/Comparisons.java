package org.weir.language;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.Token;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** The operators that give a boolean, with Esper's rules for null. */
final class Comparisons {
    private static final Expr FALSE = Expr.constant(Type.BOOLEAN, false);
    private static final Map<String, String> MIRRORED =
            Map.of("=", "=", "is", "is", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    private Comparisons() {}

    static Expr not(Expr operand) {
        return Expr.of("not", Type.BOOLEAN, operand);
    }

    /** Puts a constant on the right, where a switch looks for it. */
    static Expr compare(Token where, String operation, Expr left, Expr right) {
        if (left.is(Expr.CONSTANT) && !right.is(Expr.CONSTANT)) {
            return compare(where, requireNonNull(MIRRORED.get(operation)), right, left);
        }
        return Expr.of(operation, Type.BOOLEAN, Typing.unify(where, List.of(left, right)));
    }

    static Expr order(Token where, Expr left, Expr right) {
        requireOrdered(where, List.of(left, right));
        return compare(where, where.getText(), left, right);
    }

    /** Is never null. Without a value it is false, negated or not. */
    static Expr between(Token where, List<Expr> operands, boolean negated) {
        requireOrdered(where, operands);
        Expr within = Expr.of("between", Type.BOOLEAN, Typing.unify(where, operands));
        Expr known = Expr.of("coalesce", Type.BOOLEAN, within, FALSE);
        if (!negated) {
            return known;
        }
        Expr missing = compare(where, "is", operands.get(0), Expr.constant(Type.NULL, null));
        return not(Expr.of("or", Type.BOOLEAN, missing, known));
    }

    private static void requireOrdered(Token where, List<Expr> operands) {
        for (Expr operand : operands) {
            Typing.require(
                    where,
                    operand,
                    type -> type.isNumber() || type == Type.STRING,
                    "a number or a string");
        }
    }

    /** The first operand is the value, and the others are the candidates. */
    static Expr in(Token where, List<Expr> operands) {
        List<Expr> unified = Typing.unify(where, operands);
        List<Expr> set = new ArrayList<>(unified.subList(0, 1));
        List<Expr> tests = new ArrayList<>();
        for (Expr candidate : unified.subList(1, unified.size())) {
            if (candidate.is(Expr.CONSTANT) && !candidate.isNull()) {
                set.add(candidate);
            } else {
                tests.add(Expr.of("=", Type.BOOLEAN, unified.get(0), candidate));
            }
        }
        if (set.size() > 1) {
            tests.add(Expr.of("in", Type.BOOLEAN, set));
        }
        return tests.size() == 1 ? tests.get(0) : Expr.of("or", Type.BOOLEAN, tests);
    }

    static Expr like(Token where, Expr value, Expr pattern, String escape) {
        Typing.require(where, value, Type.STRING::equals, "a string before 'like'");
        if (!pattern.is(Expr.CONSTANT) || !(pattern.value instanceof String)) {
            throw Errors.at(where, "the pattern after 'like' must be a string in quotes");
        } else if (escape.length() != 1) {
            throw Errors.at(where, "the escape of 'like' must be one character");
        }
        String translated = withBackslashes((String) pattern.value, escape.charAt(0));
        return Expr.of(
                "like",
                Type.BOOLEAN,
                value,
                Expr.constant(Type.STRING, checkPattern(where, translated)));
    }

    static String checkPattern(Token where, String pattern) {
        if (Utf8.encodedLength(pattern) > Limits.PATTERN_BYTES) {
            throw Errors.at(where, "a pattern has at most " + Limits.PATTERN_BYTES + " bytes");
        }
        return pattern;
    }

    /** Rewrites a pattern for the engine, whose escape is always the backslash. */
    private static String withBackslashes(String pattern, char escape) {
        StringBuilder result = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == escape && !escaped) {
                escaped = true;
            } else {
                result.append(escaped || c == '\\' ? "\\" : "").append(c);
                escaped = false;
            }
        }
        return result.toString();
    }

    static Optional<Expr> all(List<Expr> conditions) {
        return conditions.size() > 1
                ? Optional.of(Expr.of("and", Type.BOOLEAN, conditions))
                : conditions.stream().findAny();
    }

    /** Splits a condition into tests that must all be true. For them, null is as good as false. */
    static void addConjuncts(Expr condition, List<Expr> conjuncts) {
        if (condition.is("and")) {
            condition.operands.forEach(each -> addConjuncts(each, conjuncts));
        } else if (condition.is("coalesce")
                && condition.operands.size() == 2
                && condition.operands.get(1).equals(FALSE)) {
            addConjuncts(condition.operands.get(0), conjuncts);
        } else {
            conjuncts.add(condition);
        }
    }
}
