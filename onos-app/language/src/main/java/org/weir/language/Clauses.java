package org.weir.language;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.weir.language.grammar.EplParser.OutputContext;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.plan.Expr;

/** What follows a statement's from clause, and which of Esper's query shapes that gives. */
final class Clauses {
    final List<Expr> where = new ArrayList<>();
    final List<Expr> groups = new ArrayList<>();
    final List<Expr> having = new ArrayList<>();
    final Optional<Map.Entry<String, Long>> throttle;

    /** The calls of aggregates, and those of prev and prior, each once. */
    final List<Expr> aggregates;

    final List<Expr> lookbacks;
    final boolean rowPerGroup;

    private final QueryContext query;
    private final Origin origin;

    Clauses(QueryContext query, Origin origin, Selection selection) {
        this.query = query;
        this.origin = origin;
        Expressions expressions = new Expressions(origin.scope());
        if (query.where != null) {
            Comparisons.addConjuncts(expressions.condition(query.where), where);
            if (origin instanceof StreamOrigin && origin.window().isEmpty()) {
                new StrictFilters(origin.scope()).check(query.where); // Esper makes a filter of it.
            }
        }
        query.groups.forEach(
                node ->
                        groups.add(
                                Expressions.key(
                                        node, expressions.stateless(node, "'group by'", false))));
        if (query.having != null) {
            Comparisons.addConjuncts(expressions.condition(query.having), having);
        }
        this.throttle = Optional.ofNullable(query.output()).map(Clauses::readThrottle);

        List<Expr> results = ImmutableList.copyOf(Iterables.concat(selection.values(), having));
        List<Expr> all = ImmutableList.copyOf(Iterables.concat(results, where));
        this.aggregates = find(results, Aggregates::isAggregate);
        this.lookbacks = find(all, Aggregates::isLookback);
        this.rowPerGroup =
                (!aggregates.isEmpty() || !groups.isEmpty())
                        && !selection.hasStar()
                        && fields(groups).containsAll(fields(results));

        checkSize(all);
        checkState();
        checkLookbacks();
        checkGrouping(results);
    }

    private static Map.Entry<String, Long> readThrottle(OutputContext node) {
        String kind = node.kind == null ? "" : node.kind.getText().toLowerCase(Locale.ROOT);
        if (!kind.equals("first") && !kind.equals("last")) {
            throw Errors.at(
                    node,
                    "this 'output' is not supported, only 'output first every' and 'output last every'");
        }
        return Map.entry(kind, Periods.read(node.period()));
    }

    private static List<Expr> find(List<Expr> expressions, Predicate<Expr> test) {
        Set<Expr> found = new LinkedHashSet<>();
        expressions.forEach(each -> each.collect(test, found));
        return List.copyOf(found);
    }

    /** Returns the fields that are read outside of aggregates. */
    private static Set<Expr> fields(List<Expr> expressions) {
        return find(expressions, each -> each.is(Expr.FIELD) || Aggregates.isAggregate(each))
                .stream()
                .filter(each -> each.is(Expr.FIELD))
                .collect(toSet());
    }

    private void checkSize(List<Expr> all) {
        List<Expr> ofWindow = origin.window().map(Windows::expressions).orElse(List.of());
        int steps = 0;
        for (Expr expr : Iterables.concat(all, groups, origin.filters(), ofWindow)) {
            steps += expr.steps;
        }
        Expressions.checkSteps(
                query.getStart(),
                Math.max(steps, where.size() + origin.filters().size() + having.size()));
    }

    /** Whether rows depend on anything but the one event or match that causes each. */
    boolean needState() {
        return rowPerGroup
                || !aggregates.isEmpty()
                || !lookbacks.isEmpty()
                || throttle.isPresent()
                || origin.window().filter(each -> !each.slides()).isPresent();
    }

    /** In this one shape, Esper also makes a row of an event that leaves the window. */
    boolean oldEventsGiveRows() {
        return !rowPerGroup
                && !groups.isEmpty()
                && origin.window().isPresent()
                && throttles("first");
    }

    private boolean throttles(String kind) {
        return throttle.filter(each -> each.getKey().equals(kind)).isPresent();
    }

    boolean whereLooksBack() {
        return !find(where, Aggregates::isLookback).isEmpty();
    }

    private void checkState() {
        if (!find(where, Aggregates::isAggregate).isEmpty()) {
            throw Errors.at(query.where, "a condition on an aggregate goes in 'having'");
        } else if (origin instanceof JoinOrigin && needState()) {
            throw Errors.at(
                    query,
                    "aggregates, groups, prev, prior and 'output' over a join are not supported: chain two statements with 'insert into'");
        }
    }

    private void checkLookbacks() {
        boolean hasPrev = lookbacks.stream().anyMatch(Aggregates::isPrev);
        if (hasPrev && origin.window().filter(Windows::hasOrder).isEmpty()) {
            throw Errors.at(query, "prev needs a length or time window: add one, or use prior");
        } else if (!lookbacks.isEmpty() && (rowPerGroup || origin instanceof PatternOrigin)) {
            throw Errors.at(
                    query,
                    "prev and prior are not supported over a pattern, or where each group gives one row");
        } else if (!lookbacks.isEmpty() && !groups.isEmpty() && throttle.isPresent()) {
            throw Errors.at(
                    query, "prev and prior are not supported with both 'group by' and 'output'");
        } else if (!lookbacks.isEmpty()
                && !having.isEmpty()
                && aggregates.isEmpty()
                && throttles("last")) {
            throw Errors.at(
                    query, "prev and prior are not supported with both 'having' and 'output last'");
        } else if (hasPrev && throttles("last")) {
            throw Errors.at(
                    query,
                    "prev is not supported with 'output last': chain two statements with 'insert into'");
        } else if (whereLooksBack()
                && (!aggregates.isEmpty() || !groups.isEmpty() || throttle.isPresent())) {
            throw Errors.at(
                    query.where,
                    "prev and prior in 'where' are not supported with aggregates, groups or 'output'");
        } else if (!aggregates.isEmpty() && !find(having, Aggregates::isPrev).isEmpty()) {
            throw Errors.at(
                    query.having, "prev cannot be in the 'having' of a statement with aggregates");
        }
    }

    private void checkGrouping(List<Expr> results) {
        List<Expr> loose =
                find(
                        results,
                        each ->
                                groups.contains(each)
                                        || each.is(Expr.FIELD)
                                        || Aggregates.isAggregate(each));
        if (rowPerGroup
                && loose.stream().anyMatch(each -> each.is(Expr.FIELD) && !groups.contains(each))) {
            throw Errors.at(
                    query,
                    "a field can be used beside 'group by' only within the very expression that is grouped by");
        }
        Set<Expr> allowed = new HashSet<>(fields(groups));
        find(having, Aggregates::isAggregate)
                .forEach(each -> allowed.addAll(fields(each.operands)));
        if (!groups.isEmpty() && !aggregates.isEmpty() && !allowed.containsAll(fields(having))) {
            throw Errors.at(
                    query.having,
                    "a field in 'having' must be in 'group by', or also within an aggregate there");
        } else if (!rowPerGroup
                && !groups.isEmpty()
                && !having.isEmpty()
                && throttles("last")
                && origin.window().filter(each -> !each.slides()).isPresent()) {
            throw Errors.at(
                    query.having,
                    "'having' with 'output last' over batches is not supported where each event gives a row: select only the keys and aggregates");
        }
    }
}
