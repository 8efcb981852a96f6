package org.weir.web.restconf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.opendaylight.yangtools.yang.model.api.Module;
import org.weir.api.Json;
import org.weir.api.Precondition;

/** What the server says of itself: its modules, capabilities and streams. */
final class Library {
    static final String REVISION = "2019-01-04";

    private static final String CAPABILITY = "urn:ietf:params:restconf:capability:";

    private Library() {}

    /** The root is RESTCONF's URL, with a slash at its end. */
    static ObjectNode trees(String root) {
        ObjectNode trees = Json.object();
        ObjectNode library = trees.putObject("ietf-yang-library:yang-library");
        ObjectNode set = Shapes.entryOf(library, "module-set").put("name", "all");
        ObjectNode older = trees.putObject("ietf-yang-library:modules-state");
        for (Module module : Model.CONTEXT.getModules()) {
            boolean isImplemented = Model.isImplemented(module);
            String location = root + "yang/" + module.getName();
            describe(Shapes.entryOf(set, isImplemented ? "module" : "import-only-module"), module)
                    .putArray("location")
                    .add(location);
            describe(Shapes.entryOf(older, "module"), module)
                    .put("schema", location)
                    .put("conformance-type", isImplemented ? "implement" : "import");
        }
        String id = Precondition.versionOf(Json.write(set).replace(root, ""));
        library.put("content-id", id);
        older.put("module-set-id", id);
        Shapes.entryOf(library, "schema").put("name", "all").putArray("module-set").add("all");
        for (String name : List.of("running", "operational")) {
            Shapes.entryOf(library, "datastore")
                    .put("name", "ietf-datastores:" + name)
                    .put("schema", "all");
        }
        trees.set("ietf-restconf-monitoring:restconf-state", monitoring(root));
        return trees;
    }

    private static ObjectNode describe(ObjectNode entry, Module module) {
        return entry.put("name", module.getName())
                .put("revision", module.getRevision().orElseThrow().toString())
                .put("namespace", module.getNamespace().toString());
    }

    private static ObjectNode monitoring(String root) {
        ObjectNode state = Json.object();
        state.with("capabilities")
                .putArray("capability")
                .add(CAPABILITY + "defaults:1.0?basic-mode=explicit")
                .add(CAPABILITY + "depth:1.0");
        ObjectNode stream =
                Shapes.entryOf(state.with("streams"), "stream")
                        .put("name", "NETCONF")
                        .put("description", "All of Weir's notifications.")
                        .put("replay-support", false);
        for (String encoding : List.of("json", "xml")) {
            Shapes.entryOf(stream, "access")
                    .put("encoding", encoding)
                    .put("location", root + "streams/NETCONF/" + encoding);
        }
        return state;
    }
}
