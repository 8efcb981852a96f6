package org.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import javax.ws.rs.core.MediaType;
import javax.ws.rs.core.Response;
import javax.ws.rs.ext.ExceptionMapper;
import org.weir.api.Json;

/** Writes a refusal as ONOS writes its own, and adds the place of the fault. */
public class Refusals implements ExceptionMapper<Exception> {
    @Override
    public Response toResponse(Exception failure) {
        Refusal refusal = new Refusal(failure);
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("code", refusal.response.getStatus());
        body.put("message", requireNonNull(refusal.cause.getMessage()));
        body.put("reason", refusal.cause.reason);
        if (refusal.cause.line > 0) {
            body.put("line", refusal.cause.line);
            body.put("column", refusal.cause.column);
        }
        return Response.fromResponse(refusal.response)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(Json.write(body).getBytes(UTF_8))
                .build();
    }
}
