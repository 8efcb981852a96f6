package org.weir.web.restconf;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.function.Consumer;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.impl.schema.ImmutableNodes;
import org.opendaylight.yangtools.yang.data.tree.api.DataTree;
import org.opendaylight.yangtools.yang.data.tree.api.DataTreeConfiguration;
import org.opendaylight.yangtools.yang.data.tree.api.DataTreeModification;
import org.opendaylight.yangtools.yang.data.tree.api.DataValidationFailedException;
import org.opendaylight.yangtools.yang.data.tree.impl.di.InMemoryDataTreeFactory;
import org.weir.api.Configuration;
import org.weir.api.Json;

/** A copy of the configuration, in a data tree that checks each edit against the model. */
final class Draft {
    private final Configuration before;
    private final DataTree tree =
            new InMemoryDataTreeFactory()
                    .create(DataTreeConfiguration.DEFAULT_CONFIGURATION, Model.CONTEXT);
    private final JsonNode unedited;
    private DataTreeModification edit = tree.takeSnapshot().newModification();

    Draft(Configuration before) {
        this.before = before;
        for (NormalizedNode node :
                Encoding.JSON.read(
                        Json.tree(Map.of("weir:weir", ConfigurationTree.write(before))),
                        Place.ROOT)) {
            edit.write(YangInstanceIdentifier.create(node.getIdentifier()), node);
        }
        this.unedited = commit();
    }

    private JsonNode commit() {
        try {
            edit.ready();
            tree.validate(edit);
            tree.commit(tree.prepare(edit));
        } catch (DataValidationFailedException e) {
            throw RestconfError.of(e);
        }
        edit = tree.takeSnapshot().newModification();
        DataContainerNode root =
                (DataContainerNode) edit.readNode(YangInstanceIdentifier.empty()).orElseThrow();
        return Encoding.JSON
                .tree(root.body(), Place.ROOT, null, TreeWriter.UNBOUNDED)
                .path("weir:weir");
    }

    /** Returns the configuration after an edit. */
    Configuration after(Consumer<Draft> change) {
        try {
            change.accept(this);
            return ConfigurationTree.read(commit(), unedited, before);
        } catch (IllegalArgumentException e) {
            throw RestconfError.of(e);
        }
    }

    boolean has(Target target) {
        return edit.readNode(target.path).isPresent();
    }

    private void addParents(Target target) {
        YangInstanceIdentifier parent = requireNonNull(target.path.getParent());
        if (!parent.isEmpty()) {
            NormalizedNode top = ImmutableNodes.fromInstanceId(Model.CONTEXT, parent);
            edit.merge(YangInstanceIdentifier.create(top.getIdentifier()), top);
        }
    }

    void replace(Target target, NormalizedNode node) {
        addParents(target);
        edit.write(target.path, node);
    }

    void merge(Target target, NormalizedNode node) {
        addParents(target);
        edit.merge(target.path, node);
    }

    void delete(Target target) {
        edit.delete(target.path);
    }
}
