package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/** What stages ask of a switch, or the most that they may. */
public final class Demand {
    public static final Demand NONE = new Demand(0, 0);

    private static final List<String> KEYS = List.of("eventsPerSecond", "stateBytes");

    public final long eventsPerSecond;
    public final long stateBytes;

    public Demand(long eventsPerSecond, long stateBytes) {
        if (eventsPerSecond < 0 || stateBytes < 0) {
            throw WeirException.invalid("a capacity cannot be negative");
        }
        this.eventsPerSecond = eventsPerSecond;
        this.stateBytes = stateBytes;
    }

    /** What is left out is 0. */
    public static Demand read(JsonNode json) {
        Json.checkKeys("a capacity", json, KEYS);
        for (String key : KEYS) {
            JsonNode limit = json.path(key);
            if (json.has(key) && !(limit.isIntegralNumber() && limit.canConvertToLong())) {
                throw Json.bad(key, limit, "a whole number");
            }
        }
        return new Demand(json.path(KEYS.get(0)).asLong(), json.path(KEYS.get(1)).asLong());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Demand
                && eventsPerSecond == ((Demand) other).eventsPerSecond
                && stateBytes == ((Demand) other).stateBytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(eventsPerSecond, stateBytes);
    }
}
