package org.weir.planner;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;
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

    /** Results come from it, and it answers for virtual addresses. */
    public static final long MAC = 0x02_57_45_49_52_00L;

    // State goes in the metadata, since ONOS cannot parse a packet-in that has higher registers.
    public static final int RULE_SEEN_BIT = 62;
    private static final int SOURCE_SEEN_BIT = 63;
    private static final int PORT_OFFSET = 32;
    private static final int PORT_BITS = 16;

    private static final long LABEL_PREFIX = 0x06L << 40;
    private static final long LABEL_MASK = 0xffL << 40;
    private static final int FIRST_FRAGMENT = 1;
    private static final int SPECIFIC = 100;
    private static final int FALLBACK = 0;

    private final int priority;
    private final List<Flow> flows = new ArrayList<>();

    Tables(int priority) {
        this.priority = priority;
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
        Match labelled =
                Match.ANY.with(Oxm.ETH_SRC, MAC).with(Oxm.ETH_DST, LABEL_PREFIX, LABEL_MASK);
        add(0, priority + 1, labelled, new Actions().resubmit(LINK));
    }

    /** Runs a source's operators on the events that enter here. */
    void intercept(Source source) {
        intercept(source, new Actions(), true);
    }

    /** Does the same for the copies that other switches send. */
    void takeCopies(Source source) {
        add(
                LABEL,
                SPECIFIC,
                Match.ANY.with(Oxm.ETH_DST, labelOf(source)),
                run(source, new Actions()));
    }

    /** Sends events on to the home switch. Here, only what no schema takes is picked out. */
    void sendHome(Source source, Optional<Integer> port) {
        Actions copy =
                new Actions()
                        .set(Oxm.ETH_SRC, MAC)
                        .set(Oxm.ETH_DST, labelOf(source))
                        .resubmit(LABEL);
        intercept(source, new Actions().onCopy(copy), !source.virtual);
        port.ifPresent(
                out ->
                        add(
                                LABEL,
                                SPECIFIC,
                                Match.ANY.with(Oxm.ETH_DST, labelOf(source)),
                                new Actions().output(out)));
    }

    private static Actions run(Source source, Actions before) {
        return before.event(EventAction.OPERATOR, Operator.idOf(source.address));
    }

    /** A switch hides a fragment's port from lookups but not from actions, so it is copied. */
    private void intercept(Source source, Actions first, boolean runs) {
        Endpoint endpoint = source.address;
        Match udp = Match.ANY.toHost(endpoint.address).with(Oxm.IP_PROTO, Match.UDP);
        Match unseen = udp.with(Oxm.METADATA, 0, 1L << SOURCE_SEEN_BIT);
        Actions enter =
                new Actions()
                        .setBit(Oxm.METADATA, SOURCE_SEEN_BIT)
                        .move(Oxm.UDP_DST, Oxm.METADATA, PORT_OFFSET)
                        .resubmit(EDGE);
        add(0, priority, unseen.with(Oxm.UDP_DST, endpoint.port), enter);
        add(0, priority, unseen.with(Oxm.IP_FRAG, FIRST_FRAGMENT), enter);

        Actions run = runs ? run(source, first) : first;
        long portMask = ((1L << PORT_BITS) - 1) << PORT_OFFSET;
        Match toPort = udp.with(Oxm.METADATA, (long) endpoint.port << PORT_OFFSET, portMask);
        add(SOURCE, SPECIFIC, toPort, source.virtual ? run : run.resubmit(0));
        if (source.virtual) {
            flows.add(Responders.answerFor(endpoint.address, priority));
        }
    }

    private static long labelOf(Source source) {
        return LABEL_PREFIX | Operator.idOf(source.address) >>> 24;
    }

    private static long labelOf(NextHop hop) {
        return LABEL_PREFIX | Operator.idOf("label", hop.toString()) >>> 24;
    }

    void label(InetAddress receiver, NextHop hop) {
        add(
                RESULT,
                SPECIFIC,
                Match.ANY.toHost(receiver),
                new Actions().set(Oxm.ETH_DST, labelOf(hop)).resubmit(LABEL));
    }

    /** The host is given at the last switch, which makes the frame an ordinary one. */
    void forward(NextHop hop, int port, @Nullable Network.Host host) {
        Actions actions = new Actions();
        if (host != null) {
            actions.set(Oxm.ETH_DST, host.mac);
            if (host.vlan != 0) {
                actions.pushVlan(host.vlan);
            }
        }
        add(LABEL, SPECIFIC, Match.ANY.with(Oxm.ETH_DST, labelOf(hop)), actions.output(port));
    }
}
