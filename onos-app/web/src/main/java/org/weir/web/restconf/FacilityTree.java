package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import java.util.Set;
import org.weir.api.Facilities;
import org.weir.api.Facility;
import org.weir.api.Json;

/** Turns processors, slices and tunnels into lists of the container "weir", and back. */
final class FacilityTree {
    private static final Set<String> LISTS = Set.of("port", "vlan");

    /** JSON has the model's 64-bit numbers as strings. */
    private static final Set<String> LIMITS = Set.of("operators", "state-bytes", "bits-per-second");

    private FacilityTree() {}

    static void write(Facilities facilities, ObjectNode weir) {
        JsonNode all = Json.tree(facilities);
        for (Facility kind : Facility.values()) {
            all.path(kind.plural())
                    .fields()
                    .forEachRemaining(
                            each -> {
                                ObjectNode settings = Shapes.of(each.getValue());
                                LIMITS.stream()
                                        .filter(leaf -> settings.path(leaf).asLong() == 0)
                                        .forEach(settings::remove);
                                Shapes.entryOf(weir, kind.toString())
                                        .put("name", each.getKey())
                                        .setAll(settings);
                            });
        }
    }

    static Facilities read(JsonNode weir) {
        ObjectNode all = Json.object();
        for (Facility kind : Facility.values()) {
            weir.path(kind.toString())
                    .forEach(
                            entry ->
                                    all.with(kind.plural())
                                            .set(entry.path("name").asText(), settingsIn(entry)));
        }
        return new Facilities(all);
    }

    private static JsonNode settingsIn(JsonNode entry) {
        ObjectNode settings = Json.object();
        entry.fieldNames()
                .forEachRemaining(
                        leaf ->
                                settings.set(
                                        CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, leaf)
                                                + (LISTS.contains(leaf) ? "s" : ""),
                                        LIMITS.contains(leaf)
                                                ? settings.numberNode(entry.get(leaf).asLong())
                                                : entry.get(leaf)));
        return settings.without("name");
    }
}
