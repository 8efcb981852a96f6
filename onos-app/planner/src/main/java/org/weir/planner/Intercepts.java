package org.weir.planner;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.weir.api.Endpoint;
import org.weir.api.Slice;
import org.weir.language.plan.Inlet;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.EventAction;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** Builds the flows that lead events to their sources' operators. See docs/architecture.md. */
final class Intercepts {
    private static final int SEEN_BIT = 63;
    private static final int PORT_OFFSET = 32;
    private static final long PORT_MASK = 0xffffL << PORT_OFFSET;
    private static final int FIRST_FRAGMENT = 1;

    final List<Flow> flows = new ArrayList<>();

    private final Graph graph;
    private final int priority;

    Intercepts(Graph graph, int priority) {
        this.graph = graph;
        this.priority = priority;
        graph.inlets.forEach(
                inlet -> inlet.address.ifPresent(address -> addSource(inlet, address)));
        if (!graph.catalog.facilities.processors.isEmpty() || !graph.heads.isEmpty()) {
            Replies.ADDRESSES.forEach(this::addReplies);
        }
    }

    private static Match udpTo(InetAddress address) {
        return Match.ANY.toHost(address).with(Oxm.IP_PROTO, Match.UDP);
    }

    private static Match toPort(Endpoint address) {
        return udpTo(address.address)
                .with(Oxm.METADATA, (long) address.port << PORT_OFFSET, PORT_MASK);
    }

    /** A switch hides a fragment's port from lookups but not from actions, so it is copied. */
    private void enter(Match match) {
        flows.add(
                new Flow(
                        0,
                        priority,
                        match.and(Oxm.METADATA, 0, 1L << SEEN_BIT),
                        new Actions()
                                .setBit(Oxm.METADATA, SEEN_BIT)
                                .move(Oxm.UDP_DST, Oxm.METADATA, PORT_OFFSET)
                                .resubmit(Tables.EDGE)));
    }

    private void addSource(Inlet inlet, Endpoint address) {
        int slice = graph.numberOf(inlet.slice);
        Match udp = Admission.within(slice, udpTo(address.address));
        enter(udp.with(Oxm.UDP_DST, address.port));
        enter(udp.with(Oxm.IP_FRAG, FIRST_FRAGMENT));
        flows.add(
                new Flow(
                        Tables.SOURCE,
                        Tables.SPECIFIC,
                        Admission.within(slice, toPort(address)),
                        run(inlet)));
        if (inlet.virtual) {
            flows.add(
                    Responders.answerFor(
                            address.address, priority, Admission.within(slice, Match.ANY)));
        }
    }

    /**
     * Ordinary forwarding knows no slices, so what is left in one goes on by its receiver's label.
     */
    private static Actions run(Inlet inlet) {
        Actions run = new Actions().event(EventAction.OPERATOR, Operator.idOf(inlet));
        return inlet.virtual
                ? run
                : inlet.slice.equals(Slice.DEFAULT)
                        ? run.resubmit(0)
                        : Tables.sendTo(inlet.owner().orElseThrow(), run);
    }

    /** Returns the flows that let replies in only at the ports of one switch's processors. */
    static List<Flow> ofProcessors(Graph graph, Network network, long dpid) {
        List<Flow> flows = new ArrayList<>();
        graph.catalog.facilities.processors.forEach(
                (name, processor) ->
                        Optional.ofNullable(
                                        network.hosts.get(Catalog.hopTo(Slice.of(name), processor)))
                                .filter(host -> host.dpid == dpid)
                                .ifPresent(
                                        host ->
                                                flows.add(
                                                        new Flow(
                                                                Tables.EDGE,
                                                                Tables.SPECIFIC + 1,
                                                                udpTo(
                                                                                Replies.address(
                                                                                                processor
                                                                                                        .address
                                                                                                        .isIpv6(),
                                                                                                0)
                                                                                        .address)
                                                                        .with(
                                                                                Oxm.IN_PORT,
                                                                                host.port),
                                                                new Actions()
                                                                        .resubmit(
                                                                                Tables.SOURCE)))));
        return flows;
    }

    /** A reply to a port that is not open goes no further, or ONOS would flood it. */
    private void addReplies(InetAddress address) {
        enter(udpTo(address));
        flows.add(new Flow(Tables.EDGE, Tables.SPECIFIC - 1, udpTo(address), new Actions()));
        flows.add(Responders.answerFor(address, priority, Match.ANY));
        flows.add(
                new Flow(
                        Tables.SOURCE,
                        Tables.SPECIFIC,
                        toPort(new Endpoint(address, Replies.ROLL_CALL_PORT)),
                        new Actions().output(Actions.CONTROLLER)));
        flows.add(new Flow(Tables.SOURCE, Tables.SPECIFIC - 1, udpTo(address), new Actions()));
    }
}
