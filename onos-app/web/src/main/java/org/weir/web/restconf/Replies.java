package org.weir.web.restconf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import javax.ws.rs.ProcessingException;
import javax.ws.rs.core.Context;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import javax.ws.rs.ext.ExceptionMapper;
import org.weir.api.Json;
import org.weir.api.WeirException;
import org.weir.web.Refusal;

/** Writes replies, and any failure as the standard error body. */
public class Replies implements ExceptionMapper<Exception> {
    private static final Map<Integer, String> TAGS =
            Map.of(
                    403, "access-denied",
                    405, "operation-not-supported",
                    409, "resource-denied",
                    412, "operation-failed",
                    413, "too-big",
                    500, "operation-failed",
                    503, "operation-failed");

    @Context protected HttpHeaders headers;

    static Response.ResponseBuilder ok(Encoding encoding, String text) {
        return Response.ok(text.getBytes(UTF_8), encoding.mediaType());
    }

    @Override
    public Response toResponse(Exception failure) {
        Refusal refusal = new Refusal(failure);
        String tag =
                failure instanceof RestconfError
                        ? ((RestconfError) failure).tag
                        : refusal.cause.reason.matches("(?s)this is not (JSON|XML|UTF-8).*")
                                ? "malformed-message"
                                : TAGS.getOrDefault(refusal.response.getStatus(), "invalid-value");
        ObjectNode document = Json.object();
        ObjectNode error =
                Shapes.entryOf(document.putObject("ietf-restconf:errors"), "error")
                        .put(
                                "error-type",
                                failure instanceof WeirException && !tag.equals("malformed-message")
                                        ? "application"
                                        : "protocol")
                        .put("error-tag", tag)
                        .put(
                                "error-message",
                                Shapes.text(requireNonNull(refusal.cause.getMessage())));
        if (refusal.cause.line > 0) {
            error.putObject("error-info")
                    .put("weir:line", refusal.cause.line)
                    .put("weir:column", refusal.cause.column);
        }
        Encoding encoding = encoding();
        return Response.fromResponse(refusal.response)
                .type(encoding.mediaType())
                .entity(encoding.write(document).getBytes(UTF_8))
                .build();
    }

    private Encoding encoding() {
        try {
            return Encoding.forReply(headers);
        } catch (RestconfError | ProcessingException e) {
            return Encoding.JSON;
        }
    }
}
