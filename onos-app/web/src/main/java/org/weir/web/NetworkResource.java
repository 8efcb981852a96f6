package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import java.util.Map;
import javax.ws.rs.DELETE;
import javax.ws.rs.GET;
import javax.ws.rs.PUT;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Response;

@Path("v1/network")
public class NetworkResource {
    @GET
    public Response get() {
        return json(weir().network());
    }

    @GET
    @Path("moves")
    public Response moves() {
        return json(Map.of("moves", weir().moves()));
    }

    @PUT
    @Path("drained/{switch}")
    public Response drain(@PathParam("switch") String device) {
        weir().drain(device);
        return Response.noContent().build();
    }

    @DELETE
    @Path("drained/{switch}")
    public Response undrain(@PathParam("switch") String device) {
        weir().undrain(device);
        return Response.noContent().build();
    }
}
