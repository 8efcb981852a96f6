package org.weir.planner;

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

    /** The next hops that results cannot get to from this switch. */
    public final Set<NextHop> unreachable;

    public final boolean reachesHome;

    Deployment(
            Map<Long, String> operators,
            List<Flow> flows,
            Set<NextHop> unreachable,
            boolean reachesHome) {
        this.reachesHome = reachesHome;
        this.operators = operators;
        this.unreachable = unreachable;
        flows.forEach(flow -> this.flows.put(flow.cookie, flow));
    }
}
