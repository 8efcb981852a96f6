package org.weir.planner;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.weir.language.plan.Aggregation;
import org.weir.language.plan.Matching;
import org.weir.language.plan.Place;
import org.weir.language.plan.Query;
import org.weir.language.plan.Stateful;
import org.weir.language.plan.Window;

/** A window, a join or a pattern. */
final class StateStep extends Step {
    static final double USUAL_KEYS = 100;
    private static final double BYTES_FOR_A_KEY = 200;
    private static final double SHARE_MATCHED = 0.1;

    final Stateful stateful;
    final Query query;

    /** Whether partial aggregates near the producers can feed it. */
    final boolean splits;

    /** The columns by which it could be sharded, if any. */
    final List<Integer> shardKey;

    /** Into how many parts the statement's state is cut. */
    final int shards;

    private final String clauses;

    /** Only the last step of a statement can be sharded. */
    StateStep(Stateful stateful, Query query, boolean isLast) {
        super(StateDefinitions.kind(stateful), query.label);
        this.stateful = stateful;
        this.query = query;
        this.splits = Divisions.splits(stateful);
        this.shardKey =
                isLast && query.target == null && query.chain.isEmpty()
                        ? Divisions.shardKey(stateful)
                        : List.of();
        this.shards = 1;
        this.clauses = StateDefinitions.define(stateful, splits);
    }

    StateStep(StateStep whole, int shard, int shards) {
        super(whole.kind, whole.name + ", shard " + (shard + 1));
        this.stateful = whole.stateful;
        this.query = whole.query;
        this.splits = false;
        this.shardKey = List.of();
        this.shards = shards;
        this.clauses = whole.clauses;
    }

    /** Returns how many columns of an input it takes. The last may be for summaries. */
    int width(int input) {
        return stateful.inputs.get(input).columns.size() + (splits ? 1 : 0);
    }

    String limits() {
        Map<String, Object> limits = new LinkedHashMap<>(query.limits);
        limits.computeIfPresent("kilobytes", (name, all) -> Math.max(64, (Long) all / shards));
        return limits.isEmpty() ? "" : Sexp.list("limits", Sexp.clauses(limits));
    }

    /** Returns the bytes that the user has asked for, or else a guess. */
    double declaredBytes() {
        Number kilobytes = (Number) query.limits.get("kilobytes");
        Number keys = (Number) query.limits.getOrDefault("keys", USUAL_KEYS);
        return (kilobytes != null
                        ? kilobytes.doubleValue() * 1024
                        : keys.doubleValue() * BYTES_FOR_A_KEY)
                / shards;
    }

    /** Returns the milliseconds of its time batches or else of its output, or 0. */
    long period() {
        if (!(stateful instanceof Aggregation)) {
            return 0;
        }
        Aggregation step = (Aggregation) stateful;
        return step.window
                .filter(each -> each.kind == Window.Kind.TIME_BATCH)
                .map(each -> each.size)
                .or(() -> step.output.throttle.map(Map.Entry::getValue))
                .orElse(0L);
    }

    /** Whether its rows depend on when it was deployed, even before any event. */
    boolean startsTimers() {
        return stateful instanceof Matching && startsTimers(((Matching) stateful).root);
    }

    private static boolean startsTimers(Matching.Term term) {
        return term.kind == Matching.Kind.INTERVAL
                || term.kind == Matching.Kind.WITHIN
                || term.children.stream()
                        .limit(term.kind == Matching.Kind.THEN ? 1 : Long.MAX_VALUE)
                        .anyMatch(StateStep::startsTimers);
    }

    @Override
    String clauses() {
        return clauses;
    }

    @Override
    boolean needsOriginals() {
        return stateful instanceof Aggregation && ((Aggregation) stateful).output.verbatim;
    }

    @Override
    Place place() {
        return query.place;
    }

    @Override
    double rate(double inputRate) {
        if (!(stateful instanceof Aggregation)) {
            return inputRate * (stateful instanceof Matching ? SHARE_MATCHED : 1);
        }
        Aggregation step = (Aggregation) stateful;
        double groups = step.groups.isEmpty() ? 1 : USUAL_KEYS;
        double rate =
                step.window
                        .map(window -> rate(window, step.output.rowPerGroup, groups, inputRate))
                        .orElse(inputRate);
        rate *= step.output.having.isEmpty() ? 1 : SelectStep.SHARE_OTHERWISE;
        return Math.min(
                rate,
                step.output
                        .throttle
                        .map(each -> groups * 1000 / (double) each.getValue())
                        .orElse(rate));
    }

    private static double rate(
            Window window, boolean rowPerGroup, double groups, double inputRate) {
        if (window.kind == Window.Kind.FIRST) {
            return inputRate * SHARE_MATCHED;
        } else if (window.kind.slides() || !rowPerGroup) {
            return inputRate;
        }
        double rowsInBatch =
                window.kind == Window.Kind.LENGTH_BATCH
                        ? inputRate * (window.keys.isEmpty() ? groups : 1)
                        : groups * 1000;
        return Math.min(inputRate, rowsInBatch / (double) window.size);
    }
}
