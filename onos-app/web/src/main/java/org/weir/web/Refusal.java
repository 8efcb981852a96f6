package org.weir.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import javax.ws.rs.WebApplicationException;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.Response.Status;
import org.slf4j.LoggerFactory;
import org.weir.api.WeirException;

/** Why a request failed, whichever way that is written. */
public final class Refusal {
    private static final Map<WeirException.Kind, Status> STATUSES =
            Map.of(
                    WeirException.Kind.INVALID, Status.BAD_REQUEST,
                    WeirException.Kind.NOT_FOUND, Status.NOT_FOUND,
                    WeirException.Kind.CONFLICT, Status.CONFLICT,
                    WeirException.Kind.STALE, Status.PRECONDITION_FAILED,
                    WeirException.Kind.TOO_LARGE, Status.REQUEST_ENTITY_TOO_LARGE,
                    WeirException.Kind.UNAVAILABLE, Status.SERVICE_UNAVAILABLE);

    /** It has the status, and any headers that go with it. */
    public final Response response;

    public final WeirException cause;

    public Refusal(Exception failure) {
        if (failure instanceof WeirException) {
            cause = (WeirException) failure;
            response = Response.status(requireNonNull(STATUSES.get(cause.kind))).build();
        } else if (failure instanceof WebApplicationException) {
            cause = WeirException.invalid(String.valueOf(failure.getMessage()));
            response = ((WebApplicationException) failure).getResponse();
        } else if (failure instanceof IOException) {
            cause = WeirException.invalid("the request broke off");
            response = Response.status(Status.BAD_REQUEST).build();
        } else {
            LoggerFactory.getLogger(Refusal.class).error("A request failed", failure);
            cause = WeirException.unavailable("Weir has a fault: see ONOS's log");
            response = Response.serverError().build();
        }
    }
}
