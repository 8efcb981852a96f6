package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.antlr.v4.runtime.Token;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** Esper's rules for types and conversions. */
final class Typing {
    private static final Map<String, Type> NAMES =
            ImmutableMap.<String, Type>builder()
                    .put("boolean", Type.BOOLEAN)
                    .put("bool", Type.BOOLEAN)
                    .put("int", Type.INT)
                    .put("integer", Type.INT)
                    .put("long", Type.LONG)
                    .put("float", Type.FLOAT)
                    .put("double", Type.DOUBLE)
                    .put("string", Type.STRING)
                    .build();

    private Typing() {}

    static Type named(Token name) {
        Type type = NAMES.get(name.getText().toLowerCase(Locale.ROOT));
        if (type == null) {
            throw Errors.at(
                    name,
                    "unknown type "
                            + Errors.quote(name.getText())
                            + ": use boolean, int, long, float, double or string");
        }
        return type;
    }

    /** Converts the operands to the one type in which they are compared or combined. */
    static List<Expr> unify(Token where, List<Expr> operands) {
        Type common = Type.NULL;
        for (Expr operand : operands) {
            common = common(where, common, operand.type);
        }
        return convert(operands, common == Type.NULL ? Type.BOOLEAN : common);
    }

    private static Type common(Token where, Type a, Type b) {
        if ((a == Type.FLOAT && b.isInteger()) || (b == Type.FLOAT && a.isInteger())) {
            return Type.DOUBLE;
        } else if (a.widensTo(b) || b.widensTo(a)) {
            return a.widensTo(b) ? b : a;
        }
        throw Errors.at(where, Errors.quote(where.getText()) + " cannot mix " + a + " and " + b);
    }

    static List<Expr> convert(List<Expr> operands, Type type) {
        return operands.stream().map(each -> convert(each, type)).collect(toList());
    }

    /** Converts a constant here and now, so that a switch can index the comparison. */
    static Expr convert(Expr expr, Type type) {
        if (expr.type == type) {
            return expr;
        } else if (expr.isNull()) {
            return Expr.constant(type, null);
        } else if (expr.is(Expr.CONSTANT) && expr.value instanceof Number && type.isNumber()) {
            return Expr.constant(type, convert((Number) expr.value, type));
        }
        return Expr.of("cast", type, expr);
    }

    private static Object convert(Number number, Type type) {
        switch (type) {
            case INT:
                return number.intValue();
            case LONG:
                return number.longValue();
            case FLOAT:
                return number.floatValue();
            default:
                return number.doubleValue();
        }
    }

    static Expr require(Token where, Expr operand, Predicate<Type> test, String what) {
        if (!test.test(operand.type)) {
            throw Errors.at(where, "expected " + what + ", but this is of type " + operand.type);
        }
        return operand;
    }

    static Expr number(Token where, Expr operand) {
        return require(where, operand, Type::isNumber, "a number");
    }

    static Expr condition(Token where, Expr operand) {
        return require(where, operand, Type.BOOLEAN::equals, "a condition");
    }
}
