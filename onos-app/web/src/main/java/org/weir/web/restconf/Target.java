package org.weir.web.restconf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifierWithPredicates;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeWithValue;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.PathArgument;
import org.opendaylight.yangtools.yang.data.util.codec.TypeAwareCodec;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.LeafListSchemaNode;
import org.opendaylight.yangtools.yang.model.api.ListSchemaNode;
import org.opendaylight.yangtools.yang.model.api.TypedDataSchemaNode;
import org.weir.api.WeirException;

/** What a path under data/ names. */
final class Target {
    static final Target DATASTORE = new Target(YangInstanceIdentifier.empty(), Place.ROOT, null);

    final YangInstanceIdentifier path;
    final Place parent;

    /** Null for the datastore. */
    final @Nullable DataSchemaNode schema;

    private Target(YangInstanceIdentifier path, Place parent, @Nullable DataSchemaNode schema) {
        this.path = path;
        this.parent = parent;
        this.schema = schema;
    }

    /** The path is still percent-encoded, so that keys can hold any character. */
    static Target parse(String path) {
        Target target = DATASTORE;
        for (String segment : Splitter.on('/').omitEmptyStrings().split(path)) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(segment);
            DataSchemaNode child = target.inside().child(decode(parts.get(0)));
            target = target.child(child);
            if (parts.size() > 1) {
                target =
                        target.entry(
                                Lists.transform(
                                        Splitter.on(',').splitToList(parts.get(1)),
                                        Target::decode));
            }
        }
        return target;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw WeirException.invalid("the path has a wrong escape");
        }
    }

    boolean isWholeList() {
        return (schema instanceof ListSchemaNode || schema instanceof LeafListSchemaNode)
                && path.getLastPathArgument() instanceof NodeIdentifier;
    }

    boolean isKey() {
        return schema != null
                && parent.schema() instanceof ListSchemaNode
                && ((ListSchemaNode) parent.schema())
                        .getKeyDefinition()
                        .contains(schema.getQName());
    }

    boolean isConfiguration() {
        return schema == null || schema.effectiveConfig().orElse(true);
    }

    Place inside() {
        if (schema == null) {
            return Place.ROOT;
        } else if (!(schema instanceof DataNodeContainer) || isWholeList()) {
            throw WeirException.invalid(
                    "'"
                            + schema.getQName().getLocalName()
                            + (isWholeList()
                                    ? "' needs its keys, as in pipeline=NAME"
                                    : "' has no children"));
        }
        return parent.enter(schema.getQName());
    }

    Target child(DataSchemaNode child) {
        return new Target(path.node(child.getQName()), inside(), child);
    }

    Target entry(PathArgument keys) {
        return new Target(path.node(keys), parent, schema);
    }

    private Target entry(List<String> values) {
        QName name = requireNonNull(schema).getQName();
        if (schema instanceof LeafListSchemaNode && values.size() == 1) {
            return entry(new NodeWithValue<>(name, value(schema, values.get(0))));
        }
        List<QName> keys =
                schema instanceof ListSchemaNode
                        ? ((ListSchemaNode) schema).getKeyDefinition()
                        : List.of();
        if (keys.size() != values.size()) {
            throw WeirException.invalid(
                    "'" + name.getLocalName() + "' takes " + keys.size() + " keys");
        }
        Map<QName, Object> byName = new LinkedHashMap<>();
        keys.forEach(
                key ->
                        byName.put(
                                key,
                                value(
                                        ((ListSchemaNode) requireNonNull(schema))
                                                .getDataChildByName(key),
                                        values.get(byName.size()))));
        return entry(NodeIdentifierWithPredicates.of(name, byName));
    }

    private static Object value(DataSchemaNode leaf, String text) {
        try {
            TypeAwareCodec<?, ?, ?> codec =
                    Model.CODECS.codecFor((TypedDataSchemaNode) leaf, Place.ROOT.stack());
            return codec.parseValue(null, text);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw RestconfError.of(e);
        }
    }

    /** Returns the name of the child of weir:weir that the path leads through, if it does. */
    Optional<String> section() {
        List<PathArgument> steps = path.getPathArguments();
        return steps.size() > 1 && steps.get(0).getNodeType().getLocalName().equals(Model.WEIR)
                ? Optional.of(steps.get(1).getNodeType().getLocalName())
                : Optional.empty();
    }

    Optional<String> pipeline() {
        return section()
                .filter(name -> name.equals("pipeline") && path.getPathArguments().size() > 2)
                .map(unused -> keysOf(path.getPathArguments().get(2)).get(0));
    }

    private static List<String> keysOf(PathArgument entry) {
        return ((NodeIdentifierWithPredicates) entry)
                .values().stream().map(String::valueOf).collect(toList());
    }

    /** The opposite of {@link #parse}, for configuration. */
    String format() {
        StringBuilder text = new StringBuilder();
        for (PathArgument step : path.getPathArguments()) {
            if (step instanceof NodeIdentifier) {
                text.append(
                        text.length() == 0
                                ? Model.qualified(step.getNodeType())
                                : "/" + step.getNodeType().getLocalName());
            } else {
                text.append('=')
                        .append(
                                String.join(
                                        ",",
                                        Lists.transform(
                                                keysOf(step),
                                                key ->
                                                        URLEncoder.encode(key, UTF_8)
                                                                .replace("+", "%20"))));
            }
        }
        return text.toString();
    }
}
