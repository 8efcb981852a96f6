package org.weir.language.plan;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.Set;
import org.weir.api.Endpoint;
import org.weir.api.SwitchPort;

/** Where a source's events enter: as datagrams to an address, or as the packets at some ports. */
public final class Inlet {
    public final String slice;

    /** Empty for packets. */
    public final Optional<Endpoint> address;

    public final boolean virtual;
    public final boolean mirror;

    /** Of packets. If there are none, those of every edge port are taken. */
    public final Set<SwitchPort> ports;

    private Inlet(
            String slice,
            Optional<Endpoint> address,
            boolean virtual,
            boolean mirror,
            Set<SwitchPort> ports) {
        this.slice = slice;
        this.address = address;
        this.virtual = virtual;
        this.mirror = mirror;
        this.ports = Set.copyOf(ports);
    }

    public static Inlet at(String slice, Endpoint address, boolean virtual, boolean mirror) {
        return new Inlet(slice, Optional.of(address), virtual, mirror, Set.of());
    }

    public static Inlet ofPackets(String slice, Set<SwitchPort> ports) {
        return new Inlet(slice, Optional.empty(), false, true, ports);
    }

    /** Returns whoever has the address, or would have it. */
    public Optional<NextHop> owner() {
        return address.map(each -> new NextHop(each.address, 0, slice));
    }

    /** Is the same for the schemas of a slice that share their events. */
    @Override
    public String toString() {
        return address.map(Endpoint::toString)
                .orElseGet(
                        () ->
                                "packets"
                                        + (ports.isEmpty() ? "" : " at ")
                                        + ports.stream()
                                                .map(SwitchPort::toString)
                                                .sorted()
                                                .collect(joining(" ")));
    }
}
