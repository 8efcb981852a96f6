package org.weir.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Flow;

/** Everything that one switch should hold. */
public final class Deployment {
    /** Definitions, by operator id. */
    public final Map<Long, String> operators;

    // By cookie.  The first are those that all switches have.
    private final Map<Long, Flow> shared;
    private final Map<Long, Flow> own;

    /** By the id of their groups. */
    public final Map<Integer, Failover> failovers = new HashMap<>();

    /** An unpatched switch gets nothing else, and takes labels only from these ports. */
    public final List<Hop> hops;

    public final Set<Integer> linkPorts;

    /** The next hops that results cannot get to from this switch. */
    public final Set<NextHop> unreachable;

    Deployment(
            Map<Long, String> operators,
            Map<Long, Flow> shared,
            List<Flow> flows,
            Set<Failover> failovers,
            List<Hop> hops,
            Set<Integer> linkPorts,
            Set<NextHop> unreachable) {
        this.operators = operators;
        this.hops = hops;
        this.linkPorts = linkPorts;
        this.unreachable = unreachable;
        this.shared = shared;
        this.own = byCookie(flows);
        failovers.forEach(each -> this.failovers.put(Failover.groupOf(each.port), each));
    }

    static Map<Long, Flow> byCookie(List<Flow> flows) {
        Map<Long, Flow> index = Maps.newHashMapWithExpectedSize(flows.size());
        flows.forEach(flow -> index.put(flow.cookie, flow));
        return index;
    }

    public Set<Long> cookies() {
        return Sets.union(shared.keySet(), own.keySet());
    }

    public Flow flow(long cookie) {
        return requireNonNull(own.getOrDefault(cookie, shared.get(cookie)));
    }
}
