package org.weir.api;

import java.util.List;

/** What one datagram would do in a pipeline now. */
public final class Trace {
    public static final class Input {
        /** The datagram's payload. */
        public final String event;

        /** Whether that is written as hexadecimal digits. */
        public final boolean hex;

        /** A host's IP address, or its switch. If empty, any patched switch. */
        public final String producer;

        /** The address and port that it is sent to. If empty, the pipeline's first. */
        public final String source;

        public Input(String event, boolean hex, String producer, String source) {
            this.event = event;
            this.hex = hex;
            this.producer = producer;
            this.source = source;
        }
    }

    /** An operator that the datagram reached. */
    public static final class Step {
        public final String stage;

        /** Empty if the stage has no switch. */
        public final String device;

        public final String kind;
        public final String name;

        /** In the words of the counters, such as "passed" or "2 passed, 1 filtered". */
        public final String verdict;

        /** What it gave, if it ends a statement or reads a schema. */
        public final List<String> rows;

        public Step(
                String stage,
                String device,
                String kind,
                String name,
                String verdict,
                List<String> rows) {
            this.stage = stage;
            this.device = device;
            this.kind = kind;
            this.name = name;
            this.verdict = verdict;
            this.rows = List.copyOf(rows);
        }
    }

    /** A datagram that leaves Weir. */
    public static final class Delivery {
        public final String to;
        public final String text;

        public Delivery(String to, String text) {
            this.to = to;
            this.text = text;
        }
    }

    public final List<Step> steps;
    public final List<Delivery> deliveries;

    /** Where the event ends, as a sentence. */
    public final String end;

    /** What the trace could not show. */
    public final List<String> caveats;

    public Trace(List<Step> steps, List<Delivery> deliveries, String end, List<String> caveats) {
        this.steps = List.copyOf(steps);
        this.deliveries = List.copyOf(deliveries);
        this.end = end;
        this.caveats = List.copyOf(caveats);
    }
}
