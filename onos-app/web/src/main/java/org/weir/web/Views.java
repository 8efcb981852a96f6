package org.weir.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import javax.annotation.Nullable;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.MediaType;
import javax.ws.rs.core.Response;
import org.onlab.osgi.DefaultServiceDirectory;
import org.onlab.osgi.ServiceNotFoundException;
import org.weir.api.Json;
import org.weir.api.Precondition;
import org.weir.api.WeirException;
import org.weir.api.WeirService;

/** What the resources share. */
public final class Views {
    private Views() {}

    public static WeirService weir() {
        try {
            return DefaultServiceDirectory.getService(WeirService.class);
        } catch (ServiceNotFoundException e) {
            throw WeirException.unavailable("Weir is starting or stopping");
        }
    }

    public static Precondition precondition(HttpHeaders headers) {
        return new Precondition(
                headers.getHeaderString(HttpHeaders.IF_MATCH),
                headers.getHeaderString(HttpHeaders.IF_NONE_MATCH));
    }

    static Response json(Object value) {
        return builder(value).build();
    }

    static Response json(Object value, String version) {
        return builder(value).tag(version).build();
    }

    static Response.ResponseBuilder builder(Object value) {
        return Response.ok(Json.write(value).getBytes(UTF_8), MediaType.APPLICATION_JSON_TYPE);
    }

    /** Jersey would take any other word for false, and so run what was meant as a dry run. */
    static boolean flag(String name, @Nullable String value) {
        if (value != null && !value.matches("(?i)|true|false|1|0")) {
            throw Json.bad(name, value, "true or false");
        }
        return value != null && !value.matches("(?i)false|0");
    }

    static long number(String name, @Nullable String value, long fallback) {
        try {
            return value == null ? fallback : Long.parseLong(value);
        } catch (NumberFormatException e) {
            throw Json.bad(name, requireNonNull(value), "a whole number");
        }
    }
}
