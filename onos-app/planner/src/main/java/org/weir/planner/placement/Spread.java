package org.weir.planner.placement;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Map;

/** The switches at which some events enter, and the share of each. */
public final class Spread {
    public final int[] switches;
    public final double[] shares;

    /** Whether it only says where producers might be. */
    public final boolean isGuess;

    private final Topology topology;

    /** To each switch, or 0 until it is needed. Many tasks can have one spread. */
    private double[] costs = new double[0];

    public Spread(Topology topology, Map<Integer, Double> weights, boolean isGuess) {
        double total = weights.values().stream().mapToDouble(each -> each).sum();
        this.topology = topology;
        this.switches = Ints.toArray(weights.keySet());
        this.shares =
                weights.values().stream()
                        .mapToDouble(each -> total > 0 ? each / total : 0)
                        .toArray();
        this.isGuess = isGuess;
    }

    double meanCost(int end) {
        if (costs.length == 0) {
            costs = new double[topology.size()];
        }
        if (costs[end] == 0) {
            for (int i = 0; i < switches.length; i++) {
                costs[end] += shares[i] * topology.cost(switches[i], end);
            }
        }
        return costs[end];
    }

    /** A guess rules out only what is too far from every producer. */
    public double latency(int end) {
        var all = Arrays.stream(switches).mapToDouble(start -> topology.latency(start, end));
        return (isGuess ? all.min() : all.max()).orElse(0);
    }
}
