package org.weir.planner;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Slice;
import org.weir.api.SwitchPort;
import org.weir.language.plan.Act;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.NextHop;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.EventAction;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/**
 * Builds the flows that every packet meets first: they find its slice, hold that to its bandwidth,
 * show it to the queries over packets, and carry out verdicts. See docs/architecture.md.
 */
final class Admission {
    private static final int SLICE = Tables.FIRST;
    private static final int BANDWIDTH = 197;
    private static final int TAP = 198;
    private static final int VERDICT = 199;

    private static final int SEEN_BIT = 61;
    private static final int SLICE_OFFSET = 48;

    // Priorities.  Those of verdicts start at the general one.
    private static final int EXEMPT = 300;
    private static final int PORT = 200;
    private static final int GENERAL = 100;
    private static final int FALLBACK = 0;

    /** Where flows overlap, a later one wins. */
    private static final List<Act.Kind> STRICTNESS =
            List.of(Act.Kind.LIMIT, Act.Kind.DETOUR, Act.Kind.DROP);

    final List<Flow> flows = new ArrayList<>();

    private final Graph graph;
    private final Situation situation;
    private final long dpid;
    private final Set<Integer> linkPorts;

    /** A switch with nothing to do here gets no flow. */
    Admission(Graph graph, Situation situation, long dpid, Set<Integer> linkPorts) {
        this.graph = graph;
        this.situation = situation;
        this.dpid = dpid;
        this.linkPorts = linkPorts;
        graph.catalog.facilities.slices.forEach(this::addSlice);
        Multimaps.index(graph.taps, tap -> tap.slice).asMap().forEach(this::addTaps);
        addVerdicts();
        if (!flows.isEmpty()) {
            addFrame();
        }
    }

    /** Narrows a match to the packets of a slice, which goes by its number. */
    static Match within(int slice, Match match) {
        return match.and(
                Oxm.METADATA,
                (long) slice << SLICE_OFFSET,
                ((1L << Numbers.BITS) - 1) << SLICE_OFFSET);
    }

    static long limiterOf(String slice) {
        return Operator.idOf("limit", "slice", slice);
    }

    /** Returns the definitions of the operators that these flows run, which all switches have. */
    static Map<Long, String> limiters(Graph graph, Situation situation) {
        Map<Long, Long> rates = new HashMap<>();
        graph.catalog.facilities.slices.forEach(
                (name, slice) -> rates.put(limiterOf(name), slice.bitsPerSecond));
        situation.verdicts.forEach(
                verdict -> rates.put(verdict.id(), verdict.actor.act.bitsPerSecond));
        graph.actors.values().forEach(actor -> rates.put(actor.limiter(), ActStep.BITS_PER_SECOND));
        return Maps.transformValues(Maps.filterValues(rates, rate -> rate > 0), Definitions::limit);
    }

    private void add(int table, int priority, Match match, Actions actions) {
        flows.add(new Flow(table, priority, match, actions));
    }

    private void addFrame() {
        add(
                0,
                situation.settings.priority + 2,
                Match.ANY.with(Oxm.METADATA, 0, 1L << SEEN_BIT),
                new Actions().setBit(Oxm.METADATA, SEEN_BIT).resubmit(SLICE));
        for (int port : linkPorts) {
            add(SLICE, EXEMPT, Match.ANY.with(Oxm.IN_PORT, port), new Actions().resubmit(TAP));
            add(VERDICT, EXEMPT, Match.ANY.with(Oxm.IN_PORT, port), new Actions().resubmit(0));
        }
        add(SLICE, FALLBACK, Match.ANY, new Actions().resubmit(TAP));
        add(BANDWIDTH, FALLBACK, Match.ANY, new Actions().resubmit(TAP));
        add(TAP, FALLBACK, Match.ANY, new Actions().resubmit(VERDICT));
        add(VERDICT, FALLBACK, Match.ANY, new Actions().resubmit(0));
    }

    /** What processors send back has been let in once, and neighbors must always be found. */
    private void addSlice(String name, Slice slice) {
        int number = graph.numberOf(name);
        Actions enter =
                new Actions()
                        .load(Oxm.METADATA, SLICE_OFFSET, Numbers.BITS, number)
                        .resubmit(BANDWIDTH);
        slice.ports.stream()
                .filter(port -> port.dpid == dpid)
                .forEach(port -> add(SLICE, PORT, Match.ANY.with(Oxm.IN_PORT, port.number), enter));
        slice.vlans.forEach(vlan -> add(SLICE, GENERAL, Match.ANY.inVlan(vlan), enter));
        if (slice.bitsPerSecond > 0) {
            Match any = within(number, Match.ANY);
            for (int type : List.of(Match.IPV4, Match.IPV6)) {
                add(
                        BANDWIDTH,
                        GENERAL,
                        any.with(Oxm.ETH_TYPE, type),
                        new Actions().event(EventAction.OPERATOR, limiterOf(name)).resubmit(TAP));
            }
            Replies.ADDRESSES.forEach(
                    address ->
                            add(
                                    BANDWIDTH,
                                    EXEMPT,
                                    any.toHost(address),
                                    new Actions().resubmit(TAP)));
            for (int type : List.of(Match.NEIGHBOR_SOLICITATION, Match.NEIGHBOR_ADVERTISEMENT)) {
                add(
                        BANDWIDTH,
                        EXEMPT,
                        any.with(Oxm.ETH_TYPE, Match.IPV6)
                                .with(Oxm.IP_PROTO, Match.ICMPV6)
                                .with(Oxm.ICMPV6_TYPE, type),
                        new Actions().resubmit(TAP));
            }
        }
    }

    private void addTaps(String slice, Collection<Inlet> taps) {
        Match any = within(graph.numberOf(slice), Match.ANY);
        List<Inlet> ofEdges =
                taps.stream()
                        .filter(
                                tap ->
                                        tap.ports.isEmpty()
                                                || tap.ports.contains(
                                                        new SwitchPort(dpid, SwitchPort.ALL_EDGES)))
                        .collect(toList());
        SetMultimap<Integer, Inlet> named = LinkedHashMultimap.create();
        taps.forEach(
                tap ->
                        tap.ports.stream()
                                .filter(
                                        port ->
                                                port.dpid == dpid
                                                        && port.number != SwitchPort.ALL_EDGES)
                                .forEach(port -> named.put(port.number, tap)));
        for (int port :
                Sets.union(named.keySet(), ofEdges.isEmpty() ? Set.<Integer>of() : linkPorts)) {
            Set<Inlet> here = new LinkedHashSet<>(named.get(port));
            here.addAll(linkPorts.contains(port) ? List.of() : ofEdges);
            add(TAP, PORT, any.with(Oxm.IN_PORT, port), show(here));
        }
        if (!ofEdges.isEmpty()) {
            add(TAP, GENERAL, any, show(ofEdges));
        }
    }

    private static Actions show(Collection<Inlet> taps) {
        Actions actions = new Actions();
        taps.forEach(tap -> actions.event(EventAction.OPERATOR, Operator.idOf(tap)));
        return actions.resubmit(VERDICT);
    }

    /** Two entries cannot have one match and priority, so of such verdicts the longer counts. */
    private void addVerdicts() {
        Map<List<Object>, Verdict> distinct = new LinkedHashMap<>();
        for (Verdict verdict : situation.verdicts) {
            distinct.merge(
                    List.of(Slice.of(verdict.actor.pipeline), verdict.flow, verdict.actor.act.kind),
                    verdict,
                    (one, other) -> one.until.isAfter(other.until) ? one : other);
        }
        distinct.values().stream()
                .filter(verdict -> graph.actors.containsKey(verdict.actor.label))
                .forEach(this::addVerdict);
    }

    /** The entry also times out by itself, in case that the controller is away by then. */
    private void addVerdict(Verdict verdict) {
        Act act = verdict.actor.act;
        String slice = Slice.of(verdict.actor.pipeline);
        Optional<Actions> actions =
                act.kind == Act.Kind.DETOUR
                        ? detour(verdict, slice)
                        : Optional.of(
                                act.kind == Act.Kind.DROP
                                        ? new Actions()
                                        : new Actions()
                                                .event(EventAction.OPERATOR, verdict.id())
                                                .resubmit(0));
        actions.ifPresent(
                each ->
                        flows.add(
                                new Flow(
                                        VERDICT,
                                        GENERAL + STRICTNESS.indexOf(act.kind),
                                        within(graph.numberOf(slice), verdict.match),
                                        each,
                                        act.duration.plusSeconds(1),
                                        verdict.until.toEpochMilli())));
    }

    /** A flow keeps to one replica. What the replicas send on is not caught again. */
    private Optional<Actions> detour(Verdict verdict, String slice) {
        List<NextHop> hops =
                graph
                        .courses
                        .answering(graph.catalog.facilities, slice, verdict.actor.act.function)
                        .values()
                        .stream()
                        .map(each -> Catalog.hopTo(slice, each))
                        .filter(situation.network.hosts::containsKey)
                        .collect(toList());
        hops.stream()
                .map(situation.network.hosts::get)
                .filter(host -> host.dpid == dpid)
                .forEach(
                        host ->
                                add(
                                        VERDICT,
                                        EXEMPT,
                                        Match.ANY.with(Oxm.IN_PORT, host.port),
                                        new Actions().resubmit(0)));
        return hops.stream()
                .max(Comparator.comparingLong(hop -> Operator.idOf(verdict.id(), Labels.of(hop))))
                .map(hop -> Tables.sendTo(hop, new Actions()));
    }
}
