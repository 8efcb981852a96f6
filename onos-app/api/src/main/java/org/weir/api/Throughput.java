package org.weir.api;

import java.util.List;

/** What the counters did in about the last second. Nothing here is a guess at future traffic. */
public final class Throughput {
    public static final class Pipeline {
        public final String name;
        public final long eventsPerSecond;

        /** That went to sinks. */
        public final long rowsPerSecond;

        public final long dropsPerSecond;
        public final Explanation.Traffic traffic;

        public Pipeline(
                String name,
                long eventsPerSecond,
                long rowsPerSecond,
                long dropsPerSecond,
                Explanation.Traffic traffic) {
            this.name = name;
            this.eventsPerSecond = eventsPerSecond;
            this.rowsPerSecond = rowsPerSecond;
            this.dropsPerSecond = dropsPerSecond;
            this.traffic = traffic;
        }
    }

    public final List<Pipeline> pipelines;
    public final List<NetworkStatus.Link> links;

    public Throughput(List<Pipeline> pipelines, List<NetworkStatus.Link> links) {
        this.pipelines = List.copyOf(pipelines);
        this.links = List.copyOf(links);
    }
}
