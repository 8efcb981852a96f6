package org.weir.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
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
import org.weir.language.plan.Select;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stateful;
import org.weir.language.plan.Stream;

/** A pipeline as operators, as far as they depend on no other pipeline and not on the network. */
public final class Program {
    public final Pipeline pipeline;
    public final List<Source> sources = new ArrayList<>();
    public final List<Receiver> receivers = new ArrayList<>();
    public final Set<NextHop> nextHops = new LinkedHashSet<>();

    /** The definitions of the operators between decoders and encoders. */
    final Map<Long, String> steps = new HashMap<>();

    int statefulOperators;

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
            if (query.target != null && query.target.writers > 1) {
                writers.computeIfAbsent(query.target, stream -> new ArrayList<>()).add(id);
            }
            query.sinks.forEach(sink -> addSink(query, id, sink));
        }
        writers.forEach(
                (stream, ids) -> {
                    add(new Operator(Operator.idOf(stream), "select", stream.name));
                    steps.put(
                            Operator.idOf(stream),
                            Definitions.select(ids, List.of(), List.of(), false));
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
                target != null && target.writers == 1
                        ? Operator.idOf(target)
                        : Operator.idOf("query", pipeline.name, query.identity);
        addSelect(query, query.select, id, "", target != null);
        if (target != null && query.select.stream != null && query.select.columns.isEmpty()) {
            aliases.put(target, query.select.stream);
        }
        return id;
    }

    /** The path tells the steps of one statement apart. It is empty for the last. */
    private void addSelect(Query query, Select select, long id, String path, boolean inserts) {
        long input;
        if (select.stream != null) {
            input = Operator.idOf(select.stream);
            use(select.stream, select.conditions);
            use(select.stream, select.columns);
        } else {
            input = addStateful(query, requireNonNull(select.stateful), path);
        }
        add(new Operator(id, "select", query.label + (path.isEmpty() ? "" : ", input")));
        steps.put(
                id, Definitions.select(List.of(input), select.conditions, select.columns, inserts));
    }

    private long addStateful(Query query, Stateful step, String path) {
        List<Long> inputs = new ArrayList<>();
        for (Select input : step.inputs) {
            String below = path + "/" + inputs.size();
            inputs.add(Operator.idOf("input", pipeline.name, query.meaning, below));
            addSelect(query, input, Iterables.getLast(inputs), below, false);
        }
        long id = Operator.idOf("state", pipeline.name, query.meaning, path);
        add(new Operator(id, StateDefinitions.kind(step), query.label));
        steps.put(id, StateDefinitions.define(step, inputs, query.limits));
        statefulOperators++;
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
        Stream passed = query.select.stream;
        if (passed != null && query.select.columns.isEmpty()) {
            use(passed, sink.key);
            use(passed, Lists.transform(sink.columns, each -> each.value));
        }
    }

    private void use(Stream stream, List<Expr> expressions) {
        BitSet fields = usedFields.computeIfAbsent(stream, unused -> new BitSet());
        expressions.forEach(each -> each.collectFields(fields));
    }
}
