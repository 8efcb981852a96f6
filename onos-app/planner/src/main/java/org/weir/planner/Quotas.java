package org.weir.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.weir.api.Slice;
import org.weir.api.WeirException;

/** What the pipelines of one slice take of its quotas. */
public final class Quotas {
    /** What a switch lets an operator take, unless it is told otherwise. */
    private static final long USUAL_KILOBYTES = 1 << 20;

    public final List<String> pipelines = new ArrayList<>();

    private final String name;
    private final Slice slice;
    private long operators;
    private long stateBytes;

    /** State counts with its limit, which the switches enforce. */
    public Quotas(Catalog catalog, String name) {
        this.name = name;
        this.slice = requireNonNull(catalog.facilities.slices.get(name));
        for (Program program : catalog.programs()) {
            if (Slice.of(program.pipeline.name).equals(name)) {
                pipelines.add(program.pipeline.name);
                operators += program.size();
                stateBytes +=
                        program.nodes.values().stream()
                                .filter(node -> node.step instanceof StateStep)
                                .mapToLong(
                                        node ->
                                                ((Number)
                                                                        ((StateStep) node.step)
                                                                                .query.limits
                                                                                        .getOrDefault(
                                                                                                "kilobytes",
                                                                                                USUAL_KILOBYTES))
                                                                .longValue()
                                                        << 10)
                                .sum();
            }
        }
    }

    void check() {
        if (slice.operators > 0 && operators > slice.operators) {
            throw WeirException.conflict(
                    String.format(
                            Locale.ROOT,
                            "the slice '%s' would have %,d operators, but its quota is %,d",
                            name,
                            operators,
                            slice.operators));
        } else if (slice.stateBytes > 0 && stateBytes > slice.stateBytes) {
            throw WeirException.conflict(
                    String.format(
                            Locale.ROOT,
                            "the slice '%s' could have %,d bytes of state, but its quota is %,d: each window, join and pattern counts with its @State(bytes), or else with 1 GB",
                            name,
                            stateBytes,
                            slice.stateBytes));
        }
    }

    @Override
    public String toString() {
        return use(operators, slice.operators)
                + " operators, "
                + use(stateBytes, slice.stateBytes)
                + " bytes of state";
    }

    private static String use(long taken, long quota) {
        return String.format(Locale.ROOT, "%,d", taken)
                + (quota == 0 ? "" : String.format(Locale.ROOT, " of %,d", quota));
    }
}
