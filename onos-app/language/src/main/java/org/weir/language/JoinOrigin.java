package org.weir.language;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.weir.language.grammar.EplParser.ExpressionContext;
import org.weir.language.grammar.EplParser.FromContext;
import org.weir.language.grammar.EplParser.InputContext;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Join;
import org.weir.language.plan.Select;
import org.weir.language.plan.Window;

/** Two streams, joined on the equalities among the statement's conditions. */
final class JoinOrigin implements Origin {
    private final QueryContext query;
    private final List<StreamOrigin> sides = new ArrayList<>();
    private final List<Expr> on = new ArrayList<>();

    JoinOrigin(QueryContext query, StreamGraph graph) {
        this.query = query;
        FromContext from = query.from();
        for (InputContext input : from.input()) {
            if (sides.size() == 2) {
                throw Errors.at(input, "joins of more than two streams are not supported");
            }
            sides.add(new StreamOrigin(input, sides.size(), graph));
            check(input, Iterables.getLast(sides).window());
        }
        Scope.Relation left = sides.get(0).relation;
        Scope.Relation right = sides.get(1).relation;
        if (left.stream.name.equals(right.stream.name)) {
            throw Errors.at(
                    from.input(1),
                    "joining a stream with itself is not supported: use a pattern, or 'insert into'");
        } else if (left.alias.equals(right.alias)) {
            throw Errors.at(from.input(1), "both streams are called " + Errors.quote(left.alias));
        } else if (sides.stream().noneMatch(each -> each.window().isPresent())) {
            throw Errors.at(from.input(1), "only one stream of a join can be unidirectional");
        }
        from.expression().forEach(this::readOn);
    }

    private static void check(InputContext input, Optional<Windows> window) {
        if (window.isPresent() == (input.UNIDIRECTIONAL() != null)) {
            throw Errors.at(
                    input, "each stream of a join needs either a window or 'unidirectional'");
        } else if (window.filter(Windows::isBatch).isPresent()) {
            throw Errors.at(input, "batch windows in a join are not supported");
        }
    }

    private void readOn(ExpressionContext node) {
        Comparisons.addConjuncts(new Expressions(scope()).stateless(node, "'on'", true), on);
        for (Expr condition : on) {
            if (keyOf(condition).isEmpty()
                    || !condition.operands.stream().allMatch(JoinOrigin::isField)
                    || !node.getText().matches("[^()]*")) {
                throw Errors.at(
                        node,
                        "'on' takes only equalities of the two streams' fields: put the rest in 'where'");
            }
        }
    }

    private static boolean isField(Expr expr) {
        return expr.is(Expr.FIELD) || (expr.is("cast") && isField(expr.operands.get(0)));
    }

    /** Returns the left and the right side of an equality between the streams, or nothing. */
    private static List<Expr> keyOf(Expr condition) {
        List<Set<Integer>> read = Lists.transform(condition.operands, Scope::readBy);
        List<Set<Integer>> inOrder = List.of(Set.of(0), Set.of(1));
        if (condition.is("=") && read.equals(inOrder)) {
            return condition.operands;
        }
        return condition.is("=") && Lists.reverse(read).equals(inOrder)
                ? Lists.reverse(condition.operands)
                : List.of();
    }

    @Override
    public Scope scope() {
        return Scope.of(sides.get(0).relation, sides.get(1).relation);
    }

    @Override
    public List<StreamGraph.Draft> streams() {
        return Lists.transform(sides, each -> each.relation.stream);
    }

    @Override
    public List<Expr> filters() {
        return on;
    }

    @Override
    public Optional<Windows> window() {
        return Optional.empty();
    }

    @Override
    public Select select(StreamGraph graph, List<Expr> conditions, List<Expr> columns) {
        List<List<Expr>> keys =
                conditions.stream()
                        .map(JoinOrigin::keyOf)
                        .filter(each -> !each.isEmpty())
                        .distinct()
                        .collect(toList());
        List<Expr> rest =
                conditions.stream().filter(each -> keyOf(each).isEmpty()).collect(toList());
        Projection read = new Projection(query);
        read.through(rest);
        read.through(columns);

        Projection row = new Projection(query);
        List<Join.Side> planned = new ArrayList<>();
        for (StreamOrigin side : sides) {
            int number = side.relation.number;
            Projection kept = new Projection(query);
            List<Integer> key = kept.addAll(Lists.transform(keys, each -> each.get(number)));
            Optional<Window> window = side.window().map(each -> each.plan(kept));
            read.columns().stream()
                    .filter(each -> Scope.readBy(each).contains(number))
                    .forEach(kept::add);
            // A constant may be a column of both sides, and each has its place in the row.
            kept.columns()
                    .forEach(
                            each ->
                                    row.add(
                                            Scope.readBy(each).isEmpty()
                                                    ? Expr.of("side " + number, each.type, each)
                                                    : each));
            planned.add(
                    new Join.Side(side.select(graph, side.filters(), kept.columns()), window, key));
        }
        return new Select(
                null,
                new Join(planned.get(0), planned.get(1)),
                row.through(rest),
                row.through(columns));
    }
}
