package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.gson.JsonParseException;
import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.codec.gson.JSONNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.codec.gson.JsonParserStream;
import org.opendaylight.yangtools.yang.data.codec.gson.JsonWriterFactory;
import org.opendaylight.yangtools.yang.data.impl.schema.ImmutableNormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.impl.schema.NormalizedNodeResult;
import org.weir.api.Json;
import org.weir.api.WeirException;

/** RFC 7951. It is also the form in which the service's values meet the model. */
final class JsonEncoding implements Encoding {
    private static final int DEEPEST = 32;

    @Override
    public String mediaType() {
        return "application/yang-data+json";
    }

    @Override
    public List<NormalizedNode> read(String text, Place parent, @Nullable QName wrapper) {
        JsonNode members = Json.readObject(text);
        checkDepth(members, 0);
        if (wrapper != null) {
            String name = Model.qualified(wrapper);
            if (members.size() != 1 || !members.path(name).isObject()) {
                throw new RestconfError(
                        400, "malformed-message", "the body must be one object called " + name);
            }
            members = members.path(name);
        }
        return check(members, parent);
    }

    /** For what a client has sent, where a misfit is no fault of Weir's. */
    List<NormalizedNode> check(JsonNode members, Place parent) {
        try {
            return read(members, parent);
        } catch (IllegalArgumentException | IllegalStateException | JsonParseException e) {
            throw RestconfError.of(e);
        }
    }

    private static void checkDepth(JsonNode json, int depth) {
        if (depth > DEEPEST) {
            throw WeirException.invalid("the JSON is nested too deeply");
        }
        json.forEach(child -> checkDepth(child, depth + 1));
    }

    List<NormalizedNode> read(JsonNode members, Place parent) {
        List<NormalizedNode> nodes = new ArrayList<>();
        Set<String> names = new HashSet<>();
        members.fields()
                .forEachRemaining(
                        member -> {
                            String name = Model.qualified(parent.child(member.getKey()).getQName());
                            if (!names.add(name)) {
                                throw WeirException.invalid("'" + name + "' is there twice");
                            }
                            NormalizedNodeResult result = new NormalizedNodeResult();
                            JsonParserStream.create(
                                            ImmutableNormalizedNodeStreamWriter.from(result),
                                            Model.CODECS,
                                            parent.stack().toInference())
                                    .parse(
                                            new JsonReader(
                                                    new StringReader(
                                                            Json.write(
                                                                    Map.of(
                                                                            name,
                                                                            member.getValue())))));
                            Optional.ofNullable(result.getResult()).ifPresent(nodes::add);
                        });
        return nodes;
    }

    /**
     * Returns an object of the nodes. Those in the module, if one is given, go without its name.
     */
    ObjectNode tree(
            Collection<? extends NormalizedNode> nodes,
            Place parent,
            @Nullable QName module,
            int depth) {
        StringWriter text = new StringWriter();
        try (var json = JsonWriterFactory.createJsonWriter(text)) {
            json.beginObject();
            var out =
                    JSONNormalizedNodeStreamWriter.createNestedWriter(
                            Model.CODECS,
                            parent.stack().toInference(),
                            module == null ? null : module.getNamespace(),
                            json);
            new TreeWriter(out).writeAll(nodes, parent.schema(), depth);
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.readObject(text.toString());
    }

    @Override
    public String write(
            Collection<? extends NormalizedNode> nodes,
            Place parent,
            @Nullable QName wrapper,
            int depth) {
        ObjectNode members = tree(nodes, parent, wrapper, depth);
        return Json.write(wrapper == null ? members : Map.of(Model.qualified(wrapper), members));
    }

    @Override
    public String write(ObjectNode document) {
        return Json.write(document);
    }

    @Override
    public String notification(String time, QName name, List<NormalizedNode> content) {
        ObjectNode notification = Json.object().put("eventTime", time);
        notification.set(
                Model.qualified(name),
                tree(content, Place.ROOT.enter(name), name, TreeWriter.UNBOUNDED));
        return Json.write(Map.of("ietf-restconf:notification", notification));
    }
}
