package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.weir.planner.Layout;

/** The stored form of a layout. A move's phase is left out, since its switches can tell it. */
final class LayoutJson {
    private LayoutJson() {}

    static Map<String, Object> write(Layout layout) {
        return Map.of(
                "instances",
                layout.instances,
                "shards",
                layout.shards,
                "switches",
                layout.switches,
                "drained",
                layout.drained,
                "numbers",
                layout.numbers,
                "replicas",
                layout.replicas,
                "moves",
                layout.transit.stream()
                        .map(each -> Map.of("stage", each.stage, "from", each.from, "to", each.to))
                        .collect(toList()));
    }

    static Layout read(JsonNode json) {
        return new Layout(
                byId(json.path("instances"), JsonNode::asLong),
                byId(json.path("shards"), JsonNode::asInt),
                byId(json.path("switches"), JsonNode::asLong),
                NetworkJson.dpids(json.path("drained")),
                Optional.ofNullable(json.path("moves").get(0))
                        .map(
                                move ->
                                        new Layout.Transit(
                                                move.path("stage").asLong(),
                                                move.path("from").asLong(),
                                                move.path("to").asLong(),
                                                Layout.Transit.Phase.COPYING)),
                byId(json.path("numbers"), JsonNode::asInt),
                byId(json.path("replicas"), JsonNode::asLong));
    }

    private static <T> Map<Long, T> byId(JsonNode object, Function<JsonNode, T> value) {
        Map<Long, T> map = new HashMap<>();
        object.fields()
                .forEachRemaining(
                        field ->
                                map.put(
                                        Long.valueOf(field.getKey()),
                                        value.apply(field.getValue())));
        return map;
    }
}
