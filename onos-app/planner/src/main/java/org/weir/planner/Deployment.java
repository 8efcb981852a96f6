package org.weir.planner;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Flow;

/** Everything that one switch should hold. */
public final class Deployment {
    /** Definitions, by operator id. */
    public final Map<Long, String> operators;

    /** By cookie. */
    public final Map<Long, Flow> flows = new LinkedHashMap<>();

    /** By the id of their groups. */
    public final Map<Integer, Failover> failovers = new HashMap<>();

    /** An unpatched switch gets nothing else, and takes labels only from these ports. */
    public final List<Hop> hops;

    public final Set<Integer> linkPorts;

    /** The next hops that results cannot get to from this switch. */
    public final Set<NextHop> unreachable;

    Deployment(Map<Long, String> operators, List<Flow> flows, Set<Failover> failovers, List<Hop> hops, Set<Integer> linkPorts, Set<NextHop> unreachable) {
        this.operators = operators;
        this.hops = hops;
        this.linkPorts = linkPorts;
        this.unreachable = unreachable;
        flows.forEach(flow -> this.flows.put(flow.cookie, flow));
        failovers.forEach(each -> this.failovers.put(Failover.groupOf(each.port), each));
    }
}
