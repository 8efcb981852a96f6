package org.weir.web.restconf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.weir.api.Configuration;
import org.weir.api.Facility;
import org.weir.api.FacilityStatus;
import org.weir.api.RuleStatus;
import org.weir.api.Statistics;
import org.weir.api.WeirException;
import org.weir.api.WeirService;

/** Adds state to the members of the container "weir", as far as a request can see it. */
final class StateTree {
    private final WeirService weir;
    private final Target target;
    private final Supplier<Statistics> statistics;

    StateTree(WeirService weir, Target target) {
        this.weir = weir;
        this.target = target;
        this.statistics = Suppliers.memoize(() -> weir.statistics(target.pipeline().orElse(null)));
    }

    private boolean shows(String section) {
        return target.section().orElse(section).equals(section);
    }

    void addTo(ObjectNode tree, Configuration configuration) {
        if (shows("pipeline")) {
            var operators = Multimaps.index(statistics.get().operators, each -> each.pipeline);
            for (JsonNode entry : tree.path("pipeline")) {
                String name = entry.path("name").asText();
                if (target.pipeline().orElse(name).equals(name)) {
                    addPipeline((ObjectNode) entry, name, operators.get(name));
                }
            }
        }
        if (shows("rule")) {
            addTests(tree.path("rule"), configuration);
        }
        for (Facility kind : Facility.values()) {
            if (shows(kind.toString())) {
                addStatuses(tree.path(kind.toString()), kind);
            }
        }
        if (shows("network")) {
            tree.with("network").setAll(Shapes.of(weir.network()));
            tree.with("network")
                    .setAll(
                            Shapes.of(
                                    Map.of(
                                            "ports",
                                            statistics.get().ports,
                                            "silent",
                                            statistics.get().silent,
                                            "moves",
                                            weir.moves(),
                                            "actions",
                                            weir.actions())));
        }
    }

    private void addPipeline(ObjectNode entry, String name, List<Statistics.Operator> operators) {
        try {
            entry.set("status", Shapes.of(weir.pipeline(name)).without("name"));
            entry.set("plan", Shapes.of(weir.explain(name, null)));
        } catch (WeirException e) {
            return; // It does not compile, or has just been removed.
        }
        operators.forEach(
                each ->
                        entry.withArray("operator")
                                .add(Shapes.of(each).<ObjectNode>without("pipeline")));
    }

    private void addStatuses(JsonNode entries, Facility kind) {
        Map<String, FacilityStatus> statuses =
                Maps.uniqueIndex(weir.facilities(kind), each -> each.name);
        for (JsonNode entry : entries) {
            Optional.ofNullable(statuses.get(entry.path("name").asText()))
                    .ifPresent(
                            status ->
                                    ((ObjectNode) entry)
                                            .set(
                                                    "status",
                                                    Shapes.of(status)
                                                            .without(List.of("name", "settings"))));
        }
    }

    private void addTests(JsonNode rules, Configuration configuration) {
        Map<String, RuleStatus> statuses = new HashMap<>();
        configuration.rules.values().stream()
                .map(ConfigurationTree::dpidOf)
                .distinct()
                .forEach(dpid -> weir.rules(dpid).forEach(each -> statuses.put(each.name, each)));
        for (JsonNode rule : rules) {
            RuleStatus status = statuses.get(rule.path("name").asText());
            if (status != null) {
                status.tests.forEach(
                        (name, counters) ->
                                Shapes.entryOf((ObjectNode) rule, "test")
                                        .setAll(
                                                Shapes.of(
                                                        Map.of(
                                                                "name",
                                                                name,
                                                                "counters",
                                                                counters))));
            }
        }
    }
}
