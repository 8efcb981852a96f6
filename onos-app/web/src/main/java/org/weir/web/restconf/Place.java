package org.weir.web.restconf;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.List;
import javax.annotation.Nullable;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.util.SchemaInferenceStack;

/** A node of the schema that has children: the root, a container, a list, an input and so on. */
final class Place {
    static final Place ROOT = new Place(List.of());

    private final List<QName> path;

    private Place(List<QName> path) {
        this.path = path;
    }

    /** For an operation, its input or output, or a notification. */
    static Place inWeir(String... names) {
        return new Place(
                Arrays.stream(names).map(name -> Model.name(Model.WEIR, name)).collect(toList()));
    }

    Place enter(QName child) {
        return new Place(ImmutableList.<QName>builder().addAll(path).add(child).build());
    }

    SchemaInferenceStack stack() {
        SchemaInferenceStack stack = SchemaInferenceStack.of(Model.CONTEXT);
        path.forEach(stack::enterSchemaTree);
        return stack;
    }

    DataNodeContainer schema() {
        return path.isEmpty() ? Model.CONTEXT : (DataNodeContainer) stack().currentStatement();
    }

    /** A name without a module is in its parent's. */
    DataSchemaNode child(String name) {
        int colon = name.indexOf(':');
        if (colon < 0 && path.isEmpty()) {
            throw new RestconfError(
                    400, "unknown-element", "'" + name + "' needs its module, as in weir:weir");
        }
        return child(
                colon < 0
                        ? Iterables.getLast(path).getNamespace().toString()
                        : Model.module(name.substring(0, colon)).getNamespace().toString(),
                name.substring(colon + 1));
    }

    DataSchemaNode child(@Nullable String namespace, String name) {
        return schema().getChildNodes().stream()
                .filter(
                        each ->
                                each.getQName().getLocalName().equals(name)
                                        && each.getQName()
                                                .getNamespace()
                                                .toString()
                                                .equals(namespace))
                .findFirst()
                .orElseThrow(
                        () ->
                                new RestconfError(
                                        400,
                                        "unknown-element",
                                        "the model has no '"
                                                + name
                                                + "' "
                                                + (path.isEmpty()
                                                        ? "at its top"
                                                        : "in '"
                                                                + Iterables.getLast(path)
                                                                        .getLocalName()
                                                                + "'")
                                                + (namespace == null
                                                        ? " without a namespace"
                                                        : "")));
    }
}
