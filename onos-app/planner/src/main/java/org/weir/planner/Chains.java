package org.weir.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.weir.api.Explanation;
import org.weir.api.Processor;
import org.weir.api.Slice;
import org.weir.language.plan.Act;

/** Describes the chains of a plan to users. */
public final class Chains {
    private final Graph graph;
    private final Layout layout;
    private final Situation situation;

    public Chains(Graph graph, Layout layout, Situation situation) {
        this.graph = graph;
        this.layout = layout;
        this.situation = situation;
    }

    private Map<String, Processor> answering(Program program, String function) {
        return graph.courses.answering(
                graph.catalog.facilities, Slice.of(program.pipeline.name), function);
    }

    public List<Explanation.Visit> of(Program program) {
        List<Explanation.Visit> visits = new ArrayList<>();
        program.chained.forEach(
                (id, query) -> {
                    ReplicaChoice choice = new ReplicaChoice(graph, layout, situation);
                    Course course = requireNonNull(graph.courses.current.get(id));
                    for (Stop stop : course.stops) {
                        Set<String> names =
                                ReplicaChoice.inUse(
                                                stop,
                                                course.idOf(stop),
                                                answering(program, stop.visit.function),
                                                layout)
                                        .keySet();
                        String standby =
                                names.stream()
                                        .filter(unused -> stop.visit.key.isEmpty())
                                        .findAny()
                                        .flatMap(name -> choice.standby(stop, name))
                                        .orElse("");
                        visits.add(
                                new Explanation.Visit(
                                        query.label,
                                        stop.visit.name,
                                        stop.visit.function,
                                        stop.onlyReads,
                                        names,
                                        standby));
                    }
                });
        return visits;
    }

    /** Says which function has no processor left, of the stages that can do without or cannot. */
    public Optional<String> findLack(Program program, boolean isOptional) {
        Set<String> functions = new TreeSet<>();
        program.chained
                .values()
                .forEach(
                        query ->
                                query.chain.stream()
                                        .filter(visit -> visit.isOptional == isOptional)
                                        .forEach(visit -> functions.add(visit.function)));
        program.actors.stream()
                .filter(each -> isOptional && each.act.kind == Act.Kind.DETOUR)
                .forEach(each -> functions.add(each.act.function));
        return functions.stream()
                .filter(function -> answering(program, function).isEmpty())
                .findFirst()
                .map(
                        function ->
                                "no processor with the function '"
                                        + function
                                        + "' answers"
                                        + (isOptional ? ", so it is bypassed" : ""));
    }

    /** Says which of a pipeline's stages sends its processors more than they can take. */
    public Optional<String> findOverload(Program program) {
        if (program.chained.isEmpty()) {
            return Optional.empty();
        }
        Rates rates = new Rates(graph, situation.network, situation.topology, situation.load);
        return graph.members(program).keySet().stream()
                .map(graph::node)
                .filter(
                        node ->
                                node.step instanceof Dispatch
                                        && rates.isMeasured(node.id)
                                        && rates.of(node.id).total
                                                > ((Dispatch) node.step)
                                                        .replicas(layout).values().stream()
                                                                .mapToDouble(each -> each.capacity)
                                                                .sum())
                .findFirst()
                .map(
                        node ->
                                "the stage '"
                                        + node.step.name
                                        + "' has more events than the capacity of its processors");
    }
}
