package org.weir.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** JSON, the same in every view. */
public final class Json {
    private static final ObjectMapper MAPPER =
            new ObjectMapper()
                    .enable(
                            com.fasterxml.jackson.databind.DeserializationFeature
                                    .FAIL_ON_TRAILING_TOKENS);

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
}
