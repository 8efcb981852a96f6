package org.weir.karaf;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.karaf.shell.api.action.Option;
import org.onosproject.cli.AbstractChoicesCompleter;
import org.weir.api.Facility;
import org.weir.api.FacilityStatus;
import org.weir.api.Json;
import org.weir.api.WeirException;

/** Adds, replaces or removes one processor, slice or tunnel. */
abstract class FacilityCommand extends WeirCommand {
    static final String HEADER = "name, state, settings, detail, pipelines";

    @Option(name = "--remove", description = "Removes it")
    boolean remove;

    /** An option that is not given is null. */
    void change(Facility kind, String name, Map<String, Object> options) {
        Map<String, Object> settings = Maps.filterValues(options, Objects::nonNull);
        if (!remove) {
            FacilityStatus status = weir().setFacility(kind, name, Json.tree(settings));
            show(status, () -> table(HEADER, List.of(status), FacilityCommand::cells));
        } else if (settings.isEmpty()) {
            weir().removeFacility(kind, name);
            show(Map.of("name", name, "state", "removed"), () -> {});
        } else {
            throw WeirException.invalid("--remove takes no settings");
        }
    }

    static List<Object> cells(FacilityStatus each) {
        List<String> settings = new ArrayList<>();
        each.settings
                .fields()
                .forEachRemaining(
                        field ->
                                settings.add(
                                        field.getKey()
                                                + "="
                                                + field.getValue().toString().replace("\"", "")));
        return List.of(
                each.name,
                each.up ? "up" : "down",
                String.join(" ", settings),
                each.detail,
                each.pipelines);
    }

    abstract static class Names extends AbstractChoicesCompleter {
        private final Facility kind;

        Names(Facility kind) {
            this.kind = kind;
        }

        @Override
        protected List<String> choices() {
            return weir().facilities(kind).stream().map(each -> each.name).collect(toList());
        }
    }
}
