package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import javax.ws.rs.Consumes;
import javax.ws.rs.GET;
import javax.ws.rs.NotFoundException;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.UriInfo;
import org.weir.api.Json;

/** The API resource, and the modules' texts. */
@Path("/")
@Consumes(Encoding.ANY)
public class RootResource {
    private static Response reply(HttpHeaders headers, String name, JsonNode content) {
        Encoding encoding = Encoding.forReply(headers);
        return Replies.ok(
                        encoding,
                        encoding.write(
                                Json.object()
                                        .<ObjectNode>set(Model.RESTCONF + ":" + name, content)))
                .build();
    }

    @GET
    public Response root(@Context HttpHeaders headers) {
        ObjectNode root = Json.object();
        root.putObject("data");
        root.putObject("operations");
        return reply(headers, "restconf", root.put("yang-library-version", Library.REVISION));
    }

    @GET
    @Path("yang-library-version")
    public Response version(@Context HttpHeaders headers) {
        return reply(headers, "yang-library-version", TextNode.valueOf(Library.REVISION));
    }

    @GET
    @Path("operations")
    public Response operations(@Context HttpHeaders headers) {
        ObjectNode operations = Json.object();
        Model.CONTEXT
                .getOperations()
                .forEach(rpc -> operations.putArray(Model.qualified(rpc.getQName())).addNull());
        return reply(headers, "operations", operations);
    }

    @GET
    @Path("yang/{module}")
    public Response module(@PathParam("module") String name) {
        return Response.ok(
                        Model.source(Model.find(name).orElseThrow(NotFoundException::new)),
                        "application/yang")
                .build();
    }

    @Path("data{path: (/.*)?}")
    public DataResource data(@Context UriInfo uri, @Context HttpHeaders headers) {
        return new DataResource(uri, headers);
    }
}
