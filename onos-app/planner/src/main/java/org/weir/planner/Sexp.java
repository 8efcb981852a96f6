package org.weir.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** The syntax that all definitions share: lists, clauses and expressions. */
final class Sexp {
    private static final CharMatcher PLAIN =
            CharMatcher.inRange(' ', '~').and(CharMatcher.noneOf("\"\\"));

    private Sexp() {}

    static String inputs(List<Long> ids) {
        return list("input", Lists.transform(ids, Operator::format));
    }

    static String expressions(String name, List<Expr> expressions) {
        return expressions.isEmpty()
                ? ""
                : list(name, Lists.transform(expressions, Sexp::expression));
    }

    static String expression(Expr expr) {
        List<Expr> operands = expr.operands;
        String type = expr.type.toString();
        switch (expr.operation) {
            case Expr.FIELD:
                return list("field", String.valueOf(expr.value), type);
            case Expr.CONSTANT:
                return expr.isNull() ? list("null", type) : list(type, atom(expr));
            case "cast":
                return list("cast", type, expression(operands.get(0)));
            case "like":
                return list("like", expression(operands.get(0)), atom(operands.get(1)));
            case "in":
                List<String> set =
                        Lists.transform(operands.subList(1, operands.size()), Sexp::atom);
                return list("in", expression(operands.get(0)), list("set", set));
            default:
                return expressions(expr.operation, operands);
        }
    }

    static String atom(Expr constant) {
        String text = String.valueOf(constant.value);
        return constant.type == Type.STRING ? quote(text) : text;
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            quoted.append(
                    PLAIN.matches((char) b)
                            ? String.valueOf((char) b)
                            : String.format("\\%02x", b));
        }
        return quoted.append('"').toString();
    }

    static String clauses(Map<String, Object> settings) {
        return words(
                settings.entrySet().stream()
                        .map(each -> clause(each.getKey(), each.getValue()))
                        .collect(toList()));
    }

    /** A flag is a clause that is there or not. */
    static String clause(String name, Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? list(name) : "";
        }
        return list(name, value instanceof Character ? quote(value.toString()) : value.toString());
    }

    static String list(String head, String... items) {
        return list(head, List.of(items));
    }

    static String list(String head, List<String> items) {
        return ("(" + head + " " + words(items)).stripTrailing() + ")";
    }

    static String words(List<String> items) {
        return items.stream().filter(each -> !each.isEmpty()).collect(joining(" "));
    }
}
