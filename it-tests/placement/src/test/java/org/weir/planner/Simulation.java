package org.weir.planner;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.weir.api.Demand;
import org.weir.api.Facilities;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Source;
import org.weir.planner.rule.RuleBook;

/** Seeded random networks, and pipelines on them. Switch N has the host 10.1.N/256.N%256. */
final class Simulation {
    static final int HOST_PORT = 1000;

    final Random random;
    final int size;
    final List<Network.Link> links = new ArrayList<>();
    final Set<Long> switches = new TreeSet<>();
    final Set<Long> carriers = new TreeSet<>();

    /** A random tree with further links. Some switches can be unpatched, but never the first. */
    Simulation(long seed, int size, int moreLinks, double unpatchedShare) {
        this.random = new Random(seed * 0x9e3779b97f4a7c15L);
        this.size = size;
        for (long dpid = 1; dpid <= size; dpid++) {
            (dpid > 1 && random.nextDouble() < unpatchedShare ? carriers : switches).add(dpid);
        }
        int[] ports = new int[size + 1];
        for (int i = 2; i <= size + moreLinks; i++) {
            int a = i <= size ? i : 1 + random.nextInt(size);
            int b = 1 + random.nextInt(i <= size ? i - 1 : size);
            if (a != b) {
                double cost = 1 + random.nextInt(4);
                ports[a]++;
                ports[b]++;
                links.add(
                        new Network.Link(a, ports[a], b, ports[b])
                                .with(cost, Double.POSITIVE_INFINITY, 1));
                links.add(
                        new Network.Link(b, ports[b], a, ports[a])
                                .with(cost, Double.POSITIVE_INFINITY, 1));
            }
        }
    }

    private String sink() {
        int at = 1 + random.nextInt(size);
        return "@Sink(address = '10.1." + at / 256 + "." + at % 256 + ":9000') ";
    }

    Catalog catalog(int count) {
        Map<String, String> texts = new HashMap<>();
        for (int i = 0; i < count; i++) {
            String sinks = sink() + (random.nextInt(5) == 0 ? sink() : "");
            List<String> statements =
                    List.of(
                            sinks + "select k, v from T(v > 5)",
                            sinks + "select k, avg(v) as m from T#time_batch(1 sec) group by k",
                            sinks
                                    + "select k, max(v) as m from T#length(50) group by k having max(v) > 9",
                            sinks + "select a.k from pattern[every a=T(v > 9) -> T(k = a.k)]",
                            "insert into U select k, sum(v) as s from T#groupwin(k)#length_batch(10) group by k;"
                                    + sinks
                                    + "select k, min(s) as m from U#time(1 min) group by k");
            texts.put(
                    "p" + i,
                    "@Source(address = '10.0.0.100:"
                            + (i + 1)
                            + "', virtual = true, rate = "
                            + (100 + random.nextInt(5000))
                            + ") create schema T(k string, v double);"
                            + statements.get(random.nextInt(statements.size())));
        }
        return Catalog.load(texts, Facilities.NONE);
    }

    Network network(Catalog catalog) {
        Map<NextHop, Network.Host> hosts =
                Maps.toMap(
                        catalog.nextHops(),
                        hop -> {
                            int at = Ints.fromByteArray(hop.address.getAddress()) & 0xffff;
                            return new Network.Host(at, HOST_PORT, at, 0);
                        });
        return new Network(
                switches,
                carriers,
                links,
                hosts,
                Maps.toMap(Sets.filter(switches, dpid -> dpid % 4 == 1), dpid -> 2),
                Set.of());
    }

    Situation situation(Catalog catalog, long eventsOnEach) {
        Settings usual = Settings.DEFAULT;
        Settings settings =
                new Settings(
                        usual.priority,
                        usual.address,
                        usual.address6,
                        usual.mtu,
                        Maps.toMap(switches, dpid -> new Demand(eventsOnEach, 0)));
        return new Situation(network(catalog), settings, Load.UNKNOWN, switches);
    }

    /** Gives each source up to four producers. */
    Load load(Graph graph) {
        Table<Long, Long, Double> rates = HashBasedTable.create();
        List<Long> patched = List.copyOf(switches);
        for (Node node : graph.ingress) {
            for (int i = 0; i < 4 && node.inputs.isEmpty(); i++) {
                Source source = ((SourceStep) node.step).source;
                rates.put(
                        Operator.idOf(source.inlet),
                        patched.get(random.nextInt(patched.size())),
                        source.rate.orElseThrow() / 4.0);
            }
        }
        return new Load(rates, rates.rowKeySet(), Map.of(), Map.of());
    }

    /** Changes both directions of a link. */
    void setState(int link, Network.Link.State state) {
        for (int i : List.of(link, link ^ 1)) {
            links.set(i, links.get(i).with(state));
        }
    }

    static Plan plan(Graph graph, Layout layout, Situation situation, RuleBook rules) {
        Map<Stage, Long> targets =
                new Placer(graph, layout, situation).placeNew(Set.of()).targets();
        return new Plan(graph, rules, layout.with(targets), situation, Set.of());
    }

    Plan firstPlan(Catalog catalog, long eventsOnEach) {
        Situation situation = situation(catalog, eventsOnEach);
        var linked = Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation, ids -> false);
        return plan(
                linked.getKey(),
                linked.getValue(),
                situation.with(load(linked.getKey())),
                new RuleBook(List.of()));
    }

    /** Plans as the controller does after a change of links. */
    Plan nextPlan(Plan earlier) {
        Situation situation =
                earlier.situation.after(
                        network(earlier.graph.catalog), earlier.situation.settings, switches);
        return plan(earlier.graph, earlier.layout, situation, earlier.rules).following(earlier);
    }
}
