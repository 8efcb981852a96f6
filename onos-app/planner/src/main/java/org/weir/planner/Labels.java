package org.weir.planner;

import org.weir.language.plan.NextHop;

/** Locally administered MAC addresses, on which any OpenFlow switch can forward. */
public final class Labels {
    /** Results come from it, and it answers for virtual addresses. */
    public static final long MAC = 0x02_57_45_49_52_00L;

    /** A labelled frame comes from that address, or on a detour from one that starts like it. */
    public static final long SOURCE_MASK = 0xffffL << 32;

    public static final long PREFIX = 0x06L << 40;
    public static final long PREFIX_MASK = 0xffL << 40;

    /** A switch sends a frame with the first back with the second, for the controller. */
    public static final long ECHO = PREFIX | 1;

    public static final long ECHOED = PREFIX | 2;

    /** No switch has a way for it. */
    public static final long NOWHERE = PREFIX | 3;

    private Labels() {}

    /** Whether a frame's addresses show it to be on its way between switches. */
    public static boolean mark(long source, long destination) {
        return ((source ^ MAC) & SOURCE_MASK) == 0 && (destination & PREFIX_MASK) == PREFIX;
    }

    private static long of(String kind, String name) {
        return PREFIX | Operator.idOf(kind, name) >>> 24;
    }

    /** Returns the label that leads to a switch's inbox. */
    public static long of(long dpid) {
        return of("switch", Long.toString(dpid));
    }

    static long of(NextHop hop) {
        return of("label", hop.toString());
    }

    static long ofActor(String identity) {
        return of("actor", identity);
    }

    static long ofTree(String shape) {
        return of("tree", shape);
    }

    static long ofDetour(Network.Link link) {
        return (MAC & SOURCE_MASK) | Operator.idOf(link.from, link.fromPort) >>> 32;
    }
}
