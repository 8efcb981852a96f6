package org.weir.web.restconf;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.opendaylight.yangtools.yang.common.QName;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier.NodeIdentifier;
import org.opendaylight.yangtools.yang.data.api.schema.ContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.DataContainerNode;
import org.opendaylight.yangtools.yang.data.api.schema.LeafSetEntryNode;
import org.opendaylight.yangtools.yang.data.api.schema.MapEntryNode;
import org.opendaylight.yangtools.yang.data.api.schema.MapNode;
import org.opendaylight.yangtools.yang.data.api.schema.NormalizedNode;
import org.opendaylight.yangtools.yang.data.api.schema.UnkeyedListNode;
import org.opendaylight.yangtools.yang.data.api.schema.stream.NormalizedNodeStreamWriter;
import org.opendaylight.yangtools.yang.data.api.schema.stream.NormalizedNodeWriter;
import org.opendaylight.yangtools.yang.model.api.DataNodeContainer;
import org.opendaylight.yangtools.yang.model.api.DataSchemaNode;
import org.opendaylight.yangtools.yang.model.api.ListSchemaNode;

/** Writes nodes in the model's order, which the library's own writer does not, and to a depth. */
final class TreeWriter {
    static final int UNBOUNDED = Integer.MAX_VALUE;

    private final NormalizedNodeStreamWriter out;

    TreeWriter(NormalizedNodeStreamWriter out) {
        this.out = out;
    }

    /** An entry cannot go without its keys, however deep it is. */
    void writeAll(Collection<? extends NormalizedNode> nodes, DataNodeContainer parent, int depth)
            throws IOException {
        Map<QName, ? extends NormalizedNode> byName =
                Maps.uniqueIndex(nodes, node -> node.getIdentifier().getNodeType());
        List<QName> keys =
                parent instanceof ListSchemaNode
                        ? ((ListSchemaNode) parent).getKeyDefinition()
                        : List.of();
        for (DataSchemaNode schema : parent.getChildNodes()) {
            NormalizedNode node = byName.get(schema.getQName());
            if (node != null && (depth > 0 || keys.contains(schema.getQName()))) {
                write(node, schema, depth);
            }
        }
    }

    private void write(NormalizedNode node, DataSchemaNode schema, int depth) throws IOException {
        NodeIdentifier name = new NodeIdentifier(schema.getQName());
        if (node instanceof ContainerNode) {
            out.startContainerNode(name, NormalizedNodeStreamWriter.UNKNOWN_SIZE);
            finish((ContainerNode) node, schema, depth);
        } else if (node instanceof MapNode || node instanceof MapEntryNode) {
            out.startMapNode(name, NormalizedNodeStreamWriter.UNKNOWN_SIZE);
            for (MapEntryNode entry :
                    node instanceof MapNode
                            ? sorted((MapNode) node)
                            : List.of((MapEntryNode) node)) {
                out.startMapEntryNode(
                        entry.getIdentifier(), NormalizedNodeStreamWriter.UNKNOWN_SIZE);
                finish(entry, schema, depth);
            }
            out.endNode();
        } else if (node instanceof UnkeyedListNode) {
            out.startUnkeyedList(name, NormalizedNodeStreamWriter.UNKNOWN_SIZE);
            for (DataContainerNode entry : ((UnkeyedListNode) node).body()) {
                out.startUnkeyedListItem(name, NormalizedNodeStreamWriter.UNKNOWN_SIZE);
                finish(entry, schema, depth);
            }
            out.endNode();
        } else if (node instanceof LeafSetEntryNode) {
            out.startLeafSet(name, 1);
            NormalizedNodeWriter.forStreamWriter(out).write(node);
            out.endNode();
        } else {
            NormalizedNodeWriter.forStreamWriter(out).write(node);
        }
    }

    private void finish(DataContainerNode node, DataSchemaNode schema, int depth)
            throws IOException {
        writeAll(node.body(), (DataNodeContainer) schema, depth - 1);
        out.endNode();
    }

    private static List<MapEntryNode> sorted(MapNode list) {
        return list.body().stream()
                .sorted(Comparator.comparing(entry -> entry.getIdentifier().values().toString()))
                .collect(toList());
    }
}
