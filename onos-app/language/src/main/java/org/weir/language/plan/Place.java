package org.weir.language.plan;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Optional;
import java.util.Set;

/** Where a user wants a statement to run. Switches go by their datapath ids. */
public final class Place {
    public static final Place ANYWHERE =
            new Place(Optional.empty(), Set.of(), Double.POSITIVE_INFINITY);

    public final Optional<Long> at;
    public final Set<Long> avoided;

    /** The most milliseconds that its pipeline's events may spend on links. */
    public final double latency;

    public Place(Optional<Long> at, Set<Long> avoided, double latency) {
        this.at = at;
        this.avoided = ImmutableSortedSet.copyOf(avoided);
        this.latency = latency;
    }

    public boolean namesSwitches() {
        return at.isPresent() || !avoided.isEmpty();
    }

    public boolean allows(long dpid) {
        return at.orElse(dpid) == dpid && !avoided.contains(dpid);
    }

    @Override
    public String toString() {
        return at + " " + avoided + " " + latency;
    }
}
