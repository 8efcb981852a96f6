package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.function.Consumer;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.config.Config;
import org.weir.api.Json;

/** Network configuration under the key "pipelines": each one's EPL, as a string or as lines. */
public final class PipelinesConfig extends Config<ApplicationId> {
    private final Consumer<Map<String, String>> compiler;

    PipelinesConfig(Consumer<Map<String, String>> compiler) {
        this.compiler = compiler;
    }

    /** ONOS passes the exception's message on to whoever sent the configuration. */
    @Override
    public boolean isValid() {
        compiler.accept(texts());
        return true;
    }

    Map<String, String> texts() {
        if (!node.isObject()) {
            throw Json.bad("pipelines", node, "a JSON object");
        }
        return Maps.toMap(node.fieldNames(), this::epl);
    }

    private String epl(String name) {
        JsonNode value = node.path(name);
        return value.isArray() && Iterables.all(value, JsonNode::isTextual)
                ? String.join("\n", Iterables.transform(value, JsonNode::asText))
                : Json.text(node, name);
    }
}
