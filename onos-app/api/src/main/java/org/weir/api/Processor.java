package org.weir.api;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;

/** A program on a host, to which pipelines can send their rows. Immutable. */
public final class Processor {
    public static final int USUAL_CAPACITY = 100_000;

    public enum Access {
        /** It gets a copy, and sends nothing back. */
        READS,
        /** It sends back one row for each. */
        REWRITES,
        /** It sends back any number of rows. */
        DROPS;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Processors with the same function are replicas. */
    public final String function;

    public final Endpoint address;

    /** In events a second. */
    public final int capacity;

    public final Access access;

    /** "json" or "csv". */
    public final String format;

    Processor(JsonNode json) {
        Json.checkKeys(
                "a processor",
                json,
                List.of("function", "address", "capacity", "access", "format"));
        function = Facility.checkName("a function", Json.text(json, "function"));
        address =
                Endpoint.parse(Json.text(json, "address"))
                        .filter(
                                each ->
                                        !each.address.isLoopbackAddress()
                                                && !each.address.isAnyLocalAddress()
                                                && !each.address.isMulticastAddress())
                        .orElseThrow(
                                () ->
                                        Json.bad(
                                                "address",
                                                json.path("address"),
                                                "a host's IP address and a port, such as 10.0.0.2:7000"));
        capacity = (int) Json.whole(json, "capacity", 1, Integer.MAX_VALUE, USUAL_CAPACITY);
        access = Json.choice(json, "access", List.of(Access.REWRITES, Access.READS, Access.DROPS));
        format = Json.choice(json, "format", List.of("json", "csv"));
    }

    boolean canStandInFor(Processor other) {
        return access == other.access
                && format.equals(other.format)
                && address.isIpv6() == other.address.isIpv6();
    }
}
