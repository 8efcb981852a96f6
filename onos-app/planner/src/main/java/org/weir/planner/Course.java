package org.weir.planner;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import java.util.List;
import javax.annotation.Nullable;
import org.weir.api.Facilities;
import org.weir.api.Slice;
import org.weir.language.plan.Field;
import org.weir.language.plan.Query;

/** The way of one statement's rows through processors. Immutable. */
final class Course {
    final String pipeline;

    /** The id of the statement's last operator, as written. */
    final long statement;

    final List<Field> fields;
    final List<Stop> stops;

    Course(String pipeline, long statement, Query query, Facilities facilities) {
        this.pipeline = pipeline;
        this.statement = statement;
        this.fields = query.fields;
        this.stops =
                query.chain.stream()
                        .map(visit -> new Stop(Slice.of(pipeline), visit, facilities))
                        .collect(toList());
    }

    /** Stands for all that is left to do from one stop on, so that old and new courses share it. */
    long restFrom(int stop) {
        return Operator.idOf(
                Operator.format(statement),
                Lists.transform(fields, each -> Sexp.quote(each.name) + each.type).toString(),
                stops.subList(stop, stops.size()).toString());
    }

    /** Stays the same when the chain is reordered. */
    long idOf(Stop stop) {
        return Operator.idOf("stop", Operator.format(statement), stop.visit.name);
    }

    /** Whether the catalog has its statement, with the same columns. */
    boolean fits(Catalog catalog) {
        return catalog.find(pipeline)
                .map(program -> program.statements.get(statement))
                .filter(query -> query.fields.equals(fields))
                .isPresent();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Course && restFrom(0) == ((Course) other).restFrom(0);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(statement);
    }
}
