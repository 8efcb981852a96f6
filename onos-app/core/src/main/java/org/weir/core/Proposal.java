package org.weir.core;

import static java.util.stream.Collectors.toSet;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.weir.api.Explanation;
import org.weir.planner.Graph;
import org.weir.planner.Layout;
import org.weir.planner.Placer;
import org.weir.planner.Program;
import org.weir.planner.ReplicaChoice;
import org.weir.planner.Reports;
import org.weir.planner.Situation;
import org.weir.planner.Stage;
import org.weir.planner.rule.RuleBook;

/** Where the stages should be, before anything has been done about it. */
final class Proposal {
    final Graph graph;
    final RuleBook rules;

    /** It still has the stages where they are. */
    final Layout layout;

    final Situation situation;
    final Map<Stage, Long> targets;
    private final Map<Stage, Placer.Trouble> troubles;

    /** Only the stages of the changed pipelines move for being beyond a limit. */
    Proposal(Graph graph, RuleBook rules, Layout layout, Situation situation, Set<String> changed) {
        this.layout = ReplicaChoice.complete(graph, layout, situation);
        Placer placer =
                new Placer(graph, this.layout, situation)
                        .placeNew(
                                changed.stream()
                                        .flatMap(
                                                name ->
                                                        graph
                                                                .stagesOf(
                                                                        graph.catalog
                                                                                .find(name)
                                                                                .orElseThrow())
                                                                .stream())
                                        .collect(toSet()));
        this.graph = graph;
        this.rules = rules;

        this.situation = situation;
        this.targets = placer.targets();
        this.troubles = placer.troubles();
    }

    private Reports reports() {
        return new Reports(graph, layout.with(targets), situation);
    }

    private Optional<String> trouble(String name, Predicate<Placer.Trouble> test) {
        Program program = graph.catalog.find(name).orElseThrow();
        return graph.stagesOf(program).stream()
                .map(troubles::get)
                .filter(Objects::nonNull)
                .filter(test)
                .map(each -> each.reason)
                .findFirst()
                .or(() -> reports().findSlowRoute(program));
    }

    /** Returns why a pipeline cannot be placed, unless it can wait for a switch. */
    Optional<String> refusal(String name) {
        return trouble(name, each -> !each.waits);
    }

    Explanation explain(String name) {
        return reports()
                .explain(
                        graph.catalog.find(name).orElseThrow(),
                        trouble(name, each -> true).orElse(""));
    }

    /** Returns why some stage on a switch has no other one to go to. */
    Optional<String> stranded(long dpid) {
        return troubles.entrySet().stream()
                .filter(
                        each ->
                                !targets.containsKey(each.getKey())
                                        && layout.switchOf(each.getKey()).equals(Optional.of(dpid)))
                .map(
                        each ->
                                "in "
                                        + String.join(", ", each.getKey().pipelines)
                                        + ", "
                                        + each.getValue().reason)
                .findFirst();
    }
}
