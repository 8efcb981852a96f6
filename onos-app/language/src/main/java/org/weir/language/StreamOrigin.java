package org.weir.language;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import org.weir.language.grammar.EplParser.InputContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Select;

/** One stream, with its filter and its window. */
final class StreamOrigin implements Origin {
    final Scope.Relation relation;
    private final List<Expr> filters;
    private final Optional<Windows> window;

    StreamOrigin(InputContext node, int number, StreamGraph graph) {
        StreamGraph.Draft stream = graph.find(node.stream);
        if (node.alias != null) {
            Unsupported.refuseFeature(node.alias.getStart());
        }
        this.relation =
                new Scope.Relation(
                        number,
                        node.alias == null ? stream.name : Names.declared(node.alias),
                        stream);
        Expressions expressions = new Expressions(scope());
        this.filters = expressions.filters(node.filter());
        this.window = Windows.read(node.window(), expressions);
    }

    @Override
    public Scope scope() {
        return Scope.of(relation);
    }

    @Override
    public List<StreamGraph.Draft> streams() {
        return List.of(relation.stream);
    }

    @Override
    public List<Expr> filters() {
        return filters;
    }

    @Override
    public Optional<Windows> window() {
        return window;
    }

    @Override
    public Select select(StreamGraph graph, List<Expr> conditions, List<Expr> columns) {
        return new Select(
                graph.resolve(relation.stream),
                null,
                Lists.transform(conditions, Scope::local),
                Lists.transform(columns, Scope::local));
    }
}
