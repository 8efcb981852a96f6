package org.weir.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a graph into stages. State must see all of its events, so it is an anchor: it has one
 * switch. Other operators run where their input does, which at first is every switch.
 */
final class Staging {
    private static final long INGRESS = 0;

    private final Map<Long, Node> nodes;

    /** Each anchor's parent, in a forest whose trees are the stages. */
    private final Map<Long, Long> parents = new HashMap<>();

    private final Set<Long> ownAnchors = new HashSet<>();
    private final Map<Long, Long> sites = new HashMap<>();

    private Staging(Map<Long, Node> nodes) {
        this.nodes = nodes;
    }

    static List<Stage> cut(Map<Long, Node> nodes) {
        Staging staging = new Staging(nodes);
        for (Node node : nodes.values()) {
            if (node.step instanceof StateStep || node.step.place().namesSwitches()) {
                staging.parents.put(node.id, node.id);
                staging.ownAnchors.add(node.id);
            }
        }
        while (!staging.parents.isEmpty() && !staging.assignSites()) {
            staging.sites.clear();
        }
        return staging.stages();
    }

    private long root(long anchor) {
        long parent = requireNonNull(parents.get(anchor));
        return parent == anchor ? anchor : root(parent);
    }

    /** Returns false if it had to join stages, and so has to start again. */
    private boolean assignSites() {
        for (Node node : nodes.values()) {
            if (node.step instanceof Encoder) {
                continue;
            }
            long site =
                    parents.containsKey(node.id)
                            ? root(node.id)
                            : node.step instanceof Junction
                                    ? siteOf(((Junction) node.step).head)
                                    : node.inputs.isEmpty() ? INGRESS : siteOf(node.inputs.get(0));
            if (mustJoinInputs(node)) {
                parents.putIfAbsent(node.id, node.id);
                node.inputs.forEach(input -> pull(input, node.id));
                return false;
            } else if (site != INGRESS) {
                sites.put(node.id, site);
            }
        }
        return true;
    }

    private long siteOf(long id) {
        return sites.getOrDefault(id, INGRESS);
    }

    /** Where ways from one source meet again, only one switch can keep Esper's order on them. */
    private boolean mustJoinInputs(Node node) {
        if (node.step instanceof Junction
                || node.inputs.stream().map(this::siteOf).distinct().count() < 2) {
            return false;
        }
        List<Long> sources = new ArrayList<>();
        node.inputs.forEach(input -> sources.addAll(Graph.sourcesOf(input, nodes)));
        return !(node.step instanceof StateStep) || Set.copyOf(sources).size() < sources.size();
    }

    private void pull(long id, long into) {
        Node node = requireNonNull(nodes.get(id));
        if (!(node.step instanceof SourceStep)) {
            parents.put(parents.containsKey(id) ? root(id) : id, root(into));
            (node.step instanceof Junction ? List.of(((Junction) node.step).head) : node.inputs)
                    .forEach(input -> pull(input, into));
        }
    }

    private List<Stage> stages() {
        ListMultimap<Long, Node> members = LinkedListMultimap.create();
        nodes.values().stream()
                .filter(each -> sites.containsKey(each.id))
                .forEach(each -> members.put(siteOf(each.id), each));
        return members.asMap().values().stream()
                .map(
                        all ->
                                new Stage(
                                        List.copyOf(all),
                                        all.stream()
                                                .filter(each -> ownAnchors.contains(each.id))
                                                .collect(toList())))
                .collect(toList());
    }
}
