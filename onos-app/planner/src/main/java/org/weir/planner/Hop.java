package org.weir.planner;

import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/** What a switch does with frames that carry one label, or that are on one detour. Immutable. */
public final class Hop {
    /** A destination MAC, or for a detour a source MAC. */
    public final long label;

    public final boolean isDetour;
    public final List<Integer> ports;

    /** Whether the frame has arrived: at the inbox, or at the end of its detour. */
    public final boolean arrives;

    /** Given at the last switch before a receiver, which makes the frame an ordinary one. */
    public final @Nullable Network.Host host;

    Hop(
            long label,
            boolean isDetour,
            List<Integer> ports,
            boolean arrives,
            @Nullable Network.Host host) {
        this.label = label;
        this.isDetour = isDetour;
        this.ports = List.copyOf(ports);
        this.arrives = arrives;
        this.host = host;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Hop)) {
            return false;
        }
        Hop hop = (Hop) other;
        return label == hop.label
                && isDetour == hop.isDetour
                && arrives == hop.arrives
                && ports.equals(hop.ports)
                && Objects.equals(host, hop.host);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(label) * 31 + ports.hashCode();
    }
}
