package org.weir.web;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.Response.Status;
import javax.ws.rs.ext.ExceptionMapper;
import org.weir.api.WeirException;

/** Writes a refusal as ONOS writes its own, and adds the place of the fault. */
public class Refusals implements ExceptionMapper<WeirException> {
    private static final Map<WeirException.Kind, Status> STATUSES =
            Map.of(
                    WeirException.Kind.INVALID, Status.BAD_REQUEST,
                    WeirException.Kind.NOT_FOUND, Status.NOT_FOUND,
                    WeirException.Kind.CONFLICT, Status.CONFLICT,
                    WeirException.Kind.TOO_LARGE, Status.REQUEST_ENTITY_TOO_LARGE,
                    WeirException.Kind.UNAVAILABLE, Status.SERVICE_UNAVAILABLE);

    @Override
    public Response toResponse(WeirException refusal) {
        Status status = requireNonNull(STATUSES.get(refusal.kind));
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("code", status.getStatusCode());
        body.put("message", requireNonNull(refusal.getMessage()));
        body.put("reason", refusal.reason);
        if (refusal.line > 0) {
            body.put("line", refusal.line);
            body.put("column", refusal.column);
        }
        return Views.json(status, body);
    }
}
