package org.weir.planner;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.EventAction;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** Builds the flows that lead results to sinks, and rows to switches. See docs/architecture.md. */
public final class Tables {
    public static final int FIRST = 196;
    static final int EDGE = 200;
    static final int SOURCE = 201;
    static final int RESULT = 202;
    static final int LINK = 203;
    public static final int LABEL = 204;

    // State goes in the metadata, since ONOS cannot parse a packet-in that has higher registers.
    public static final int RULE_SEEN_BIT = 62;

    private static final int DETOUR = 200;
    static final int SPECIFIC = 100;
    private static final int FALLBACK = 0;

    private Tables() {}

    /** Returns the flows that every pipeline needs. Any port that is no link is an edge port. */
    static List<Flow> frame(int priority, Set<Integer> linkPorts) {
        List<Flow> flows = new ArrayList<>();
        for (int port : linkPorts) {
            Match fromLink = Match.ANY.with(Oxm.IN_PORT, port);
            flows.add(new Flow(EDGE, SPECIFIC, fromLink, new Actions().resubmit(0)));
            flows.add(new Flow(LINK, SPECIFIC, fromLink, new Actions().resubmit(LABEL)));
        }
        flows.add(new Flow(EDGE, FALLBACK, Match.ANY, new Actions().resubmit(SOURCE)));
        flows.add(new Flow(SOURCE, FALLBACK, Match.ANY, new Actions().resubmit(0)));
        for (int table : List.of(RESULT, LINK, LABEL)) {
            flows.add(new Flow(table, FALLBACK, Match.ANY, new Actions()));
        }
        Match labelled =
                Match.ANY
                        .with(Oxm.ETH_SRC, Labels.MAC, Labels.SOURCE_MASK)
                        .with(Oxm.ETH_DST, Labels.PREFIX, Labels.PREFIX_MASK);
        flows.add(new Flow(0, priority + 1, labelled, new Actions().resubmit(LINK)));
        flows.add(new Flow(RESULT, SPECIFIC + 1, labelled, new Actions().resubmit(LABEL)));
        flows.add(
                new Flow(
                        LABEL,
                        SPECIFIC,
                        Match.ANY.with(Oxm.ETH_DST, Labels.ECHO),
                        new Actions().set(Oxm.ETH_DST, Labels.ECHOED).output(Actions.IN_PORT)));
        return flows;
    }

    /** Adds the actions that take a frame to a host, wherever that is. */
    static Actions sendTo(NextHop hop, Actions actions) {
        return actions.untag()
                .set(Oxm.ETH_SRC, Labels.MAC)
                .set(Oxm.ETH_DST, Labels.of(hop))
                .resubmit(LABEL);
    }

    static Flow toController(Actor actor) {
        return new Flow(
                LABEL,
                SPECIFIC,
                Match.ANY.with(Oxm.ETH_DST, actor.label),
                new Actions()
                        .event(EventAction.OPERATOR, actor.limiter())
                        .output(Actions.CONTROLLER));
    }

    static Flow label(InetAddress receiver, NextHop hop) {
        return new Flow(
                RESULT,
                SPECIFIC,
                Match.ANY.toHost(receiver),
                new Actions().set(Oxm.ETH_DST, Labels.of(hop)).resubmit(LABEL));
    }

    static Flow forward(Hop hop, Set<Integer> protectedPorts, Map<Integer, TunnelEnd> tunnels) {
        return hop.isDetour ? detour(hop) : route(hop, protectedPorts, tunnels);
    }

    /** A detour has no backup of its own, so it cannot loop. At its end, a frame may turn back. */
    private static Flow detour(Hop hop) {
        Actions actions = hop.arrives ? new Actions().set(Oxm.ETH_SRC, Labels.MAC) : new Actions();
        hop.ports.forEach(actions::output);
        if (hop.ports.isEmpty()) {
            actions.forgetInPort().resubmit(LABEL);
        }
        return new Flow(LABEL, DETOUR, Match.ANY.with(Oxm.ETH_SRC, hop.label), actions);
    }

    private static Flow route(
            Hop hop, Set<Integer> protectedPorts, Map<Integer, TunnelEnd> tunnels) {
        Actions actions = new Actions();
        if (hop.host != null) {
            actions.set(Oxm.ETH_DST, hop.host.mac);
            if (hop.host.vlan != 0) {
                actions.pushVlan(hop.host.vlan);
            }
        }
        for (int port : hop.ports) {
            if (protectedPorts.contains(port)) {
                actions.group(Failover.groupOf(port));
            } else if (tunnels.containsKey(port)) {
                tunnels.get(port).send(actions);
            } else {
                actions.output(port);
            }
        }
        if (hop.arrives) {
            actions.event(EventAction.OPERATOR, Operators.INBOX);
        }
        return new Flow(LABEL, SPECIFIC, Match.ANY.with(Oxm.ETH_DST, hop.label), actions);
    }
}
