package org.weir.web.restconf;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import javax.ws.rs.WebApplicationException;

/** A refusal whose error-tag does not follow from its status. */
final class RestconfError extends WebApplicationException {
    private static final long serialVersionUID = 1L;
    private static final int LONGEST_MESSAGE = 400;

    final String tag;

    RestconfError(int status, String tag, String message) {
        super(Ascii.truncate(message, LONGEST_MESSAGE, "..."), status);
        this.tag = tag;
    }

    /** For what the YANG library refuses, whose messages spell out each name's namespace. */
    static RestconfError of(Exception refusal) {
        String message =
                String.valueOf(Throwables.getRootCause(refusal).getMessage())
                        .replaceAll("\\(urn:[^)]*\\)", "");
        message =
                message.startsWith("Input is empty")
                        ? "a mandatory key of a list entry is missing"
                        : message;
        String tag =
                message.contains("mandatory")
                        ? "missing-element"
                        : message.contains("Schema node with name")
                                        || message.contains("Schema for node")
                                ? "unknown-element"
                                : "invalid-value";
        return new RestconfError(400, tag, message);
    }
}
