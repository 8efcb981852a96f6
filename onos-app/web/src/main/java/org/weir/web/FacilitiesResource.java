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
import org.weir.api.Facility;
import org.weir.api.Json;
import org.weir.api.Text;

@Path("v1/{kind: processors|slices|tunnels}")
public class FacilitiesResource {
    private final Facility kind;

    public FacilitiesResource(@PathParam("kind") String plural) {
        this.kind = Facility.withPlural(plural);
    }

    @GET
    public Response list() {
        return json(Map.of(kind.plural(), weir().facilities(kind)));
    }

    @GET
    @Path("{name}")
    public Response get(@PathParam("name") String name) {
        return json(weir().facility(kind, name));
    }

    @PUT
    @Path("{name}")
    public Response put(@PathParam("name") String name, InputStream body) throws IOException {
        return json(weir().setFacility(kind, name, Json.readObject(Text.read(body))));
    }

    @DELETE
    @Path("{name}")
    public Response remove(@PathParam("name") String name) {
        weir().removeFacility(kind, name);
        return Response.noContent().build();
    }
}
