package org.weir.planner;

import static org.weir.planner.Sexp.atom;
import static org.weir.planner.Sexp.clause;
import static org.weir.planner.Sexp.clauses;
import static org.weir.planner.Sexp.expression;
import static org.weir.planner.Sexp.expressions;
import static org.weir.planner.Sexp.list;
import static org.weir.planner.Sexp.quote;
import static org.weir.planner.Sexp.words;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.weir.api.Endpoint;
import org.weir.api.Slice;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Column;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Format;
import org.weir.language.plan.Framing;
import org.weir.language.plan.Part;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;

/**
 * Writes the clauses of stateless operators in the syntax that switches read. docs/protocol.md
 * describes it.
 */
final class Definitions {

    private Definitions() {}

    static String limit(long bitsPerSecond) {
        return list(
                "limit",
                clause("table", Tables.RESULT),
                clause("kilobits", (bitsPerSecond + 999) / 1000));
    }

    static String source(Source source) {
        Framing framing = source.framing;
        return words(
                List.of(
                        clause("format", framing.format),
                        clause("table", Tables.RESULT),
                        clause("mirror", source.inlet.mirror),
                        clauses(framing.settings)));
    }

    /** A field that no statement uses, and that tells no records apart, is not decoded. */
    static String decode(Source source, BitSet used) {
        List<String> fields = new ArrayList<>();
        for (Binding binding : source.bindings) {
            fields.add(used.get(fields.size()) || binding.required != null ? field(binding) : "-");
        }
        return words(
                List.of(
                        clause("format", source.framing.format),
                        clause("size", source.size),
                        list("fields", fields)));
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

    static String select(List<Expr> conditions, List<Expr> columns, boolean inserts) {
        return words(
                List.of(
                        expressions("where", conditions),
                        expressions("columns", columns),
                        clause("inserts", inserts)));
    }

    static String shard(List<Expr> key, int shard, int shards) {
        return words(
                List.of(expressions("key", key), clause("shard", shard), clause("shards", shards)));
    }

    static String output(Format format, List<Column> columns) {
        return clause("format", format)
                + " "
                + list(
                        "columns",
                        Lists.transform(
                                columns,
                                each ->
                                        list(
                                                each.part.toString(),
                                                quote(each.name),
                                                expression(each.value))));
    }

    /** Returns the clauses of an encoder that depend on nothing but its sink. */
    static String sink(Sink sink) {
        return words(
                List.of(
                        sink.format == null ? "" : output(sink.format, sink.columns),
                        sink.format == Format.CSV ? clause("separator", sink.separator) : "",
                        receivers("to", sink.receivers),
                        sink.receivers.get(0).nextHop.slice.equals(Slice.DEFAULT)
                                ? ""
                                : labels(sink.receivers),
                        expressions("key", sink.key),
                        clause("from-producer", sink.keepsProducer)));
    }

    /** With these, no flow has to tell the way from an address, which slices can share. */
    static String labels(List<Receiver> receivers) {
        return list(
                "labels",
                Lists.transform(receivers, each -> Operator.format(Labels.of(each.nextHop))));
    }

    static String route(Endpoint from, List<Receiver> unreachable, int mtu) {
        return words(
                List.of(
                        clause("from", quote(from.toString())),
                        receivers("unreachable", unreachable),
                        clause("mtu", mtu)));
    }

    static String receivers(String name, List<Receiver> receivers) {
        return receivers.isEmpty()
                ? ""
                : list(name, Lists.transform(receivers, each -> quote(each.endpoint.toString())));
    }
}
