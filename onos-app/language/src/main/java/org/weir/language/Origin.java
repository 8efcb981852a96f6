package org.weir.language;

import java.util.List;
import java.util.Optional;
import org.weir.language.grammar.EplParser.FromContext;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Select;

/** A statement's from clause. */
interface Origin {
    Scope scope();

    /** The streams that it reads. */
    List<StreamGraph.Draft> streams();

    /** The conditions that hold before any window. */
    List<Expr> filters();

    /** The window over its rows. */
    Optional<Windows> window();

    /** Takes expressions in its scope. Call once, after all statements have been read. */
    Select select(StreamGraph graph, List<Expr> conditions, List<Expr> columns);

    static Origin read(QueryContext query, StreamGraph graph) {
        FromContext from = query.from();
        if (from.pattern() != null) {
            return new PatternOrigin(query, graph);
        } else if (from.input().size() > 1) {
            return new JoinOrigin(query, graph);
        }
        StreamOrigin stream = new StreamOrigin(from.input(0), 0, graph);
        if (from.input(0).UNIDIRECTIONAL() != null) {
            throw Errors.at(
                    from.input(0).UNIDIRECTIONAL().getSymbol(), "only a join has a direction");
        }
        return stream;
    }
}
