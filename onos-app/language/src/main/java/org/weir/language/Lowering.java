package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.plan.Aggregation;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Select;
import org.weir.language.plan.Window;

/** Turns a statement with a window, aggregates or 'output' into the steps that a switch runs. */
final class Lowering {
    private final Origin origin;
    private final Clauses clauses;
    private final QueryContext query;

    /** What the window is given of each event. */
    private final Projection input;

    private Lowering(QueryContext query, Origin origin, Clauses clauses) {
        this.query = query;
        this.origin = origin;
        this.clauses = clauses;
        this.input = new Projection(query);
    }

    /** Without columns, rows pass with their fields, which only a stateless statement may ask. */
    static Select plan(
            QueryContext query,
            Origin origin,
            Clauses clauses,
            StreamGraph graph,
            List<Expr> columns,
            boolean verbatim) {
        if (clauses.needState()) {
            return new Lowering(query, origin, clauses).aggregate(graph, columns, verbatim);
        }
        return origin.select(
                graph,
                ImmutableList.copyOf(
                        Iterables.concat(origin.filters(), clauses.where, clauses.having)),
                columns);
    }

    /** A window that slides changes no row, unless something looks into it. */
    private Optional<Windows> window() {
        boolean looksIn =
                clauses.rowPerGroup
                        || clauses.oldEventsGiveRows()
                        || !clauses.aggregates.isEmpty()
                        || clauses.lookbacks.stream().anyMatch(Aggregates::isPrev);
        return origin.window().filter(each -> looksIn || !each.slides());
    }

    private Select aggregate(StreamGraph graph, List<Expr> columns, boolean verbatim) {
        List<Expr> filters = new ArrayList<>(origin.filters());
        List<Expr> having = new ArrayList<>(clauses.having);
        Optional<Integer> condition = Optional.empty();
        if (clauses.whereLooksBack()) {
            having.addAll(clauses.where);
        } else if (origin.window().isPresent()) {
            condition = Comparisons.all(clauses.where).map(input::add);
        } else {
            filters.addAll(clauses.where);
        }

        Optional<Window> window = window().map(each -> each.plan(input));
        List<Integer> groups = input.addAll(clauses.groups);
        List<Aggregation.Call> aggregates = plan(clauses.aggregates);
        List<Aggregation.Call> lookbacks = plan(clauses.lookbacks);

        // The first pass finds all input columns, after which the results have their places.
        onRow(having);
        onRow(columns);
        Projection.checkWidth(query, input.columns().size() + aggregates.size() + lookbacks.size());
        Aggregation step =
                new Aggregation(
                        origin.select(graph, filters, input.columns()),
                        window,
                        condition,
                        groups,
                        aggregates,
                        lookbacks,
                        new Aggregation.Output(
                                clauses.rowPerGroup, onRow(having), clauses.throttle, verbatim));
        return new Select(null, step, List.of(), onRow(columns));
    }

    private List<Aggregation.Call> plan(List<Expr> calls) {
        return calls.stream().map(each -> Aggregates.plan(each, input)).collect(toList());
    }

    private List<Expr> onRow(List<Expr> expressions) {
        return expressions.stream().map(each -> each.rewrite(this::column)).collect(toList());
    }

    private @Nullable Expr column(Expr expr) {
        int first = input.columns().size();
        if (Aggregates.isAggregate(expr)) {
            return Expr.field(first + clauses.aggregates.indexOf(expr), expr.type);
        } else if (Aggregates.isLookback(expr)) {
            return Expr.field(
                    first + clauses.aggregates.size() + clauses.lookbacks.indexOf(expr), expr.type);
        }
        return expr.is(Expr.FIELD) || clauses.groups.contains(expr)
                ? Expr.field(input.add(expr), expr.type)
                : null;
    }
}
