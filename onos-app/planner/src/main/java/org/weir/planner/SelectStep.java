package org.weir.planner;

import com.google.common.collect.Lists;
import java.util.List;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Place;
import org.weir.language.plan.Select;
import org.weir.language.plan.Type;

/** Filters and projects rows. With several inputs, it is a stream that several statements write. */
final class SelectStep extends Step {
    private static final double SHARE_EQUAL = 0.1;
    static final double SHARE_OTHERWISE = 0.3;

    /** Whether rows keep their input's fields. */
    final boolean passesFields;

    /** Whether statements read its rows, rather than only sinks or state. */
    final boolean inserts;

    private final String clauses;
    private final List<Type> types;
    private final Place place;
    private final double share;

    SelectStep(String name, Select select, boolean inserts, Place place) {
        super("select", name);
        this.passesFields = select.columns.isEmpty();
        this.inserts = inserts;
        this.clauses = Definitions.select(select.conditions, select.columns, inserts);
        this.types =
                passesFields && select.stream != null
                        ? Lists.transform(select.stream.fields, each -> each.type)
                        : Lists.transform(select.columns, each -> each.type);
        this.place = place;
        this.share =
                select.conditions.stream()
                        .mapToDouble(each -> each.is("=") ? SHARE_EQUAL : SHARE_OTHERWISE)
                        .reduce(1, (a, b) -> a * b);
        read(select.conditions);
        read(select.columns);
    }

    /** Passes the rows of one shard. */
    SelectStep(SelectStep input, List<Integer> key, int shard, int shards) {
        super("select", input.name + ", shard " + (shard + 1));
        List<Expr> fields =
                Lists.transform(key, index -> Expr.field(index, input.types.get(index)));
        this.passesFields = true;
        this.inserts = false;
        this.clauses = Definitions.shard(fields, shard, shards);
        this.types = input.types;
        this.place = Place.ANYWHERE;
        this.share = 1.0 / shards;
        read(fields);
    }

    @Override
    String clauses() {
        return clauses;
    }

    @Override
    List<Type> types() {
        return types;
    }

    @Override
    Place place() {
        return place;
    }

    @Override
    double rate(double inputRate) {
        return inputRate * share;
    }
}
