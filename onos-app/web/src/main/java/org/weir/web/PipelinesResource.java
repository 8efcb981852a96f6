package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import javax.ws.rs.DELETE;
import javax.ws.rs.DefaultValue;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.PUT;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.QueryParam;
import javax.ws.rs.core.Response;
import org.weir.api.Json;
import org.weir.api.Text;
import org.weir.api.Trial;
import org.weir.api.WeirException;

/** A body is read whatever its media type, since that is seldom set right for EPL. */
@Path("v1")
public class PipelinesResource {
    @GET
    @Path("pipelines")
    public Response list() {
        return json(Map.of("pipelines", weir().pipelines()));
    }

    @POST
    @Path("pipelines")
    public Response post(InputStream body) throws IOException {
        JsonNode pipeline = Json.readObject(Text.read(body));
        return json(weir().apply(text(pipeline, "name"), text(pipeline, "epl")));
    }

    @PUT
    @Path("pipelines/{name}")
    public Response put(@PathParam("name") String name, InputStream body) throws IOException {
        return json(weir().apply(name, eplIn(body)));
    }

    @GET
    @Path("pipelines/{name}/plan")
    public Response explain(@PathParam("name") String name) {
        return json(weir().explain(name, null));
    }

    @POST
    @Path("pipelines/{name}/plan")
    public Response explainText(@PathParam("name") String name, InputStream body)
            throws IOException {
        return json(weir().explain(name, eplIn(body)));
    }

    /** Takes the EPL itself, or a JSON object that holds it. No EPL starts with a brace. */
    private static String eplIn(InputStream body) throws IOException {
        String text = Text.read(body);
        return text.stripLeading().startsWith("{") ? text(Json.readObject(text), "epl") : text;
    }

    private static String text(JsonNode object, String key) {
        if (!object.path(key).isTextual()) {
            throw WeirException.invalid("the object needs a string '" + key + "'");
        }
        return object.path(key).asText();
    }

    @GET
    @Path("pipelines/{name}")
    public Response get(@PathParam("name") String name) {
        return json(weir().pipeline(name));
    }

    @GET
    @Path("pipelines/{name}/epl")
    public Response epl(@PathParam("name") String name) {
        return Response.ok(weir().epl(name), "text/plain; charset=utf-8")
                .header("X-Content-Type-Options", "nosniff")
                .build();
    }

    @DELETE
    @Path("pipelines/{name}")
    public Response remove(@PathParam("name") String name) {
        weir().remove(name);
        return Response.noContent().build();
    }

    @GET
    @Path("pipelines/{name}/stats")
    public Response statistics(@PathParam("name") String name) {
        return json(weir().statistics(name));
    }

    @GET
    @Path("stats")
    public Response allStatistics() {
        return json(weir().statistics(null));
    }

    @POST
    @Path("trials")
    public Response trial(
            @QueryParam("source") @DefaultValue("") String source,
            @QueryParam("sink") @DefaultValue("") String sink,
            @QueryParam("mtu") @DefaultValue("1500") int mtu,
            @QueryParam("keep_formats") boolean keepFormats,
            InputStream body)
            throws IOException {
        return json(
                weir().prepareTrial(
                                Text.read(body), new Trial.Setup(source, sink, mtu, keepFormats)));
    }
}
