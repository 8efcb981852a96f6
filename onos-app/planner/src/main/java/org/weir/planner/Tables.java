package org.weir.planner;

import com.google.common.collect.Lists;
import java.util.Map;
import java.util.function.Supplier;
import static java.util.stream.Collectors.toSet;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.weir.language.plan.Endpoint;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.EventAction;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/**
 * Builds the flows that lead events to operators and results to sinks. See docs/architecture.md.
 */
public final class Tables {
    public static final int EDGE = 200;
    static final int SOURCE = 201;
    static final int RESULT = 202;
    static final int LINK = 203;
    public static final int LABEL = 204;

    // State goes in the metadata, since ONOS cannot parse a packet-in that has higher registers.
    public static final int RULE_SEEN_BIT = 62;
    private static final int SOURCE_SEEN_BIT = 63;
    private static final int PORT_OFFSET = 32;
    private static final int PORT_BITS = 16;

    private static final int FIRST_FRAGMENT = 1;
    private static final int DETOUR = 200;
    private static final int SPECIFIC = 100;
    private static final int FALLBACK = 0;

    private final int priority;
    private final List<Flow> flows = new ArrayList<>();

    private final Set<Integer> protectedPorts;
    private final Map<List<Object>, Flow> known;

    /** The known flows are shared with other switches. */
    Tables(int priority, Set<Failover> failovers, Map<List<Object>, Flow> known) {
        this.priority = priority;
        this.protectedPorts = failovers.stream().map(each -> each.port).collect(toSet());
        this.known = known;
    }

    List<Flow> flows() {
        return flows;
    }

    private void add(int table, int flowPriority, Match match, Actions actions) {
        flows.add(new Flow(table, flowPriority, match, actions));
    }

    /** Adds the flows that every pipeline needs. Any port that is no link is an edge port. */
    void addFrame(Set<Integer> linkPorts) {
        for (int port : linkPorts) {
            Match fromLink = Match.ANY.with(Oxm.IN_PORT, port);
            add(EDGE, SPECIFIC, fromLink, new Actions().resubmit(0));
            add(LINK, SPECIFIC, fromLink, new Actions().resubmit(LABEL));
        }
        add(EDGE, FALLBACK, Match.ANY, new Actions().resubmit(SOURCE));
        add(SOURCE, FALLBACK, Match.ANY, new Actions().resubmit(0));
        for (int table : List.of(RESULT, LINK, LABEL)) {
            add(table, FALLBACK, Match.ANY, new Actions());
        }
        Match labelled = Match.ANY.with(Oxm.ETH_SRC, Labels.MAC, Labels.SOURCE_MASK).with(Oxm.ETH_DST, Labels.PREFIX, Labels.PREFIX_MASK);
        add(0, priority + 1, labelled, new Actions().resubmit(LINK));
        add(LABEL, SPECIFIC, Match.ANY.with(Oxm.ETH_DST, Labels.ECHO), new Actions().set(Oxm.ETH_DST, Labels.ECHOED).output(Actions.IN_PORT));
        add(RESULT, SPECIFIC + 1, labelled, new Actions().resubmit(LABEL));
    }

    /** Runs a source's operators on the events that enter here. */
    void intercept(Source source) {
        Endpoint endpoint = source.address;
        addKnown(List.of(endpoint, 0), () -> enter(endpoint, Oxm.UDP_DST, endpoint.port));
        addKnown(List.of(endpoint.address, 1), () -> enter(endpoint, Oxm.IP_FRAG, FIRST_FRAGMENT));
        addKnown(List.of(endpoint, 2), () -> run(source));
        if (source.virtual) {
            addKnown(List.of(endpoint.address, 3), () -> Responders.answerFor(endpoint.address, priority));
        }
    }

    private void addKnown(List<Object> key, Supplier<Flow> flow) {
        flows.add(known.computeIfAbsent(key, unused -> flow.get()));
    }

    private static Match udpTo(Endpoint endpoint) {
        return Match.ANY.toHost(endpoint.address).with(Oxm.IP_PROTO, Match.UDP);
    }

    /** A switch hides a fragment's port from lookups but not from actions, so it is copied. */
    private Flow enter(Endpoint endpoint, Oxm field, int value) {
        Match unseen = udpTo(endpoint).with(Oxm.METADATA, 0, 1L << SOURCE_SEEN_BIT);
        return new Flow(0, priority, unseen.with(field, value), new Actions().setBit(Oxm.METADATA, SOURCE_SEEN_BIT).move(Oxm.UDP_DST, Oxm.METADATA, PORT_OFFSET).resubmit(EDGE));
    }

    private static Flow run(Source source) {
        Actions run = new Actions().event(EventAction.OPERATOR, Operator.idOf(source.address));
        long portMask = ((1L << PORT_BITS) - 1) << PORT_OFFSET;
        Match toPort = udpTo(source.address).with(Oxm.METADATA, (long) source.address.port << PORT_OFFSET, portMask);
        return new Flow(SOURCE, SPECIFIC, toPort, source.virtual ? run : run.resubmit(0));
    }

    void label(InetAddress receiver, NextHop hop) {
        addKnown(List.of(receiver, hop), () -> new Flow(RESULT, SPECIFIC, Match.ANY.toHost(receiver), new Actions().set(Oxm.ETH_DST, Labels.of(hop)).resubmit(LABEL)));
    }

    void forward(Hop hop) {
        addKnown(List.of(hop, List.copyOf(Lists.transform(hop.ports, protectedPorts::contains))), () -> hop.isDetour ? detour(hop) : route(hop));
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

    private Flow route(Hop hop) {
        Actions actions = new Actions();
        if (hop.host != null) {
            actions.set(Oxm.ETH_DST, hop.host.mac);
            if (hop.host.vlan != 0) {
                actions.pushVlan(hop.host.vlan);
            }
        }
        for (int port : hop.ports) {
if (protectedPorts.contains(port)) { actions.group(Failover.groupOf(port)); } else { actions.output(port); }
        }
        if (hop.arrives) {
            actions.event(EventAction.OPERATOR, Operators.INBOX);
        }
        return new Flow(LABEL, SPECIFIC, Match.ANY.with(Oxm.ETH_DST, hop.label), actions);
    }
}
