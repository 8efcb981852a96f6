package org.weir.planner;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the operators' counters say. Immutable. */
public final class Load {
    public static final Load UNKNOWN = new Load(ImmutableTable.of(), Set.of(), Map.of(), Map.of());

    /** The rows a second that each operator passes, on each switch. */
    final Table<Long, Long, Double> rates;

    /** The sources that have ever had an event. For the others, a rate of 0 says nothing. */
    final Set<Long> heard;

    /** The bytes of a row on the wire, with its share of the headers. */
    final Map<Long, Double> sizes;

    /** The latest counters of each operator with state. */
    final Map<Long, Map<String, Long>> states;

    /** Whether an operator without a rate has the rate 0, so that nothing is to be estimated. */
    final boolean isExact;

    public Load(
            Table<Long, Long, Double> rates,
            Set<Long> heard,
            Map<Long, Double> sizes,
            Map<Long, Map<String, Long>> states) {
        this(rates, heard, sizes, states, false);
    }

    private Load(
            Table<Long, Long, Double> rates,
            Set<Long> heard,
            Map<Long, Double> sizes,
            Map<Long, Map<String, Long>> states,
            boolean isExact) {
        this.isExact = isExact;
        this.rates = HashBasedTable.create(rates);
        this.heard = Set.copyOf(heard);
        this.sizes = Map.copyOf(sizes);
        this.states = Map.copyOf(states);
    }

    /** Forgets the sources that have gone, so that they start with estimates if they come back. */
    public Load of(Graph graph) {
        return new Load(rates, Sets.filter(heard, graph.nodes::containsKey), sizes, states);
    }

    public Load exactly(Table<Long, Long, Double> allRates) {
        return new Load(allRates, heard, sizes, states, true);
    }

    Optional<Long> gauge(long id, String name) {
        return Optional.ofNullable(states.getOrDefault(id, Map.of()).get(name));
    }

    /** Returns the milliseconds into each period at which a window's batches end. */
    Optional<Long> phaseOf(Node window) {
        return gauge(window.id, "batch_end")
                .map(end -> (end - 1) % ((StateStep) window.step).period() + 1);
    }
}
