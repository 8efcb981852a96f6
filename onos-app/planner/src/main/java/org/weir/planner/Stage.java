package org.weir.planner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Operators that run on one switch, and move together. */
public final class Stage {
    public final long id;
    public final String name;
    public final Set<String> pipelines = new TreeSet<>();

    /** Each comes after its inputs. */
    final List<Node> nodes;

    /** Those that make it a stage. The others only follow their input. */
    final List<Node> anchors;

    Stage(List<Node> nodes, List<Node> anchors) {
        this.id = anchors.stream().mapToLong(each -> each.id).min().orElseThrow();
        this.name = anchors.stream().map(each -> each.step.name).distinct().collect(joining(" + "));
        this.nodes = nodes;
        this.anchors = anchors;
    }

    /** Returns the ids of its operators with state. */
    public List<Long> machines() {
        return anchors.stream()
                .filter(each -> each.step instanceof StateStep)
                .map(each -> each.id)
                .collect(toList());
    }

    /** Returns the milliseconds between checkpoints, for the operators that have any. */
    public Map<Long, Long> checkpoints() {
        Map<Long, Long> periods = new HashMap<>();
        for (Node anchor : anchors) {
            if (anchor.step instanceof StateStep) {
                ((StateStep) anchor.step)
                        .query.checkpoint.ifPresent(period -> periods.put(anchor.id, period));
            }
        }
        return periods;
    }

    /** Returns the id of the channel by which all rows come to it. */
    public long channel() {
        return Operator.idOf("channel", Operator.format(id));
    }

    boolean allows(long dpid) {
        return anchors.stream().allMatch(each -> each.step.place().allows(dpid));
    }
}
