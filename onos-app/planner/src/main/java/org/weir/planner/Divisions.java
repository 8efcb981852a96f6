package org.weir.planner;

import java.util.List;
import java.util.Set;
import org.weir.language.plan.Aggregation;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Stateful;
import org.weir.language.plan.Type;
import org.weir.language.plan.Window;

/** Says where the work of one step can be divided without changing its rows. */
final class Divisions {
    private static final int MOST_COLUMNS = 64;

    /** In shorter batches, the time that a summary is on its way would be much of the batch. */
    private static final long SHORTEST_BATCH = 100;

    private Divisions() {}

    /** To time batches, summing up near the producers is no more than a delay on the way. */
    static boolean splits(Stateful step) {
        if (!(step instanceof Aggregation)) {
            return false;
        }
        Aggregation window = (Aggregation) step;
        List<Expr> columns = step.inputs.get(0).columns;
        return window.output.rowPerGroup
                && window.window
                        .filter(
                                it ->
                                        it.kind == Window.Kind.TIME_BATCH
                                                && it.keys.isEmpty()
                                                && it.size >= SHORTEST_BATCH)
                        .isPresent()
                && columns.size() < MOST_COLUMNS
                && window.aggregates.stream().allMatch(call -> hasSummary(call, columns));
    }

    private static boolean hasSummary(Aggregation.Call call, List<Expr> columns) {
        return Set.of("min", "max", "first", "last").contains(call.function)
                ? columns.get(call.arguments.get(0).intValue()).type != Type.STRING
                : !call.function.equals("distinct");
    }

    /** Returns columns such that no row depends on an event with other values in them. */
    static List<Integer> shardKey(Stateful step) {
        if (!(step instanceof Aggregation)) {
            return List.of();
        }
        Aggregation window = (Aggregation) step;
        List<Integer> key = window.window.map(it -> it.keys).orElse(window.groups);
        boolean mixesKeys =
                window.output.throttle.isPresent()
                        || window.lookbacks.stream().anyMatch(call -> call.function.equals("prior"))
                        || ((window.output.rowPerGroup || !window.aggregates.isEmpty())
                                && !window.groups.containsAll(key));
        return mixesKeys ? List.of() : key;
    }
}
