package org.weir.planner;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.Field;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;

/** A place in a pipeline whose rows users can look at: a source, a stream or a statement. */
public final class Tap {
    /** There are several after shards. */
    public final List<Long> operators;

    public final List<String> fields;

    /** Whether its rows are events as they were sent. */
    public final boolean verbatim;

    private Tap(List<Long> operators, List<Field> fields, boolean verbatim) {
        this.operators = operators;
        this.fields = Lists.transform(fields, each -> each.name);
        this.verbatim = verbatim;
    }

    /** Returns a pipeline's, by name, with the last statement last. */
    public static Map<String, Tap> allOf(Graph graph, Program program) {
        Map<String, Tap> taps = new LinkedHashMap<>();
        for (Source source : program.sources) {
            taps.put(
                    source.inlet.toString(),
                    new Tap(List.of(Operator.idOf(source.inlet)), List.of(), true));
        }
        for (Stream stream : Iterables.concat(program.pipeline.imports, program.pipeline.streams)) {
            List<Long> operators = graph.resolved(Operator.idOf(stream));
            if (!operators.isEmpty()) {
                taps.put(stream.name, new Tap(operators, stream.fields, stream.verbatim));
            }
        }
        program.statements.forEach(
                (id, query) -> {
                    Stream passed = query.select.columns.isEmpty() ? query.select.stream : null;
                    String name = query.label;
                    for (int copy = 2; taps.containsKey(name); copy++) {
                        name = query.label + " (" + copy + ")";
                    }
                    taps.put(
                            name,
                            new Tap(
                                    graph.resolved(id),
                                    query.fields,
                                    passed != null && passed.verbatim));
                });
        return taps;
    }

    /** Returns the operators that give a pipeline its events. */
    public static Set<Long> entrancesOf(Graph graph, Program program) {
        Set<Long> ids = new HashSet<>();
        for (Stream stream :
                Iterables.concat(
                        program.pipeline.imports,
                        Iterables.filter(program.pipeline.streams, each -> each.source != null))) {
            ids.addAll(graph.resolved(Operator.idOf(stream)));
        }
        return ids;
    }
}
