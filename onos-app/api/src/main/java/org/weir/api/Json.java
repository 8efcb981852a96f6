package org.weir.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.Collection;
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
