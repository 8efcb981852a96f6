package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A part of the network with addresses and names of its own. A limit of 0 is none. Immutable. */
public final class Slice {
    /** The slice of all that belongs to no other. */
    public static final String DEFAULT = "";

    private static final int MOST_MEMBERS = 4096;
    private static final int HIGHEST_VLAN = 4094;
    private static final long MOST_BITS = 1_000_000_000_000L;

    /** Whatever comes in at these is the slice's, in any VLAN. */
    public final Set<SwitchPort> ports;

    /** On the ports that no slice owns. */
    public final Set<Integer> vlans;

    public final long operators;
    public final long stateBytes;

    /** Of the IP traffic that its hosts send into one switch. */
    public final long bitsPerSecond;

    Slice(JsonNode json) {
        Json.checkKeys(
                "a slice",
                json,
                List.of("ports", "vlans", "operators", "stateBytes", "bitsPerSecond"));
        ports = members(json, "ports", port -> SwitchPort.parse(port.asText()));
        vlans = members(json, "vlans", vlan -> (int) Json.whole("a VLAN", vlan, 1, HIGHEST_VLAN));
        operators = Json.whole(json, "operators", 0, Long.MAX_VALUE, 0);
        stateBytes = Json.whole(json, "stateBytes", 0, Long.MAX_VALUE, 0);
        bitsPerSecond = Json.whole(json, "bitsPerSecond", 0, MOST_BITS, 0);
    }

    private static <T> Set<T> members(JsonNode json, String key, Function<JsonNode, T> reader) {
        if (json.has(key) && (!json.get(key).isArray() || json.get(key).size() > MOST_MEMBERS)) {
            throw Json.bad(key, json.get(key), "a list of at most " + MOST_MEMBERS);
        }
        return ImmutableSet.copyOf(Iterables.transform(json.path(key), reader::apply));
    }

    /** Returns the slice of a pipeline or a processor, such as "red" for "red:alerts". */
    public static String of(String name) {
        return name.substring(0, Math.max(0, name.indexOf(':')));
    }

    /** Returns a name without its slice. */
    public static String local(String name) {
        return of(name).isEmpty() ? name : name.substring(of(name).length() + 1);
    }
}
