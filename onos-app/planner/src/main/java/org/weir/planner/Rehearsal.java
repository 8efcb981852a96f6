package org.weir.planner;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Endpoint;
import org.weir.api.WeirException;
import org.weir.language.plan.Source;

/** A pipeline's operators as one switch could run them all, with the places where they do run. */
public final class Rehearsal {
    public static final class Role {
        public final Operator operator;
        public final String stage;
        public final boolean keepsState;

        private Role(Operator operator, String stage, boolean keepsState) {
            this.operator = operator;
            this.stage = stage;
            this.keepsState = keepsState;
        }
    }

    /** Each comes after its inputs. */
    public final List<Role> roles = new ArrayList<>();

    public final Map<Long, String> definitions = new LinkedHashMap<>();
    public final long sourceId;
    public final Source source;

    /** The address is a source's, or empty for the first. Events enter at the switch. */
    public Rehearsal(Plan plan, Program program, String address, long entrance) {
        Graph graph = plan.graph;
        Map<Long, Step> members = graph.members(program);
        Set<Long> needed = new HashSet<>();
        members.keySet().forEach(id -> collect(graph, id, needed));
        Node first = findSource(graph, needed, program, address);
        this.sourceId = first.id;
        this.source = ((SourceStep) first.step).source;

        Reach reach =
                new Reach(plan.situation.settings, plan.layout, plan.cutOff(program), Map.of());
        for (Node node : graph.nodes.values()) {
            // What goes on to the original receiver depends on other pipelines' schemas too.
            if (needed.contains(node.id) || node.inputs.contains(sourceId)) {
                definitions.put(
                        node.id,
                        node.definition(
                                node.step instanceof StateStep
                                        ? ((StateStep) node.step).limits()
                                        : node.step.route(reach)));
            }
            if (needed.contains(node.id)) {
                roles.add(role(plan, node, members.getOrDefault(node.id, node.step), entrance));
            }
        }
    }

    private static void collect(Graph graph, long id, Set<Long> ids) {
        if (ids.add(id)) {
            graph.node(id).inputs.forEach(input -> collect(graph, input, ids));
        }
    }

    private static Node findSource(Graph graph, Set<Long> needed, Program program, String address) {
        Map<String, Node> sources = new LinkedHashMap<>();
        Iterables.concat(graph.members(program).keySet(), needed)
                .forEach(
                        id -> {
                            if (graph.node(id).inputs.isEmpty()) {
                                sources.put(graph.node(id).step.name, graph.node(id));
                            }
                        });
        Node found =
                address.isEmpty()
                        ? Iterables.getFirst(sources.values(), null)
                        : sources.get(
                                Endpoint.parse(address).map(Endpoint::toString).orElse(address));
        if (found == null) {
            throw new WeirException(
                    WeirException.Kind.NOT_FOUND,
                    "the pipeline has no source "
                            + address
                            + ", only "
                            + String.join(", ", sources.keySet()));
        }
        return found;
    }

    private static Role role(Plan plan, Node node, Step step, long entrance) {
        Stage stage = plan.graph.stageOf(node.id);
        boolean isEgress = plan.graph.egress.containsKey(node.id);
        Optional<Long> home =
                stage != null
                        ? plan.layout.switchOf(stage)
                        : isEgress ? plan.situation.egressOf(node) : Optional.of(entrance);
        return new Role(
                new Operator(node.id, step.role(), step.name, home),
                stage != null ? stage.name : isEgress ? Routes.EGRESS : Routes.INGRESS,
                step instanceof StateStep);
    }
}
