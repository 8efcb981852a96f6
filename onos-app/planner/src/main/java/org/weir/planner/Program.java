package org.weir.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.weir.language.plan.Act;
import org.weir.language.plan.Expr;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Pipeline;
import org.weir.language.plan.Place;
import org.weir.language.plan.Query;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Select;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;
import org.weir.language.plan.Type;

/** A pipeline as operators, as far as they depend on no other pipeline and not on the network. */
public final class Program {
    /** Each takes a channel, and a switch has room for only so many. */
    private static final int MOST_TREES = 256;

    /** An encoder, and a source and a decoder for the replies. */
    private static final int OPERATORS_OF_A_VISIT = 3;

    public final Pipeline pipeline;
    public final List<Source> sources = new ArrayList<>();
    public final List<Receiver> receivers = new ArrayList<>();
    public final Set<NextHop> nextHops = new LinkedHashSet<>();

    /** All operators after the decoders. */
    final Map<Long, Node> nodes = new LinkedHashMap<>();

    /** The encoders that each statement's last operator feeds. */
    final SetMultimap<Long, Long> sinks = LinkedHashMultimap.create();

    /** By the id of each one's last operator. */
    final Map<Long, Query> statements = new LinkedHashMap<>();

    /** Those of them whose rows pass processors. */
    final Map<Long, Query> chained = new LinkedHashMap<>();

    public final List<Actor> actors = new ArrayList<>();

    int statefulOperators;

    /** In milliseconds. */
    public double maxLatency = Place.ANYWHERE.latency;

    /** The fields that its statements read, by the stream that they read them from. */
    final Map<Stream, BitSet> usedFields = new HashMap<>();

    /** For each stream whose rows keep another stream's fields, that other stream. */
    final Map<Stream, Stream> aliases = new HashMap<>();

    /** Whether none of its operators can come to depend on where another one runs. */
    final boolean isPlain;

    /** The encoders of statements with several sinks, whose rows travel as a tree. */
    final Set<Long> treeEnds = new HashSet<>();

    Program(Pipeline pipeline) {
        this.pipeline = pipeline;
        pipeline.streams.stream()
                .map(each -> each.source)
                .filter(Objects::nonNull)
                .forEach(sources::add);
        ListMultimap<Stream, Long> writers = LinkedListMultimap.create();
        for (Query query : pipeline.queries) {
            long id = addSelect(query);
            statements.put(id, query);
            if (!query.chain.isEmpty()) {
                chained.put(id, query);
            }
            query.act.ifPresent(act -> addActor(query, id, act));
            if (query.target != null && query.target.writers > 1) {
                writers.put(query.target, id);
            }
            query.sinks.forEach(sink -> addSink(query, id, sink));
            maxLatency = Math.min(maxLatency, query.place.latency);
        }
        for (Stream stream : writers.keySet()) {
            Select all = new Select(stream, null, List.of(), List.of());
            add(
                    Operator.idOf(stream),
                    new SelectStep(stream.name, all, false, Place.ANYWHERE),
                    List.copyOf(writers.get(stream)));
        }
        isPlain =
                statefulOperators == 0
                        && writers.isEmpty()
                        && pipeline.streams.stream().noneMatch(each -> each.isPublic)
                        && pipeline.queries.stream().noneMatch(each -> each.place.namesSwitches());
        sinks.asMap().values().stream()
                .filter(each -> each.size() > 1)
                .limit(MOST_TREES)
                .forEach(treeEnds::addAll);
    }

    int size() {
        return nodes.size() + 2 * sources.size() + chained.size() + OPERATORS_OF_A_VISIT * visits();
    }

    int visits() {
        return chained.values().stream().mapToInt(each -> each.chain.size()).sum();
    }

    /** Returns the functions of processors that it calls for. */
    public Set<String> functions() {
        Set<String> functions = new HashSet<>(Lists.transform(actors, each -> each.act.function));
        chained.values()
                .forEach(query -> query.chain.forEach(visit -> functions.add(visit.function)));
        return functions;
    }

    private void add(long id, Step step, List<Long> inputs) {
        nodes.put(id, new Node(id, step, inputs));
    }

    private long addSelect(Query query) {
        Stream target = query.target;
        long id =
                target != null && target.writers == 1
                        ? Operator.idOf(target)
                        : Operator.idOf("query", pipeline.name, query.identity);
        Place place = query.select.stateful == null ? query.place : Place.ANYWHERE;
        add(
                id,
                new SelectStep(query.label, query.select, target != null, place),
                List.of(addInput(query, query.select, "")));
        if (target != null && query.select.stream != null && query.select.columns.isEmpty()) {
            aliases.put(target, query.select.stream);
        }
        return id;
    }

    /** The path tells the steps of one statement apart. It is empty for the last. */
    private long addInput(Query query, Select select, String path) {
        if (select.stream != null) {
            use(select.stream, select.conditions);
            use(select.stream, select.columns);
            return Operator.idOf(select.stream);
        }
        StateStep step = new StateStep(requireNonNull(select.stateful), query, path.isEmpty());
        long id = Operator.idOf("state", pipeline.name, query.meaning, path);
        List<Long> inputs = new ArrayList<>();
        for (Select input : step.stateful.inputs) {
            long inputId = Operator.inputOf(id, inputs.size());
            add(
                    inputId,
                    new SelectStep(
                            query.label + ", input",
                            step.splits ? withSummary(input) : input,
                            false,
                            Place.ANYWHERE),
                    List.of(addInput(query, input, path + "/" + inputs.size())));
            inputs.add(inputId);
        }
        add(id, step, inputs);
        statefulOperators++;
        return id;
    }

    /** An event has the same shape as a summary, so a partial aggregate can come and go. */
    private static Select withSummary(Select input) {
        List<Expr> columns = new ArrayList<>(input.columns);
        columns.add(Expr.constant(Type.STRING, null));
        return new Select(input.stream, input.stateful, input.conditions, columns);
    }

    private void addSink(Query query, long input, Sink sink) {
        String clauses = Definitions.sink(sink);
        long id = Operator.idOf("sink", pipeline.name, clauses, Integer.toString(sink.mtu));
        if (!nodes.containsKey(id)) {
            add(id, new Encoder(sink, clauses), new ArrayList<>());
            receivers.addAll(sink.receivers);
            sink.receivers.forEach(each -> nextHops.add(each.nextHop));
        }
        requireNonNull(nodes.get(id)).inputs.add(input);
        sinks.put(input, id);

        usePassed(query, sink.key);
        usePassed(query, Lists.transform(sink.columns, each -> each.value));
    }

    private void addActor(Query query, long input, Act act) {
        Actor actor = new Actor(pipeline.name, query, act);
        actors.add(actor);
        add(Operator.idOf("act", Operator.format(actor.label)), new ActStep(actor), List.of(input));
        usePassed(query, Lists.transform(act.columns, each -> each.value));
    }

    /** Where rows keep their input's fields, what reads them uses that input's. */
    private void usePassed(Query query, List<Expr> expressions) {
        if (query.select.stream != null && query.select.columns.isEmpty()) {
            use(query.select.stream, expressions);
        }
    }

    private void use(Stream stream, List<Expr> expressions) {
        BitSet fields = usedFields.computeIfAbsent(stream, unused -> new BitSet());
        expressions.forEach(each -> each.collectFields(fields));
    }
}
