package org.weir.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.weir.api.Slice;
import org.weir.api.Text;
import org.weir.api.WeirService;
import org.weir.language.grammar.EplParser.FieldContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.grammar.EplParser.PipelineContext;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.grammar.EplParser.SchemaContext;
import org.weir.language.grammar.EplParser.StatementContext;
import org.weir.language.plan.Column;
import org.weir.language.plan.Field;
import org.weir.language.plan.Pipeline;
import org.weir.language.plan.Place;
import org.weir.language.plan.Query;
import org.weir.language.plan.Select;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Stream;

/** Compiles one EPL file to a logical plan. The first fault throws, with its line and column. */
public final class EplCompiler {
    private final StreamGraph graph;
    private final String slice;

    /** Whether sources and sinks may be left out, as they may for a trial. */
    private final boolean lenient;

    private final List<Supplier<Query>> queries = new ArrayList<>();
    private final List<StreamGraph.Draft> offered = new ArrayList<>();
    private final Map<String, Integer> occurrences = new HashMap<>();
    private final Set<StreamGraph.Draft> madeByStar = new HashSet<>();
    private final Set<String> labels = new HashSet<>();

    private EplCompiler(StreamGraph graph, String slice, boolean lenient) {
        this.slice = slice;
        this.graph = graph;
        this.lenient = lenient;
    }

    /** The public streams of the other pipelines in its slice are given by name. */
    public static Pipeline compile(String name, String epl, Map<String, Stream> published) {
        Text.checkSize(epl.getBytes(UTF_8).length, WeirService.MAX_EPL_BYTES);
        return compile(name, epl, Syntax.parse(epl), published, false);
    }

    static Pipeline compile(
            String name,
            String epl,
            PipelineContext tree,
            Map<String, Stream> published,
            boolean lenient) {
        if (tree.statement().isEmpty()) {
            throw Errors.at(tree, "the pipeline has no statement");
        }
        EplCompiler compiler =
                new EplCompiler(new StreamGraph(name, published), Slice.of(name), lenient);
        tree.statement().forEach(compiler::read);

        compiler.offered.forEach(compiler::checkFed);
        List<Stream> streams = compiler.graph.streams();
        List<Query> queries = compiler.queries.stream().map(Supplier::get).collect(toList());
        if (queries.isEmpty() && compiler.offered.isEmpty() && !lenient) {
            throw Errors.at(
                    tree.getStop(),
                    "the pipeline does nothing: add a select, or mark a stream @public");
        }
        return new Pipeline(name, epl, streams, compiler.graph.imports(), queries);
    }

    private void checkFed(StreamGraph.Draft stream) {
        if (!lenient) {
            graph.checkFed(stream);
        }
    }

    private void read(StatementContext statement) {
        ListMultimap<String, Annotation> annotations = Annotation.readAll(statement);
        Optional<StreamGraph.Draft> written =
                statement.schema() != null
                        ? Optional.of(readSchema(statement.schema(), annotations))
                        : readQuery(statement.query(), annotations);
        for (Annotation annotation : annotations.get("public")) {
            StreamGraph.Draft stream =
                    written.orElseThrow(
                            () ->
                                    Errors.at(
                                            annotation.node,
                                            "only a schema or an 'insert into' can be public"));
            stream.publish();
            offered.add(stream);
        }
    }

    private StreamGraph.Draft readSchema(
            SchemaContext schema, ListMultimap<String, Annotation> annotations) {
        if (schema.kind != null
                && !Set.of("map", "objectarray")
                        .contains(schema.kind.getText().toLowerCase(Locale.ROOT))) {
            throw Errors.at(
                    schema.kind,
                    Errors.quote(schema.kind.getText()) + " schemas are not supported");
        }
        List<Field> fields = readFields(schema);
        Sources sources = null;
        if (annotations.containsKey("Source")) {
            sources =
                    new Sources(annotations.get("Source").get(0), annotations.get("Field"), fields);
            fields = sources.fields();
        } else if (annotations.containsKey("Field")) {
            throw Errors.at(annotations.get("Field").get(0).node, "@Field needs a @Source");
        }
        if (fields.isEmpty()) {
            throw Errors.at(schema.name(), "a schema needs at least one field");
        }
        return graph.declare(schema.name(), fields, sources == null ? null : sources.read(slice));
    }

    private static List<Field> readFields(SchemaContext schema) {
        Map<String, Field> fields = new LinkedHashMap<>();
        for (FieldContext field : schema.field()) {
            String name = Names.declared(field.name());
            if (fields.put(name, new Field(name, Typing.named(field.type))) != null) {
                throw Errors.at(field, "two fields are called " + Errors.quote(name));
            } else if (fields.size() > Limits.FIELDS) {
                throw Errors.at(field, "a schema has at most " + Limits.FIELDS + " fields");
            }
        }
        return List.copyOf(fields.values());
    }

    /** Returns the stream that the statement inserts into. */
    private Optional<StreamGraph.Draft> readQuery(
            QueryContext query, ListMultimap<String, Annotation> annotations) {
        Origin origin = Origin.read(query, graph);
        Selection selection = new Selection(query, origin.scope());
        boolean isChained = annotations.containsKey("Process");
        StreamGraph.Draft target =
                query.target == null ? null : insert(query.target, origin, selection, isChained);
        selection.settleTypes();
        Clauses clauses = new Clauses(query, origin, selection);
        if (target == null
                && !annotations.containsKey("Sink")
                && !annotations.containsKey("Act")
                && !isChained
                && !lenient) {
            throw Errors.at(
                    query,
                    "the rows of this statement go nowhere: give it a @Sink, or 'insert into'");
        }
        String label = label(query, annotations.get("Name"));
        String meaning =
                occurrences.merge(query.getText(), 1, Integer::sum) + " " + query.getText();
        String identity = annotations.containsKey("Name") ? "named " + label : meaning;
        Optional<Long> checkpoint =
                annotations.get("State").stream().findAny().flatMap(StateLimits::checkpoint);
        Place place =
                annotations.get("Place").stream()
                        .findAny()
                        .map(Places::read)
                        .orElse(Place.ANYWHERE);
        Map<String, Object> limits = limits(annotations.get("State"), origin, clauses);
        queries.add(
                () -> {
                    origin.streams().forEach(this::checkFed);
                    Stream written = target == null ? null : graph.resolve(target);
                    boolean wildcard = selection.isWildcard(origin) && !isChained;
                    List<Field> row = Column.fields(selection.columns());
                    boolean verbatim = wildcard && graph.resolve(origin.streams().get(0)).verbatim;
                    // Rows that meet others in a stream need every field, whatever their schema
                    // left unread.
                    boolean passesThrough =
                            wildcard
                                    && !clauses.needState()
                                    && (written == null || written.writers == 1);
                    Select select =
                            Lowering.plan(
                                    query,
                                    origin,
                                    clauses,
                                    graph,
                                    passesThrough ? List.of() : selection.values(),
                                    verbatim);
                    return new Query(
                            identity,
                            meaning,
                            label,
                            select,
                            row,
                            limits,
                            checkpoint,
                            place,
                            Chain.read(annotations.get("Process"), row),
                            annotations.get("Act").stream()
                                    .findAny()
                                    .map(act -> Acts.read(act, row)),
                            written,
                            sinks(annotations.get("Sink"), row, verbatim));
                });
        return Optional.ofNullable(target);
    }

    private String label(QueryContext query, List<Annotation> names) {
        if (names.isEmpty()) {
            return "line " + query.getStart().getLine();
        }
        String name = names.get(0).requiredString("value");
        if (!labels.add(name)) {
            throw Errors.at(names.get(0).node, "two statements are called " + Errors.quote(name));
        }
        return name;
    }

    private StreamGraph.Draft insert(
            NameContext name, Origin origin, Selection selection, boolean isChained) {
        Optional<StreamGraph.Draft> existing = graph.findOwn(name);
        existing.ifPresentOrElse(
                stream -> selection.fitTo(stream.name, stream.fields), selection::settleTypes);
        StreamGraph.Draft target =
                existing.orElseGet(
                        () -> graph.declare(name, Column.fields(selection.columns()), null));
        if (existing.isEmpty() && selection.hasStar()) {
            madeByStar.add(target);
        } else if (madeByStar.contains(target)) {
            throw Errors.at(
                    name,
                    "a stream that 'select *' makes has one writer: declare "
                            + Errors.quote(target.name)
                            + " with 'create schema'");
        }
        graph.connect(name, origin.streams(), target, selection.isWildcard(origin) && !isChained);
        return target;
    }

    private static Map<String, Object> limits(
            List<Annotation> given, Origin origin, Clauses clauses) {
        if (given.isEmpty()) {
            return Map.of();
        } else if (origin instanceof StreamOrigin && !clauses.needState()) {
            throw Errors.at(given.get(0).node, "this statement keeps no state");
        }
        return StateLimits.read(given.get(0), origin instanceof JoinOrigin || clauses.needState());
    }

    private List<Sink> sinks(List<Annotation> sinks, List<Field> row, boolean verbatim) {
        return sinks.stream()
                .map(sink -> new Sinks(sink, row).read(verbatim, slice))
                .collect(toList());
    }
}
