package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Matching;
import org.weir.language.plan.Select;

/** A pattern, lowered to filters that wait by key wherever a condition allows it. */
final class PatternOrigin implements Origin {
    private final QueryContext query;
    private final Terms terms;
    private final Optional<Windows> window;

    PatternOrigin(QueryContext query, StreamGraph graph) {
        this.query = query;
        this.terms = new Terms(query.from().pattern(), graph);
        this.window = Windows.read(query.from().window(), new Expressions(scope()));
    }

    @Override
    public Scope scope() {
        return new Scope(terms.tagged(), List.of());
    }

    @Override
    public List<StreamGraph.Draft> streams() {
        Map<String, StreamGraph.Draft> streams = new LinkedHashMap<>();
        terms.relations.forEach(each -> streams.putIfAbsent(each.stream.name, each.stream));
        return List.copyOf(streams.values());
    }

    @Override
    public List<Expr> filters() {
        return List.of();
    }

    @Override
    public Optional<Windows> window() {
        return window;
    }

    @Override
    public Select select(StreamGraph graph, List<Expr> conditions, List<Expr> columns) {
        Layout layout = new Layout();
        List<Expr> where = layout.row.through(conditions);
        List<Expr> selected = layout.row.through(columns);
        return new Select(null, layout.finish(graph), where, selected);
    }

    private final class Layout {
        /** Each of its columns reads one filter's event. */
        final Projection row = new Projection(query);

        private final List<StreamGraph.Draft> streams = streams();
        private final List<Projection> inputs =
                streams.stream().map(each -> new Projection(query)).collect(toList());
        private final Map<Integer, List<Expr>> prefilters = new HashMap<>();

        private int inputOf(Scope.Relation relation) {
            return Iterables.indexOf(streams, each -> each.name.equals(relation.stream.name));
        }

        Matching finish(StreamGraph graph) {
            List<Matching.Filter> filters =
                    terms.relations.stream().map(this::filter).collect(toList());
            List<Map.Entry<Integer, Integer>> columns = new ArrayList<>();
            for (Expr column : row.columns()) {
                int filter = Iterables.getOnlyElement(Scope.readBy(column));
                columns.add(
                        Map.entry(
                                filter,
                                inputs.get(filters.get(filter).input).add(Scope.local(column))));
            }
            List<Select> selects = new ArrayList<>();
            for (int i = 0; i < streams.size(); i++) {
                selects.add(
                        new Select(
                                graph.resolve(streams.get(i)),
                                null,
                                prefilters.getOrDefault(i, List.of()),
                                inputs.get(i).columns()));
            }
            return new Matching(selects, terms.root, filters, columns);
        }

        private Matching.Filter filter(Scope.Relation relation) {
            int input = inputOf(relation);
            Set<Integer> own = Set.of(relation.number);
            List<Expr> alone = new ArrayList<>();
            List<Integer> key = new ArrayList<>();
            List<Integer> equalTo = new ArrayList<>();
            List<Expr> where = new ArrayList<>();
            for (Expr condition : terms.conditions.get(relation.number)) {
                List<Set<Integer>> sides = Lists.transform(condition.operands, Scope::readBy);
                int side = sides.indexOf(own);
                if (own.containsAll(Scope.readBy(condition))) {
                    alone.add(Scope.local(condition));
                } else if (condition.is("=") && side >= 0 && sides.get(1 - side).size() == 1) {
                    key.add(inputs.get(input).add(Scope.local(condition.operands.get(side))));
                    equalTo.add(row.add(condition.operands.get(1 - side)));
                } else {
                    where.add(row.through(condition));
                }
            }

            // One event must reach all filters on its stream together.
            if (terms.relations.stream().filter(each -> inputOf(each) == input).count() == 1) {
                prefilters.put(input, List.copyOf(alone));
                alone.clear();
            }
            return new Matching.Filter(
                    input, Comparisons.all(alone).map(inputs.get(input)::add), key, equalTo, where);
        }
    }
}
