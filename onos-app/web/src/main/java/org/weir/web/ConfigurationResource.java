package org.weir.web;

import static org.weir.web.Views.json;
import static org.weir.web.Views.weir;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.PUT;
import javax.ws.rs.Path;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.SecurityContext;
import org.weir.api.Configuration;
import org.weir.api.Text;

@Path("v1")
public class ConfigurationResource {
    @GET
    @Path("configuration")
    public Response get() {
        return show(weir().configuration());
    }

    @PUT
    @Path("configuration")
    public Response replace(@Context HttpHeaders headers, InputStream body) throws IOException {
        Configuration given = Configuration.read(Text.read(body, Configuration.MAX_BYTES));
        return show(weir().configure(now -> given, Views.precondition(headers)));
    }

    @POST
    @Path("configuration")
    public Response add(@Context HttpHeaders headers, InputStream body) throws IOException {
        String given = Text.read(body, Configuration.MAX_BYTES);
        return show(weir().configure(now -> now.plus(given), Views.precondition(headers)));
    }

    @POST
    @Path("purge")
    public Response purge() {
        return json(Map.of("absent", weir().purge()));
    }

    private static Response show(Configuration configuration) {
        return json(configuration, configuration.version());
    }

    @GET
    @Path("user")
    public Response user(@Context SecurityContext user) {
        return json(
                Map.of(
                        "name",
                        user.getUserPrincipal().getName(),
                        "mayChange",
                        Guard.mayChange(user)));
    }
}
