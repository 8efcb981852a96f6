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
import javax.ws.rs.core.Context;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import org.weir.api.Json;
import org.weir.api.PipelineStatus;
import org.weir.api.Precondition;
import org.weir.api.Text;
import org.weir.api.Trial;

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
    public Response post(
            @QueryParam("dry_run") String dryRun, @Context HttpHeaders headers, InputStream body)
            throws IOException {
        JsonNode pipeline = Json.readObject(Text.read(body));
        return apply(Json.text(pipeline, "name"), Json.text(pipeline, "epl"), dryRun, headers);
    }

    @PUT
    @Path("pipelines/{name}")
    public Response put(
            @PathParam("name") String name,
            @QueryParam("dry_run") String dryRun,
            @Context HttpHeaders headers,
            InputStream body)
            throws IOException {
        return apply(name, eplIn(body), dryRun, headers);
    }

    private static Response apply(String name, String epl, String dryRun, HttpHeaders headers) {
        Precondition expected = Views.precondition(headers);
        return Views.flag("dry_run", dryRun)
                ? json(weir().dryRun(name, epl, expected))
                : status(weir().apply(name, epl, expected));
    }

    private static Response status(PipelineStatus pipeline) {
        return json(pipeline, pipeline.version);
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
        return text.stripLeading().startsWith("{") ? Json.text(Json.readObject(text), "epl") : text;
    }

    @GET
    @Path("pipelines/{name}")
    public Response get(@PathParam("name") String name) {
        return status(weir().pipeline(name));
    }

    @GET
    @Path("pipelines/{name}/epl")
    public Response epl(@PathParam("name") String name) {
        String epl = weir().epl(name);
        return Response.ok(epl, "text/plain; charset=utf-8")
                .tag(Precondition.versionOf(epl))
                .build();
    }

    @DELETE
    @Path("pipelines/{name}")
    public Response remove(@PathParam("name") String name, @Context HttpHeaders headers) {
        weir().remove(name, Views.precondition(headers));
        return Response.noContent().build();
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
