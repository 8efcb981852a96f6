package org.weir.api;

import java.util.List;

/** The switches and links that Weir knows, and what it has put on them. */
public final class NetworkStatus {
    public static final class Switch {
        public final String device;

        /** False for one that only carries events. */
        public final boolean patched;

        public final boolean connected;
        public final boolean drained;
        public final int hosts;

        /** Each as "pipeline: stage". */
        public final List<String> stages;

        /** What those stages take. */
        public final Demand used;

        /** A limit that is not set is 0. */
        public final Demand capacity;

        public Switch(
                String device,
                boolean patched,
                boolean connected,
                boolean drained,
                int hosts,
                List<String> stages,
                Demand used,
                Demand capacity) {
            this.device = device;
            this.patched = patched;
            this.connected = connected;
            this.drained = drained;
            this.hosts = hosts;
            this.stages = List.copyOf(stages);
            this.used = used;
            this.capacity = capacity;
        }
    }

    /** One direction of a link. */
    public static final class Link {
        public final String from;
        public final String to;
        public final boolean up;

        /** Of Weir's own traffic. */
        public final long bytesPerSecond;

        public Link(String from, String to, boolean up, long bytesPerSecond) {
            this.from = from;
            this.to = to;
            this.up = up;
            this.bytesPerSecond = bytesPerSecond;
        }
    }

    public final List<Switch> switches;
    public final List<Link> links;

    /** The node of ONOS that plans. */
    public final String leader;

    public NetworkStatus(List<Switch> switches, List<Link> links, String leader) {
        this.leader = leader;
        this.switches = List.copyOf(switches);
        this.links = List.copyOf(links);
    }
}
