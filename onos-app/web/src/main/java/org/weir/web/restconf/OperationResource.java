package org.weir.web.restconf;

import static org.weir.web.Views.weir;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.ws.rs.Consumes;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.SecurityContext;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.MandatoryAware;
import org.weir.api.Configuration;
import org.weir.api.Precondition;
import org.weir.api.Text;
import org.weir.api.Trace;
import org.weir.api.WeirException;
import org.weir.web.Guard;

/** The model's RPCs. */
@Path("operations/weir:{name}")
@Consumes(Encoding.ANY)
public class OperationResource {
    private static final Set<String> FOR_VIEWERS = Set.of("explain", "trace", "tail", "rates");

    @POST
    public Response invoke(
            @PathParam("name") String name,
            @Context HttpHeaders headers,
            @Context SecurityContext user,
            InputStream body)
            throws IOException {
        if (Model.CONTEXT.getOperations().stream()
                .noneMatch(rpc -> rpc.getQName().getLocalName().equals(name))) {
            throw new WeirException(
                    WeirException.Kind.NOT_FOUND, "there is no operation '" + name + "'");
        }
        Encoding encoding = Encoding.forReply(headers);
        JsonNode input =
                read(
                        Text.read(body, Configuration.MAX_BYTES),
                        Place.inWeir(name, "input"),
                        headers);
        if (!FOR_VIEWERS.contains(name) || input.has("epl")) {
            Guard.requireAdmin(user);
        }
        Place place = Place.inWeir(name, "output");
        List<NormalizedNode> output = Encoding.JSON.read(Shapes.of(run(name, input)), place);
        return output.isEmpty()
                ? Response.noContent().build()
                : Replies.ok(
                                encoding,
                                encoding.write(
                                        output,
                                        place,
                                        Model.name(Model.WEIR, "output"),
                                        TreeWriter.UNBOUNDED))
                        .build();
    }

    private static JsonNode read(String text, Place place, HttpHeaders headers) {
        QName wrapper = Model.name(Model.WEIR, "input");
        List<NormalizedNode> nodes =
                text.isBlank() ? List.of() : Encoding.ofBody(headers).read(text, place, wrapper);
        JsonNode input = Encoding.JSON.tree(nodes, place, wrapper, TreeWriter.UNBOUNDED);
        for (DataSchemaNode leaf : place.schema().getChildNodes()) {
            String name = leaf.getQName().getLocalName();
            if (((MandatoryAware) leaf).isMandatory() && !input.has(name)) {
                throw new RestconfError(400, "missing-element", "the input needs '" + name + "'");
            }
        }
        return input;
    }

    private static Object run(String operation, JsonNode input) {
        String name = input.path("name").asText();
        switch (operation) {
            case "explain":
                return weir().explain(name, input.path("epl").textValue());
            case "dry-run":
                return weir().dryRun(name, input.path("epl").asText(), Precondition.NONE);
            case "drain":
                weir().drain(input.path("switch").asText());
                return Map.of();
            case "undrain":
                weir().undrain(input.path("switch").asText());
                return Map.of();
            case "purge":
                return Map.of("absent", weir().purge());
            case "trace":
                return weir().trace(
                                name,
                                new Trace.Input(
                                        input.path("event").asText(),
                                        input.path("hex").asBoolean(),
                                        input.path("producer").asText(),
                                        input.path("source").asText()));
            case "tail":
                return Map.of(
                        "samples",
                        weir().tail(
                                        name,
                                        input.path("stream").asText(),
                                        input.path("after").asLong()));
            case "rates":
                return weir().rates();
            default:
                throw new IllegalStateException(
                        "the model's operation " + operation + " has no code");
        }
    }
}
