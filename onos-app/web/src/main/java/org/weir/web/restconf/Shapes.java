package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CaseFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.weir.api.Json;

/**
 * Gives the service's values the shape that the model has for them. A field that the model lacks
 * makes the library fail, so neither can change without the other.
 */
final class Shapes {
    /** What a YANG string cannot hold. */
    private static final Pattern ILLEGAL =
            Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff\\p{Cs}]");

    private Shapes() {}

    static String text(String text) {
        return ILLEGAL.matcher(text).replaceAll("\ufffd");
    }

    static ObjectNode of(Object value) {
        return (ObjectNode) reshape(Json.tree(value));
    }

    /** Names have hyphens, and a list is called after one of its entries. */
    private static JsonNode reshape(JsonNode json) {
        if (json.isArray()) { // Only a link is a pair.
            return of(Map.of("from", json.get(0), "to", json.get(1)));
        } else if (!json.isObject()) {
            return json.isTextual() ? TextNode.valueOf(text(json.asText())) : json;
        }
        ObjectNode shaped = Json.object();
        json.fields().forEachRemaining(field -> add(shaped, field.getKey(), field.getValue()));
        return shaped;
    }

    private static void add(ObjectNode to, String key, JsonNode value) {
        String name = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, key);
        if (key.equals("counters")) {
            value.fields()
                    .forEachRemaining(
                            each ->
                                    entryOf(to, "counter")
                                            .put("name", each.getKey())
                                            .set("value", each.getValue()));
        } else if (key.equals("fields")) {
            to.put(name, text(Json.write(value)));
        } else if (key.equals("rows")) {
            value.forEach(row -> entryOf(to, "row").set("text", reshape(row)));
        } else if (value.isArray()) {
            String singular = name.replaceFirst("ies$", "y").replaceFirst("(?<=ch)es$|s$", "");
            value.forEach(each -> to.withArray(singular).add(reshape(each)));
        } else {
            to.set(name, reshape(value));
        }
    }

    static ObjectNode entryOf(ObjectNode parent, String list) {
        return parent.withArray(list).addObject();
    }
}
