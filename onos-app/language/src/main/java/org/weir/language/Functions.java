package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** The functions that a query can call. */
final class Functions {
    private static final Set<String> OF_ONE_DOUBLE =
            Set.of("floor", "ceil", "rint", "sqrt", "exp", "log", "log10", "sin", "cos", "tan");
    private static final Set<String> MATH =
            Sets.union(OF_ONE_DOUBLE, Set.of("abs", "round", "signum", "pow", "min", "max"));
    private static final Pattern MATH_CALL = Pattern.compile("(?:java\\.lang\\.)?Math\\.(\\w+)");

    private Functions() {}

    static Expr call(Token where, String name, List<Expr> arguments) {
        String builtIn = name.toLowerCase(Locale.ROOT);
        Matcher math = MATH_CALL.matcher(name);
        if (math.matches() && MATH.contains(math.group(1))) {
            return math(where, math.group(1), arguments);
        } else if (builtIn.equals("coalesce")) {
            if (arguments.size() < 2) {
                throw Errors.at(where, "coalesce takes two or more values");
            }
            List<Expr> values = Typing.unify(where, arguments);
            return Expr.of("coalesce", values.get(0).type, values);
        } else if (Set.of("min", "max").contains(builtIn) && arguments.size() > 1) {
            arguments.forEach(each -> Typing.number(where, each));
            String operation = builtIn.equals("min") ? "least" : "greatest";
            return Typing.unify(where, arguments).stream()
                    .reduce((a, b) -> Expressions.bounded(where, Expr.of(operation, a.type, a, b)))
                    .orElseThrow();
        }
        List<String> known = MATH.stream().map(each -> "Math." + each).sorted().collect(toList());
        String hint =
                builtIn.matches("median|percentile|quantile")
                        ? ": use approx_percentile(value, 0.5)"
                        : Names.suggestion(name, Aggregates.NAMES);
        hint =
                hint.isEmpty() || MATH.contains(name)
                        ? Names.suggestion(name.contains(".") ? name : "Math." + name, known)
                        : hint;
        throw Errors.at(where, "the function " + Errors.quote(name) + " is not supported" + hint);
    }

    private static Expr math(Token where, String name, List<Expr> arguments) {
        int count = Set.of("pow", "min", "max").contains(name) ? 2 : 1;
        if (arguments.size() != count) {
            throw Errors.at(
                    where,
                    "Math." + name + " takes " + (count == 1 ? "one number" : "two numbers"));
        }
        arguments.forEach(each -> Typing.number(where, each));
        if (OF_ONE_DOUBLE.contains(name) || name.equals("pow")) {
            return Expr.of(name, Type.DOUBLE, Typing.convert(arguments, Type.DOUBLE));
        }

        // Java's promotion chooses among the overloads, not Esper's.
        Type type = arguments.stream().map(each -> each.type).max(Type::compareTo).orElseThrow();
        if (name.equals("round") || name.equals("signum")) {
            Typing.require(where, arguments.get(0), Type::isReal, "a float or a double");
        }
        Type result = !name.equals("round") ? type : type == Type.FLOAT ? Type.INT : Type.LONG;
        return Expr.of(name, result, Typing.convert(arguments, type));
    }
}
