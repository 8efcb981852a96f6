package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import javax.ws.rs.DELETE;
import javax.ws.rs.GET;
import javax.ws.rs.PUT;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Response;
import org.weir.api.Demand;
import org.weir.api.Json;
import org.weir.api.Text;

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

    @PUT
    @Path("capacities/{switch}")
    public Response limit(@PathParam("switch") String device, InputStream body) throws IOException {
        weir().setCapacity(device, Demand.read(Json.readObject(Text.read(body))));
        return Response.noContent().build();
    }

    @DELETE
    @Path("capacities/{switch}")
    public Response unlimit(@PathParam("switch") String device) {
        weir().setCapacity(device, Demand.NONE);
        return Response.noContent().build();
    }
}
