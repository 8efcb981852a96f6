package org.weir.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Everything that users have asked for. Immutable. */
public final class Configuration {
    public static final int MAX_BYTES = 16 << 20;

    /** Their EPL, by name. */
    public final Map<String, String> pipelines;

    /** Flow entries in Ryu's JSON, by name. */
    public final Map<String, JsonNode> rules;

    /** By device. A limit of 0 is none. */
    public final Map<String, Demand> capacities;

    @JsonUnwrapped public final Facilities facilities;

    public Configuration(
            Map<String, String> pipelines,
            Map<String, JsonNode> rules,
            Map<String, Demand> capacities,
            Facilities facilities) {
        this.facilities = facilities;
        this.pipelines = ImmutableSortedMap.copyOf(pipelines);
        this.rules = ImmutableSortedMap.copyOf(rules);
        this.capacities =
                ImmutableSortedMap.copyOf(
                        Maps.filterValues(capacities, each -> !Demand.NONE.equals(each)));
    }

    /** Reads what {@link Json#write} makes of one. */
    public static Configuration read(String text) {
        return new Configuration(Map.of(), Map.of(), Map.of(), Facilities.NONE).plus(text);
    }

    /** What the text has under the same name replaces this one's. */
    public Configuration plus(String text) {
        JsonNode json = Json.readObject(text);
        Json.checkKeys(
                "a configuration",
                json,
                List.of("pipelines", "rules", "capacities", "processors", "slices", "tunnels"));
        Map<String, Demand> more = new HashMap<>();
        Json.members(json, "capacities")
                .forEach(
                        (device, capacity) ->
                                more.put(
                                        SwitchNames.of(SwitchNames.parse(device)),
                                        Demand.read(capacity)));
        return new Configuration(
                join(
                        pipelines,
                        Maps.transformEntries(
                                Json.members(json, "pipelines"),
                                (name, epl) -> Json.text(json.path("pipelines"), name))),
                join(rules, Json.members(json, "rules")),
                join(capacities, more),
                facilities.plus(json));
    }

    public String version() {
        return Precondition.versionOf(Json.write(this));
    }

    public Configuration withPipelines(Map<String, String> others) {
        return new Configuration(others, rules, capacities, facilities);
    }

    public Configuration withFacilities(Facilities others) {
        return new Configuration(pipelines, rules, capacities, others);
    }

    public Configuration withCapacity(String device, Demand capacity) {
        return new Configuration(
                pipelines,
                rules,
                join(capacities, Map.of(SwitchNames.of(SwitchNames.parse(device)), capacity)),
                facilities);
    }

    private static <T> Map<String, T> join(Map<String, T> first, Map<String, T> second) {
        Map<String, T> both = new HashMap<>(first);
        both.putAll(second);
        return both;
    }
}
