package org.weir.api;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;

/** Counters, as the switches hold them at one moment. */
public final class Statistics {
    /** The counters of events that are gone. docs/protocol.md describes them. */
    public static final List<String> DROP_REASONS =
            List.of(
                    "drop_unmatched",
                    "drop_malformed",
                    "drop_truncated",
                    "drop_oversized",
                    "drop_checksum",
                    "drop_fragment",
                    "drop_unencodable",
                    "drop_no_sink",
                    "drop_no_buffer",
                    "drop_state_full",
                    "drop_no_timestamp",
                    "drop_late",
                    "drop_rate_limit",
                    "lost_to_limit",
                    "lost");

    /** One operator on one switch. */
    public static final class Operator {
        public final String pipeline;
        public final String device;
        public final String id;

        /** Such as source, select, window or encode. docs/protocol.md lists them. */
        public final String kind;

        /** The address, schema or statement that it stands for. */
        public final String name;

        /** Those that are zero are left out, but for "in" and "passed". */
        public final Map<String, Long> counters;

        public Operator(
                String pipeline,
                String device,
                String id,
                String kind,
                String name,
                Map<String, Long> counters) {
            this.pipeline = pipeline;
            this.device = device;
            this.id = id;
            this.kind = kind;
            this.name = name;
            this.counters = ImmutableMap.copyOf(counters);
        }

        /** Returns what to add up over operators. A decoder's drops are also its source's. */
        public Map<String, Long> drops() {
            return kind.equals("decode")
                    ? Map.of()
                    : Maps.filterKeys(counters, DROP_REASONS::contains);
        }
    }

    /** A port that has dropped packets, which no operator can have counted. */
    public static final class Port {
        public final String device;
        public final long port;
        public final Map<String, Long> counters;

        public Port(String device, long port, Map<String, Long> counters) {
            this.device = device;
            this.port = port;
            this.counters = ImmutableMap.copyOf(counters);
        }
    }

    public final List<Operator> operators;
    public final List<Port> ports;

    /** The devices that did not answer, whose counters are missing. */
    public final List<String> silent;

    public Statistics(List<Operator> operators, List<Port> ports, List<String> silent) {
        this.operators = List.copyOf(operators);
        this.ports = List.copyOf(ports);
        this.silent = List.copyOf(silent);
    }
}
