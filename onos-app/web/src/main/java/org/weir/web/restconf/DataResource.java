package org.weir.web.restconf;

import static org.weir.web.Views.weir;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import javax.annotation.Nullable;
import javax.ws.rs.Consumes;
import javax.ws.rs.DELETE;
import javax.ws.rs.GET;
import javax.ws.rs.OPTIONS;
import javax.ws.rs.PATCH;
import javax.ws.rs.POST;
import javax.ws.rs.PUT;
import javax.ws.rs.WebApplicationException;
import javax.ws.rs.core.HttpHeaders;
import javax.ws.rs.core.Response;
import javax.ws.rs.core.Response.Status;
import javax.ws.rs.core.UriInfo;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.PathArgument;
import org.opendaylight.yangtools.yang.data.api.schema.MapEntryNode;
import org.opendaylight.yangtools.yang.data.api.schema.MapNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNodes;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.weir.api.Configuration;
import org.weir.api.Json;
import org.weir.api.Precondition;
import org.weir.api.Text;
import org.weir.api.WeirException;
import org.weir.web.Views;

/** The datastore. Its ETag stands for every resource in it. */
@Consumes(Encoding.ANY)
public class DataResource {
    private static final QName DATA = Model.name(Model.RESTCONF, "data");
    private static final Target WEIR = Target.parse("weir:weir");

    private final UriInfo uri;
    private final HttpHeaders headers;
    private final Target target;

    DataResource(UriInfo uri, HttpHeaders headers) {
        this.uri = uri;
        this.headers = headers;
        this.target = Target.parse(uri.getPath(false).replaceFirst("^/?data", ""));
    }

    @GET
    public Response get() {
        ReadOptions options = new ReadOptions(uri.getQueryParameters());
        Encoding encoding = Encoding.forReply(headers);
        Configuration configuration = weir().configuration();
        List<NormalizedNode> tops = Encoding.JSON.read(trees(configuration, options), Place.ROOT);
        if (target.schema == null) {
            return Replies.ok(encoding, encoding.write(tops, Place.ROOT, DATA, options.depth - 1))
                    .tag(configuration.version())
                    .build();
        } else if (target.isWholeList() && encoding.equals(Encoding.XML)) {
            throw WeirException.invalid(
                    "XML cannot hold a whole list: give its keys, or get its parent");
        }
        List<PathArgument> steps = target.path.getPathArguments();
        NormalizedNode node =
                tops.stream()
                        .filter(top -> top.getIdentifier().equals(steps.get(0)))
                        .findFirst()
                        .flatMap(
                                top ->
                                        NormalizedNodes.findNode(
                                                top, steps.subList(1, steps.size())))
                        .orElseThrow(this::missing);
        return Replies.ok(
                        encoding, encoding.write(List.of(node), target.parent, null, options.depth))
                .tag(configuration.version())
                .build();
    }

    private ObjectNode trees(Configuration configuration, ReadOptions options) {
        ObjectNode weir = ConfigurationTree.write(configuration);
        if (!options.showsConfiguration) {
            weir.remove("capacity");
            weir.forEach(list -> list.forEach(entry -> ((ObjectNode) entry).retain("name")));
        }
        if (options.showsState && (target.schema == null || WEIR.path.contains(target.path))) {
            new StateTree(weir(), target).addTo(weir, configuration);
        }
        return (options.showsState ? Library.trees(uri.getBaseUri().toString()) : Json.object())
                .set("weir:weir", weir);
    }

    /** A missing pipeline is refused in the service's own words. */
    private WeirException missing() {
        target.pipeline().ifPresent(weir()::epl);
        return new WeirException(
                WeirException.Kind.NOT_FOUND, "there is nothing at " + uri.getPath());
    }

    @PUT
    public Response put(InputStream body) throws IOException {
        Optional<NormalizedNode> node = readTarget(body);
        Target edited = target.schema == null ? WEIR : target;
        boolean[] existed = {true};
        Response.ResponseBuilder reply =
                edit(
                        draft -> {
                            existed[0] = exists(draft);
                            node.ifPresentOrElse(
                                    given -> draft.replace(edited, given),
                                    () -> draft.delete(edited));
                        });
        return reply.status(existed[0] ? Status.NO_CONTENT : Status.CREATED).build();
    }

    @PATCH
    public Response patch(InputStream body) throws IOException {
        Optional<NormalizedNode> node = readTarget(body);
        return edit(draft -> {
                    requireExisting(draft);
                    node.ifPresent(
                            given -> draft.merge(target.schema == null ? WEIR : target, given));
                })
                .build();
    }

    @POST
    public Response post(InputStream body) throws IOException {
        checkEditable(target);
        NormalizedNode given = only(read(body, target.inside(), null));
        NormalizedNode node = given instanceof MapNode ? only(((MapNode) given).body()) : given;
        Target child =
                target.child(
                        target.inside()
                                .schema()
                                .getDataChildByName(node.getIdentifier().getNodeType()));
        Target created = node instanceof MapEntryNode ? child.entry(node.getIdentifier()) : child;
        checkEditable(created);
        return edit(draft -> {
                    requireExisting(draft);
                    if (draft.has(created)) {
                        throw new RestconfError(
                                409, "data-exists", created.format() + " already exists");
                    }
                    draft.replace(created, node);
                })
                .status(Status.CREATED)
                .location(URI.create(uri.getBaseUri() + "data/" + created.format()))
                .build();
    }

    @DELETE
    public Response delete() {
        checkEditable(target);
        if (target.schema == null) {
            throw notAllowed("the datastore cannot be deleted");
        }
        return edit(draft -> {
                    requireExisting(draft);
                    draft.delete(target);
                })
                .build();
    }

    @OPTIONS
    public Response options() {
        return Response.ok()
                .allow(methods(target))
                .header("Accept-Patch", Encoding.JSON.mediaType() + ", " + Encoding.XML.mediaType())
                .build();
    }

    private static Set<String> methods(Target of) {
        Set<String> methods = new TreeSet<>(Set.of("GET", "HEAD", "OPTIONS"));
        if (of.isConfiguration() && !of.isKey() && !of.isWholeList()) {
            Collections.addAll(methods, "PUT", "PATCH");
            if (of.schema != null) {
                methods.add("DELETE");
            }
            if (of.schema == null || of.schema instanceof DataNodeContainer) {
                methods.add("POST");
            }
        }
        return methods;
    }

    private WebApplicationException notAllowed(String reason) {
        return new WebApplicationException(
                reason, Response.status(Status.METHOD_NOT_ALLOWED).allow(methods(target)).build());
    }

    private void checkEditable(Target edited) {
        ReadOptions.refuseAny(uri.getQueryParameters().keySet());
        if (!methods(edited).contains("PUT")) {
            throw notAllowed("state, a key and a whole list can only be read");
        }
    }

    private boolean exists(Draft draft) {
        return WEIR.path.equals(target.path) || draft.has(target);
    }

    private void requireExisting(Draft draft) {
        if (!exists(draft)) {
            throw missing();
        }
    }

    private List<NormalizedNode> read(InputStream body, Place parent, @Nullable QName wrapper)
            throws IOException {
        return Encoding.ofBody(headers)
                .read(Text.read(body, Configuration.MAX_BYTES), parent, wrapper);
    }

    /** For the datastore, returns the container "weir" if the body has it. */
    private Optional<NormalizedNode> readTarget(InputStream body) throws IOException {
        checkEditable(target);
        List<NormalizedNode> nodes = read(body, target.parent, target.schema == null ? DATA : null);
        if (target.schema == null && nodes.isEmpty()) {
            return Optional.empty();
        }
        NormalizedNode node =
                only(nodes) instanceof MapNode ? only(((MapNode) only(nodes)).body()) : only(nodes);
        if (!node.getIdentifier()
                .equals((target.schema == null ? WEIR : target).path.getLastPathArgument())) {
            throw WeirException.invalid("the body must have the same name and keys as the path");
        }
        return Optional.of(node);
    }

    private static NormalizedNode only(Collection<? extends NormalizedNode> nodes) {
        if (nodes.size() != 1) {
            throw WeirException.invalid("the body must hold exactly one node");
        }
        return Iterables.getOnlyElement(nodes);
    }

    /** "*" asks whether the target exists. Other versions are the datastore's. */
    private Response.ResponseBuilder edit(Consumer<Draft> change) {
        String oneOf = headers.getHeaderString(HttpHeaders.IF_MATCH);
        String noneOf = headers.getHeaderString(HttpHeaders.IF_NONE_MATCH);
        Configuration after =
                weir().configure(
                                now ->
                                        new Draft(now)
                                                .after(
                                                        draft -> {
                                                            if (oneOf != null || noneOf != null) {
                                                                Views.precondition(headers)
                                                                        .check(
                                                                                "*".equals(oneOf)
                                                                                                || "*"
                                                                                                        .equals(
                                                                                                                noneOf)
                                                                                                || !exists(
                                                                                                        draft)
                                                                                        ? uri
                                                                                                .getPath()
                                                                                        : "the configuration",
                                                                                exists(draft)
                                                                                                || (oneOf
                                                                                                                != null
                                                                                                        && !oneOf
                                                                                                                .equals(
                                                                                                                        "*"))
                                                                                        ? Optional
                                                                                                .of(
                                                                                                        Json
                                                                                                                .write(
                                                                                                                        now))
                                                                                        : Optional
                                                                                                .empty());
                                                            }
                                                            change.accept(draft);
                                                        }),
                                Precondition.NONE);
        return Response.noContent().tag(after.version());
    }
}
