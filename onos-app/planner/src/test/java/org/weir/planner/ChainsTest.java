package org.weir.planner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.weir.api.Facilities;
import org.weir.api.Json;
import org.weir.language.plan.Inlet;
import org.weir.planner.rule.RuleBook;

class ChainsTest {
    private static final String SCHEMA =
            "@Source(address = '10.0.0.100:1', virtual = true) create schema T(n long);";
    private static final String QUERY = "@Sink(address = '10.0.0.1:9000') select n from T";
    private static final Instant NOW = Instant.EPOCH;

    /** A processor is called by its function and its switch. Host 10.0.0.N is on switch N. */
    private static Catalog catalog(List<String> processors, String... chain) {
        ObjectNode json = Json.object();
        for (String name : processors) {
            json.with("processors")
                    .with(name)
                    .put("function", name.substring(0, 1))
                    .put("capacity", 2500)
                    .put(
                            "address",
                            "10.0.0." + name.charAt(1) + ":" + (1 + processors.indexOf(name)));
        }
        String stages =
                Arrays.stream(chain)
                        .map(each -> "@Process(function = '" + each + "')")
                        .collect(joining());
        return Catalog.EMPTY.changedTo(Map.of("p", SCHEMA + stages + QUERY), new Facilities(json));
    }

    /** Six switches in a line, with producers on the first. */
    private static Plan plan(Catalog catalog, Courses courses, Layout before) {
        List<Network.Link> links = new ArrayList<>();
        for (long dpid = 1; dpid < 6; dpid++) {
            Collections.addAll(
                    links,
                    new Network.Link(dpid, 2, dpid + 1, 3),
                    new Network.Link(dpid + 1, 3, dpid, 2));
        }
        Network network =
                new Network(
                        Set.of(1L, 2L, 3L, 4L, 5L, 6L),
                        Set.of(),
                        links,
                        Maps.toMap(
                                catalog.nextHops(),
                                hop -> new Network.Host(hop.address.getAddress()[3], 1, 1, 0)),
                        Map.of(1L, 9),
                        Set.of());
        Situation situation =
                new Situation(network, Settings.DEFAULT, Load.UNKNOWN, network.switches);
        var linked = Placer.link(catalog, courses, before, situation, ids -> false);
        return new Plan(
                linked.getKey(),
                new RuleBook(List.of()),
                ReplicaChoice.complete(linked.getKey(), linked.getValue(), situation),
                situation,
                Set.of());
    }

    private static Plan first(Catalog catalog) {
        return plan(catalog, Courses.NONE.after(catalog, Set.of(), NOW), Layout.EMPTY);
    }

    private static Plan next(Plan before, Catalog catalog, Set<String> silent, Instant time) {
        return plan(catalog, before.graph.courses.after(catalog, silent, time), before.layout);
    }

    private static List<String> replicas(Plan plan) {
        return Lists.transform(
                new Chains(plan.graph, plan.layout, plan.situation)
                        .of(plan.graph.catalog.find("p").orElseThrow()),
                each -> each.replicas.get(0) + "/" + each.standby);
    }

    private static Set<String> replyAddresses(Plan plan) {
        return plan.graph.inlets.stream()
                .map(Inlet::toString)
                .filter(each -> each.startsWith("169"))
                .collect(toSet());
    }

    @Test
    void choosesTheShortestWayThroughAllStagesAndKeepsToIt() {
        Catalog catalog =
                catalog(List.of("a2", "a5", "a2b", "b6", "b3", "c2", "c4"), "a", "b", "c");
        Plan plan = first(catalog);
        assertThat(replicas(plan)).containsExactly("a2/a5", "b3/b6", "c2/c4");
        Plan failed = next(plan, catalog, Set.of("a2"), NOW);
        assertThat(replicas(failed)).containsExactly("a5/a2b", "b3/b6", "c2/c4");
        assertThat(replicas(next(failed, catalog, Set.of(), NOW)).get(0)).startsWith("a5/");
    }

    @Test
    void givesNoProcessorMoreThanItsCapacityIfAnotherHasRoom() {
        assertThat(replicas(first(catalog(List.of("a1", "a6"), "a", "a", "a"))))
                .containsExactlyInAnyOrder("a1/a6", "a1/a6", "a6/a1");
    }

    @Test
    void keepsAnOldCourseOpenForAWhileAndSharesItsRest() {
        List<String> processors = List.of("a1", "b1", "c1");
        Plan before = first(catalog(processors, "a", "b", "c"));
        Catalog reordered = catalog(processors, "b", "a", "c");
        Plan after = next(before, reordered, Set.of(), NOW);
        assertThat(replyAddresses(after)).containsAll(replyAddresses(before)).hasSize(5);

        Courses prepared =
                before.graph
                        .courses
                        .preparedFor(after.graph.courses, before.graph.catalog, NOW)
                        .orElseThrow();
        assertThat(
                        replyAddresses(
                                plan(
                                        before.graph.catalog,
                                        prepared,
                                        before.layout.preparedFor(after.layout))))
                .isEqualTo(replyAddresses(after));
        assertThat(replyAddresses(next(after, reordered, Set.of(), NOW.plusSeconds(11))))
                .isSubsetOf(replyAddresses(after))
                .hasSize(3);
    }

    @Test
    void takesNoRowThatNamesNoFlowOrAnotherFamily() {
        Actor actor =
                Catalog.EMPTY
                        .with(
                                "p",
                                SCHEMA
                                        + "@Act(action = 'drop', duration = '1 sec') select 'a' as src from T")
                        .find("p")
                        .orElseThrow()
                        .actors
                        .get(0);
        Function<String, Optional<String>> flow =
                row ->
                        Verdict.on(Json.readObject(row.replace('`', '"')), actor, NOW)
                                .map(each -> each.flow);
        assertThat(flow.apply("{`dst`:`FD00:0::1`,`protocol`:6,`dstPort`:80}"))
                .contains("dst=fd00::1 protocol=6 dstPort=80");
        assertThat(flow.apply("{`src`:`10.0.0.1`,`protocol`:1,`srcPort`:null}"))
                .contains("src=10.0.0.1 protocol=1");
        assertThat(
                        List.of(
                                "{`src`:null}",
                                "{`src`:`example.org`}",
                                "{`src`:`::ffff:10.0.0.1`}",
                                "{`src`:`10.0.0.1`,`dst`:`fd00::1`}",
                                "{`src`:`10.0.0.1`,`protocol`:null}",
                                "{`src`:`10.0.0.1`,`protocol`:17,`dstPort`:65536}"))
                .allMatch(row -> flow.apply(row).isEmpty());
    }
}
