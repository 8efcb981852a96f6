package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import java.time.Duration;
import java.util.Map;
import javax.ws.rs.DefaultValue;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.QueryParam;
import javax.ws.rs.core.Response;
import org.weir.api.Trace;

@Path("v1")
public class WatchingResource {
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

    @GET
    @Path("rates")
    public Response rates() {
        return json(weir().rates());
    }

    @GET
    @Path("pipelines/{name}/trace")
    public Response trace(
            @PathParam("name") String name,
            @QueryParam("event") @DefaultValue("") String event,
            @QueryParam("hex") String hex,
            @QueryParam("producer") @DefaultValue("") String producer,
            @QueryParam("source") @DefaultValue("") String source) {
        return json(
                weir().trace(
                                name,
                                new Trace.Input(event, Views.flag("hex", hex), producer, source)));
    }

    @GET
    @Path("pipelines/{name}/samples")
    public Response tail(
            @PathParam("name") String name,
            @QueryParam("stream") @DefaultValue("") String stream,
            @QueryParam("after") String after) {
        return json(Map.of("samples", weir().tail(name, stream, Views.number("after", after, 0))));
    }

    @GET
    @Path("actions")
    public Response actions() {
        return json(Map.of("actions", weir().actions()));
    }

    @GET
    @Path("notices")
    public Response notices(@QueryParam("after") String after) {
        return json(
                Map.of("notices", weir().notices(Views.number("after", after, 0), Duration.ZERO)));
    }
}
