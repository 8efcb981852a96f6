package org.weir.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Endpoint;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Format;
import org.weir.language.plan.Framing;
import org.weir.language.plan.Part;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;
import org.weir.language.plan.Type;

/** Writes operators in the syntax that switches read. docs/protocol.md describes it. */
final class Definitions {
    private static final CharMatcher PLAIN =
            CharMatcher.inRange(' ', '~').and(CharMatcher.noneOf("\"\\"));

    private Definitions() {}

    static String source(Framing framing, boolean mirror) {
        return list(
                "source",
                clause("format", framing.format),
                clause("table", Tables.RESULT),
                clause("mirror", mirror),
                clauses(framing.settings));
    }

    /** A field that no statement uses, and that tells no records apart, is not decoded. */
    static String decode(Source source, BitSet used) {
        List<String> fields = new ArrayList<>();
        for (Binding binding : source.bindings) {
            fields.add(used.get(fields.size()) || binding.required != null ? field(binding) : "-");
        }
        return list(
                "decode",
                inputs(List.of(Operator.idOf(source.address))),
                clause("format", source.framing.format),
                clause("size", source.size),
                list("fields", fields));
    }

    private static String field(Binding binding) {
        return list(
                binding.type.toString(),
                binding.part == Part.KEY ? "" : clause("part", binding.part),
                binding.key.isEmpty() ? "" : clause("key", quote(binding.key)),
                clauses(binding.layout),
                binding.required == null
                        ? ""
                        : clause(binding.isPattern ? "like" : "equals", atom(binding.required)));
    }

    static String select(List<Long> inputs, List<Expr> conditions, List<Expr> columns) {
        return list(
                "select",
                inputs(inputs),
                expressions("where", conditions),
                expressions("columns", columns));
    }

    /** Returns the clauses of an encoder that depend on nothing but its sink. */
    static String sink(Sink sink) {
        List<String> columns =
                Lists.transform(
                        sink.columns,
                        each ->
                                list(
                                        each.part.toString(),
                                        quote(each.name),
                                        expression(each.value)));
        return words(
                List.of(
                        sink.format == null
                                ? ""
                                : clause("format", sink.format) + " " + list("columns", columns),
                        sink.format == Format.CSV ? clause("separator", sink.separator) : "",
                        receivers("to", sink.receivers),
                        expressions("key", sink.key),
                        clause("mtu", sink.mtu),
                        clause("from-producer", sink.keepsProducer)));
    }

    static String encode(
            List<Long> inputs, String sink, Endpoint from, List<Receiver> unreachable) {
        return list(
                "encode",
                inputs(inputs),
                sink,
                clause("from", quote(from.toString())),
                receivers("unreachable", unreachable));
    }

    private static String receivers(String name, List<Receiver> receivers) {
        return receivers.isEmpty()
                ? ""
                : list(name, Lists.transform(receivers, each -> quote(each.endpoint.toString())));
    }

    private static String inputs(List<Long> ids) {
        return list("input", Lists.transform(ids, Operator::format));
    }

    private static String expressions(String name, List<Expr> expressions) {
        return expressions.isEmpty()
                ? ""
                : list(name, Lists.transform(expressions, Definitions::expression));
    }

    private static String expression(Expr expr) {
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
                        Lists.transform(operands.subList(1, operands.size()), Definitions::atom);
                return list("in", expression(operands.get(0)), list("set", set));
            default:
                return expressions(expr.operation, operands);
        }
    }

    private static String atom(Expr constant) {
        String text = String.valueOf(constant.value);
        return constant.type == Type.STRING ? quote(text) : text;
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            quoted.append(
                    PLAIN.matches((char) b)
                            ? String.valueOf((char) b)
                            : String.format("\\%02x", b));
        }
        return quoted.append('"').toString();
    }

    private static String clauses(Map<String, Object> settings) {
        return words(
                settings.entrySet().stream()
                        .map(each -> clause(each.getKey(), each.getValue()))
                        .collect(toList()));
    }

    /** A flag is a clause that is there or not. */
    private static String clause(String name, Object value) {
        if (value instanceof Boolean) {
            return (Boolean) value ? list(name) : "";
        }
        return list(name, value instanceof Character ? quote(value.toString()) : value.toString());
    }

    private static String list(String head, String... items) {
        return list(head, List.of(items));
    }

    private static String list(String head, List<String> items) {
        return items.isEmpty() ? "(" + head + ")" : "(" + head + " " + words(items) + ")";
    }

    private static String words(List<String> items) {
        return items.stream().filter(each -> !each.isEmpty()).collect(joining(" "));
    }
}
