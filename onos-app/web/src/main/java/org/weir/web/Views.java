package org.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import javax.ws.rs.core.MediaType;
import javax.ws.rs.core.Response;
import org.onlab.osgi.DefaultServiceDirectory;
import org.weir.api.Json;
import org.weir.api.WeirService;

/** What the resources share. */
final class Views {
    private Views() {}

    static WeirService weir() {
        return DefaultServiceDirectory.getService(WeirService.class);
    }

    static Response json(Object value) {
        return json(Response.Status.OK, value);
    }

    static Response json(Response.Status status, Object value) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(Json.write(value).getBytes(UTF_8))
                .build();
    }
}
