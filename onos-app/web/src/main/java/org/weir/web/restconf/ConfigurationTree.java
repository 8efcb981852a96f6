package org.weir.web.restconf;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.weir.api.Configuration;
import org.weir.api.Demand;
import org.weir.api.Json;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;

/** Turns a configuration into the members of the container "weir", and back. */
final class ConfigurationTree {
    private static final Map<String, String> RULE_NUMBERS =
            Map.of("table", "table_id", "priority", "priority", "cookie", "cookie");

    private ConfigurationTree() {}

    static ObjectNode write(Configuration configuration) {
        ObjectNode weir = Json.object();
        configuration.pipelines.forEach(
                (name, epl) ->
                        Shapes.entryOf(weir, "pipeline")
                                .put("name", name)
                                .put("epl", Shapes.text(epl)));
        configuration.rules.forEach(
                (name, entry) ->
                        Shapes.entryOf(weir, "rule").put("name", name).setAll(writeRule(entry)));
        configuration.capacities.forEach(
                (device, capacity) -> {
                    ObjectNode limits = Shapes.of(capacity);
                    Iterables.removeIf(limits, limit -> limit.asLong() == 0);
                    Shapes.entryOf(weir, "capacity").put("device", device).setAll(limits);
                });
        FacilityTree.write(configuration.facilities, weir);
        return weir;
    }

    /** Ryu's numbers may be strings, in either base. */
    private static BigInteger number(JsonNode json) {
        String text = json.asText().strip().toLowerCase(Locale.ROOT);
        return text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
    }

    static long dpidOf(JsonNode entry) {
        return number(entry.path("dpid")).longValue();
    }

    private static ObjectNode writeRule(JsonNode entry) {
        ObjectNode rule = Json.object().put("device", SwitchNames.of(dpidOf(entry)));
        RULE_NUMBERS.forEach(
                (leaf, key) -> {
                    if (entry.has(key)) {
                        rule.put(leaf, number(entry.get(key)));
                    }
                });
        entry.path("match")
                .fields()
                .forEachRemaining(
                        each ->
                                Shapes.entryOf(rule, "match")
                                        .put("field", each.getKey())
                                        .put("value", Shapes.text(each.getValue().asText())));
        for (JsonNode action : entry.path("actions")) {
            ObjectNode shaped = Shapes.entryOf(rule, "action");
            shaped.put("position", rule.path("action").size());
            action.fields()
                    .forEachRemaining(
                            each ->
                                    shaped.put(
                                            each.getKey().matches("type|field")
                                                    ? each.getKey()
                                                    : "value",
                                            Shapes.text(each.getValue().asText())));
        }
        return rule;
    }

    /**
     * Both trees are as the library writes them. What an edit has left alone is taken from the
     * configuration, since the model does not keep each spelling.
     */
    static Configuration read(JsonNode edited, JsonNode unedited, Configuration before) {
        Map<String, Demand> capacities = new HashMap<>();
        edited.path("capacity")
                .forEach(
                        each ->
                                capacities.put(
                                        each.path("device").asText(),
                                        new Demand(
                                                each.path("events-per-second").asLong(),
                                                each.path("state-bytes").asLong())));
        return new Configuration(
                readList(
                        edited.path("pipeline"),
                        unedited.path("pipeline"),
                        before.pipelines,
                        each -> each.path("epl").asText()),
                readList(
                        edited.path("rule"),
                        unedited.path("rule"),
                        before.rules,
                        ConfigurationTree::readRule),
                capacities,
                FacilityTree.read(edited));
    }

    private static <T> Map<String, T> readList(
            JsonNode edited, JsonNode unedited, Map<String, T> before, Function<JsonNode, T> read) {
        Set<JsonNode> same = Sets.newHashSet(unedited);
        Map<String, T> values = new HashMap<>();
        for (JsonNode entry : edited) {
            String name = entry.path("name").asText();
            values.put(
                    name,
                    same.contains(entry) ? requireNonNull(before.get(name)) : read.apply(entry));
        }
        return values;
    }

    private static JsonNode readRule(JsonNode rule) {
        ObjectNode entry =
                Json.object()
                        .put(
                                "dpid",
                                new BigInteger(
                                        Long.toUnsignedString(
                                                SwitchNames.parse(rule.path("device").asText()))));
        RULE_NUMBERS.forEach(
                (leaf, key) -> {
                    if (rule.has(leaf)) {
                        entry.set(key, rule.get(leaf));
                    }
                });
        rule.path("match")
                .forEach(
                        each ->
                                entry.with("match")
                                        .set(each.path("field").asText(), each.path("value")));
        Map<Integer, JsonNode> actions =
                Maps.uniqueIndex(rule.path("action"), each -> each.path("position").asInt());
        for (int position = 1; position <= actions.size(); position++) {
            JsonNode action = actions.get(position);
            if (action == null) {
                throw WeirException.invalid("a rule's actions are numbered from 1, without gaps");
            }
            entry.withArray("actions")
                    .add(action.<ObjectNode>deepCopy().<ObjectNode>without("position"));
        }
        return entry;
    }
}
