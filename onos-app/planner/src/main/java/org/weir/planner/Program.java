package org.weir.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.Expr;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Pipeline;
import org.weir.language.plan.Query;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;

/** A pipeline as operators, as far as they depend on no other pipeline and not on the network. */
public final class Program {
    public final Pipeline pipeline;
    public final List<Source> sources = new ArrayList<>();
    public final List<Receiver> receivers = new ArrayList<>();
    public final Set<NextHop> nextHops = new LinkedHashSet<>();

    final Map<Long, String> selects = new HashMap<>();
    final Map<String, Encoder> encoders = new LinkedHashMap<>();

    /** The fields that its statements read, by the stream that they read them from. */
    final Map<Stream, BitSet> usedFields = new HashMap<>();

    /** For each stream whose rows keep another stream's fields, that other stream. */
    final Map<Stream, Stream> aliases = new HashMap<>();

    private final Map<Long, Operator> operators = new LinkedHashMap<>();

    Program(Pipeline pipeline) {
        this.pipeline = pipeline;
        pipeline.streams.forEach(this::addSource);

        Map<Stream, List<Long>> writers = new LinkedHashMap<>();
        for (Query query : pipeline.queries) {
            long id = addSelect(query);
            if (query.target != null && query.target.inputs.size() > 1) {
                writers.computeIfAbsent(query.target, stream -> new ArrayList<>()).add(id);
            }
            query.sinks.forEach(sink -> addSink(query, id, sink));
        }
        writers.forEach(
                (stream, ids) -> {
                    add(new Operator(Operator.idOf(stream), "select", stream.name));
                    selects.put(
                            Operator.idOf(stream), Definitions.select(ids, List.of(), List.of()));
                });
        encoders.values().forEach(each -> add(each.operator));
    }

    /** Includes its sources, which other pipelines may share. */
    public Collection<Operator> operators() {
        return Collections.unmodifiableCollection(operators.values());
    }

    int size() {
        return operators.size();
    }

    private void add(Operator operator) {
        operators.put(operator.id, operator);
    }

    private void addSource(Stream stream) {
        Source source = stream.source;
        if (source != null) {
            sources.add(source);
            add(new Operator(Operator.idOf(source.address), "source", source.address.toString()));
            add(new Operator(Operator.idOf(stream), "decode", stream.name));
        }
    }

    private long addSelect(Query query) {
        Stream target = query.target;
        long id =
                target != null && target.inputs.size() == 1
                        ? Operator.idOf(target)
                        : Operator.idOf("query", pipeline.name, query.identity);
        add(new Operator(id, "select", query.label));
        selects.put(
                id,
                Definitions.select(
                        List.of(Operator.idOf(query.input)), query.conditions, query.columns));
        use(query.input, query.conditions);
        use(query.input, query.columns);
        if (target != null && query.columns.isEmpty()) {
            aliases.put(target, query.input);
        }
        return id;
    }

    private void addSink(Query query, long input, Sink sink) {
        String clauses = Definitions.sink(sink);
        if (!encoders.containsKey(clauses)) {
            encoders.put(clauses, new Encoder(pipeline.name, sink, clauses));
            receivers.addAll(sink.receivers);
            sink.receivers.forEach(each -> nextHops.add(each.nextHop));
        }
        requireNonNull(encoders.get(clauses)).inputs.add(input);
        if (query.columns.isEmpty()) {
            use(query.input, sink.key);
            use(query.input, Lists.transform(sink.columns, each -> each.value));
        }
    }

    private void use(Stream stream, List<Expr> expressions) {
        BitSet fields = usedFields.computeIfAbsent(stream, unused -> new BitSet());
        expressions.forEach(each -> each.collectFields(fields));
    }
}
