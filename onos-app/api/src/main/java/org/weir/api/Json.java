package org.weir.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** JSON, the same in every view. */
public final class Json {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static ObjectNode readObject(String text) {
        JsonNode node;
        try {
            node = MAPPER.readTree(Text.withoutByteOrderMark(text));
        } catch (JsonProcessingException e) {
            var place = e.getLocation();
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "this is not JSON: " + e.getOriginalMessage(),
                    place == null ? 0 : place.getLineNr(),
                    place == null ? 0 : place.getColumnNr());
        } catch (StackOverflowError e) {
            throw WeirException.invalid("the JSON is nested too deeply");
        }
        if (!node.isObject()) {
            throw WeirException.invalid("expected a JSON object");
        }
        return (ObjectNode) node;
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static String text(JsonNode object, String key) {
        if (!object.path(key).isTextual()) {
            throw WeirException.invalid("the object needs a string '" + key + "'");
        }
        return object.path(key).asText();
    }

    /** Returns the members of the object under a key, which may be missing. */
    static Map<String, JsonNode> members(JsonNode json, String key) {
        if (json.has(key) && !json.get(key).isObject()) {
            throw bad(key, json.get(key), "a JSON object");
        }
        return Maps.toMap(json.path(key).fieldNames(), json.path(key)::get);
    }

    static long whole(JsonNode object, String key, long least, long most, long fallback) {
        return object.has(key) ? whole(key, object.get(key), least, most) : fallback;
    }

    static long whole(String what, JsonNode number, long least, long most) {
        if (!number.isIntegralNumber()
                || !number.canConvertToLong()
                || number.asLong() < least
                || number.asLong() > most) {
            throw bad(
                    what,
                    number,
                    "a whole number from "
                            + least
                            + (most == Long.MAX_VALUE ? " on" : " to " + most));
        }
        return number.asLong();
    }

    /** The first option is the default. */
    static <T> T choice(JsonNode object, String key, List<T> options) {
        return options.stream()
                .filter(
                        each ->
                                !object.has(key)
                                        || each.toString().equals(object.get(key).asText()))
                .findFirst()
                .orElseThrow(
                        () ->
                                bad(
                                        key,
                                        object.path(key),
                                        "one of " + Joiner.on(", ").join(options)));
    }

    public static void checkKeys(String what, JsonNode object, Collection<String> known) {
        if (!object.isObject()) {
            throw bad(what, object, "a JSON object");
        }
        object.fieldNames()
                .forEachRemaining(
                        key -> {
                            if (!known.contains(key)) {
                                throw bad(
                                        "a key of " + what,
                                        key,
                                        "one of " + String.join(", ", new TreeSet<>(known)));
                            }
                        });
    }

    public static WeirException bad(String key, Object value, String expected) {
        String text = Ascii.truncate(value.toString(), 60, "...");
        return WeirException.invalid(
                key + " must be " + expected + ", not " + (text.isEmpty() ? "missing" : text));
    }
}
