package org.weir.web;

import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.NotFoundException;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.UriInfo;
import org.weir.gui.Page;

/** The GUI, without ONOS's around it. */
@Path("ui")
public class PageResource {
    private static final Map<String, String> TYPES =
            Map.of("index.html", "text/html", "page.js", "text/javascript", "page.css", "text/css");

    /** The editor and the charts set styles of their own. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'";

    @GET
    public Response index(@Context UriInfo uri) {
        return uri.getPath().endsWith("/")
                ? file("index.html")
                : Response.temporaryRedirect(uri.getRequestUriBuilder().path("/").build()).build();
    }

    @GET
    @Path("{name}")
    public Response file(@PathParam("name") String name) {
        if (!TYPES.containsKey(name)) {
            throw new NotFoundException();
        }
        return Response.ok(Page.open(name), TYPES.get(name) + "; charset=utf-8")
                .header("Content-Security-Policy", POLICY)
                .build();
    }
}
