package org.weir.web.restconf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.annotation.Nullable;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.MediaType;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;

/** JSON or XML. Nodes are read and written as the children of a place in the model. */
interface Encoding {
    /** For a full wildcard, Jersey would refuse a GET that names a type for its absent body. */
    String ANY = "application/*";

    JsonEncoding JSON = new JsonEncoding();
    Encoding XML = new XmlEncoding();

    String mediaType();

    /** With a wrapper, the text is one element of that name around the nodes. */
    List<NormalizedNode> read(String text, Place parent, @Nullable QName wrapper);

    String write(
            Collection<? extends NormalizedNode> nodes,
            Place parent,
            @Nullable QName wrapper,
            int depth);

    /** Writes what is no data node, such as an error, given as RFC 7951 would have it. */
    String write(ObjectNode document);

    String notification(String time, QName name, List<NormalizedNode> content);

    static Optional<Encoding> of(@Nullable MediaType type) {
        String subtype =
                type == null
                        ? ""
                        : type.getSubtype()
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("^yang-data\\+", "");
        return subtype.equals("json")
                ? Optional.of(JSON)
                : subtype.equals("xml") ? Optional.of(XML) : Optional.empty();
    }

    static Encoding ofBody(HttpHeaders headers) {
        return of(headers.getMediaType())
                .orElseThrow(
                        () ->
                                new RestconfError(
                                        415,
                                        "invalid-value",
                                        "the body must be "
                                                + JSON.mediaType()
                                                + " or "
                                                + XML.mediaType()));
    }

    static Encoding forReply(HttpHeaders headers) {
        for (MediaType accepted : headers.getAcceptableMediaTypes()) {
            Optional<Encoding> encoding =
                    accepted.isWildcardSubtype()
                            ? of(headers.getMediaType()).or(() -> Optional.of(JSON))
                            : of(accepted);
            if (encoding.isPresent()) {
                return encoding.get();
            }
        }
        throw new RestconfError(
                406, "invalid-value", "a reply is " + JSON.mediaType() + " or " + XML.mediaType());
    }
}
