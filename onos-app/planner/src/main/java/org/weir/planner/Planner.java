package org.weir.planner;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.weir.language.plan.Endpoint;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.language.plan.Stream;
import org.weir.planner.flow.Flow;
import org.weir.planner.rule.Rule;
import org.weir.planner.rule.RuleBook;

/**
 * Decides what each switch holds. Any switch may get a producer at any time, so each one runs the
 * stateless pipelines on the events that come in at its edge ports. The others run at the home.
 */
public final class Planner {
    private final Catalog catalog;
    private final Network network;
    private final Settings settings;
    private final Routes routes;
    private final Homed homed;

    /** The operators that are the same on every switch. */
    private final Map<Long, String> common = new HashMap<>();

    private final Map<Endpoint, Source> sources = new LinkedHashMap<>();
    private final Map<InetAddress, NextHop> receivers = new LinkedHashMap<>();

    private Planner(Catalog catalog, Network network, Settings settings) {
        this.catalog = catalog;
        this.network = network;
        this.settings = settings;
        this.routes = new Routes(network);
        this.homed = catalog.homed();

        Map<Stream, BitSet> usedFields = usedFields();
        for (Program program : catalog.programs()) {

            program.receivers.forEach(each -> receivers.put(each.endpoint.address, each.nextHop));
            for (Stream stream : program.pipeline.streams) {
                if (stream.source != null) {
                    BitSet used = usedFields.getOrDefault(stream, new BitSet());
                    common.put(Operator.idOf(stream), Definitions.decode(stream.source, used));

                    // Originals pass only if every schema at the address mirrors.
                    sources.merge(
                            stream.source.address,
                            stream.source,
                            (first, next) -> first.mirror ? next : first);
                }
            }
        }
        sources.forEach(
                (address, source) ->
                        common.put(
                                Operator.idOf(address),
                                Definitions.source(source.framing, source.mirror)));
    }

    public static Map<Long, Deployment> plan(
            Catalog catalog, RuleBook rules, Network network, Settings settings) {
        Planner planner = new Planner(catalog, network, settings);
        return Maps.toMap(network.switches, dpid -> planner.deploy(dpid, rules.on(dpid)));
    }

    /** Returns the fields that each decoder has to read, for the statements of all pipelines. */
    private Map<Stream, BitSet> usedFields() {
        Map<Stream, Stream> aliases = new HashMap<>();
        catalog.programs().forEach(program -> aliases.putAll(program.aliases));
        Map<Stream, BitSet> used = new HashMap<>();
        for (Program program : catalog.programs()) {
            program.usedFields.forEach(
                    (stream, fields) -> {
                        Stream origin = stream;
                        while (aliases.containsKey(origin)) {
                            origin = aliases.get(origin);
                        }
                        used.computeIfAbsent(origin, unused -> new BitSet()).or(fields);
                    });
        }
        return used;
    }

    private Deployment deploy(long dpid, List<Rule> rules) {
        Tables tables = new Tables(settings.priority);
        Set<NextHop> hops = new HashSet<>(receivers.values());
        Set<NextHop> reachable = new HashSet<>();
        for (NextHop hop : hops) {
            Network.Host host = network.hosts.get(hop);
            Optional<Integer> port = host == null ? Optional.empty() : routes.port(dpid, host);
            if (host != null && port.isPresent()) {
                reachable.add(hop);
                tables.forward(hop, port.get(), host.dpid == dpid ? host : null);
            }
        }
        receivers.forEach(tables::label);
        if (!sources.isEmpty()) {
            tables.addFrame(linkPorts(dpid));
        }
        long home = network.home.orElseThrow();
        Optional<Integer> towardHome = routes.port(dpid, home);
        for (Source source : sources.values()) {
            if (!homed.includes(source.address)) {
                tables.intercept(source);
            } else if (dpid == home) {
                tables.intercept(source);
                tables.takeCopies(source);
            } else {
                tables.sendHome(source, towardHome);
            }
        }

        Map<Long, String> operators = new HashMap<>(common);
        for (Program program : catalog.programs()) {
            if (dpid == home || !homed.includes(program)) {
                operators.putAll(program.steps);
                program.encoders
                        .values()
                        .forEach(
                                each ->
                                        operators.put(
                                                each.operator.id,
                                                each.definition(settings, reachable)));
            }
        }
        List<Flow> flows = new ArrayList<>(tables.flows());
        rules.forEach(rule -> flows.add(rule.flow(network.hosts)));
        return new Deployment(
                operators,
                flows,
                Sets.difference(hops, reachable),
                dpid == home || towardHome.isPresent());
    }

    private Set<Integer> linkPorts(long dpid) {
        Set<Integer> ports = new TreeSet<>();
        for (Network.Link link : network.links) {
            if (link.from == dpid) {
                ports.add(link.fromPort);
            }
            if (link.to == dpid) {
                ports.add(link.toPort);
            }
        }
        return ports;
    }
}
