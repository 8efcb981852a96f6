package org.weir.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.weir.api.NetworkStatus;
import org.weir.planner.placement.Topology;

class PlanPropertiesTest {
    private static final long CAPACITY = 9000;

    static LongStream seeds() {
        return LongStream.range(0, 60);
    }

    private static Simulation simulation(long seed) {
        return new Simulation(seed, 4 + (int) seed % 14, (int) seed % 11, 0.2);
    }

    /** Follows a label as the switches would, and returns where it arrives. */
    private static List<Long> walk(
            Plan plan, long at, long label, long detour, Network.Link cut, int hopsLeft) {
        assertThat(hopsLeft).as("hops before it counts as a loop").isPositive();
        List<Hop> hops = plan.hops(at);
        Hop hop =
                hops.stream()
                        .filter(each -> each.isDetour && each.label == detour)
                        .findAny()
                        .or(
                                () ->
                                        hops.stream()
                                                .filter(
                                                        each ->
                                                                !each.isDetour
                                                                        && each.label == label)
                                                .findAny())
                        .orElseThrow();
        if (hop.isDetour && hop.ports.isEmpty()) {
            return walk(plan, at, label, 0, cut, hopsLeft - 1);
        }
        List<Long> ends =
                new ArrayList<>(
                        !hop.isDetour && (hop.arrives || hop.host != null)
                                ? List.of(at)
                                : List.of());
        for (int port : hop.host == null ? hop.ports : List.<Integer>of()) {
            boolean isCut = cut != null && at == cut.from && port == cut.fromPort;
            Failover failover =
                    isCut ? plan.deployment(at).failovers.get(Failover.groupOf(port)) : null;
            int out = isCut ? failover.backupPort : port;
            long next =
                    plan.situation.network.links.stream()
                            .filter(each -> each.from == at && each.fromPort == out)
                            .findAny()
                            .orElseThrow()
                            .to;
            ends.addAll(
                    walk(
                            plan,
                            next,
                            label,
                            isCut ? failover.label : hop.isDetour && !hop.arrives ? detour : 0,
                            cut,
                            hopsLeft - 1));
        }
        return ends;
    }

    /** Returns the switches that run an operator. */
    private static Set<Long> holders(Plan plan, long id) {
        return Set.copyOf(
                Sets.filter(
                        plan.situation.network.switches,
                        dpid -> plan.deployment(dpid).operators.containsKey(id)));
    }

    private static void assertReachesEverySink(Plan plan, Network.Link cut) {
        Pattern send = Pattern.compile("\\(send .*\\(channel 0x(\\w+)\\).*\\(to([^)]*)\\).*");
        for (long start : plan.situation.network.switches) {
            plan.situation.network.hosts.forEach(
                    (hop, host) ->
                            assertThat(walk(plan, start, Labels.of(hop), 0, cut, 60))
                                    .containsExactly(host.dpid));
            for (String definition : plan.deployment(start).operators.values()) {
                Matcher parts = send.matcher(definition);
                if (parts.matches()) {
                    List<Long> ends = new ArrayList<>();
                    Splitter.on(' ')
                            .omitEmptyStrings()
                            .split(parts.group(2))
                            .forEach(
                                    label ->
                                            ends.addAll(
                                                    walk(
                                                            plan,
                                                            start,
                                                            Long.decode(label),
                                                            0,
                                                            cut,
                                                            60)));
                    assertThat(ends)
                            .containsExactlyInAnyOrderElementsOf(
                                    holders(plan, Long.parseUnsignedLong(parts.group(1), 16)));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPlanKeepsToCapacityAndReachesEverySinkWithoutALoop(long seed) {
        Simulation simulation = simulation(seed);
        Plan plan = simulation.firstPlan(simulation.catalog(6), CAPACITY);
        NetworkStatus status =
                new Reports(plan.graph, plan.layout, plan.situation).network(dpid -> true, "node");
        assertThat(status.switches)
                .allMatch(each -> each.used.eventsPerSecond <= (each.patched ? CAPACITY : 0));

        var troubles = new Placer(plan.graph, plan.layout, plan.situation).troubles();
        for (Stage stage : plan.graph.stages) {
            assertThat(holders(plan, stage.machines().get(0)))
                    .hasSize(troubles.containsKey(stage) ? 0 : 1);
        }
        plan.graph
                .egress
                .keySet()
                .forEach(encoder -> assertThat(holders(plan, encoder)).hasSize(1));
        assertReachesEverySink(plan, null);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLinkHasABackupIfTheNetworkHasOne(long seed) {
        Simulation simulation = simulation(seed);
        Plan plan = simulation.firstPlan(simulation.catalog(3), 0);
        for (int i = 0; i < simulation.links.size(); i += 3) {
            Network.Link link = simulation.links.get(i);
            simulation.setState(i, Network.Link.State.DOWN);
            Topology without = new Topology(simulation.network(plan.graph.catalog));
            simulation.setState(i, Network.Link.State.LIVE);
            if (simulation.switches.contains(link.from)
                    && without.connects(without.index(link.from), without.index(link.to))) {
                assertReachesEverySink(plan, link);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void replanningMovesNothingAndGivesTheWaysOfAFreshPlan(long seed) {
        Simulation simulation = simulation(seed);
        Plan plan = simulation.firstPlan(simulation.catalog(6), 0);
        for (int round = 0; round < 8; round++) {
            simulation.switches.forEach(plan::deployment);
            simulation.setState(
                    simulation.random.nextInt(simulation.links.size()),
                    Network.Link.State.values()[simulation.random.nextInt(3)]);
            Plan next = simulation.nextPlan(plan);
            assertThat(next.layout).isEqualTo(plan.layout);

            Situation anew =
                    new Situation(
                            next.situation.network,
                            next.situation.settings,
                            next.situation.load,
                            simulation.switches);
            Plan fresh = new Plan(next.graph, next.rules, next.layout, anew, Set.of());
            Plan unshared = new Plan(next.graph, next.rules, next.layout, next.situation, Set.of());
            for (long dpid : simulation.switches) {
                assertThat(next.deployment(dpid).operators)
                        .isEqualTo(fresh.deployment(dpid).operators);
                assertThat(next.deployment(dpid).cookies())
                        .isEqualTo(unshared.deployment(dpid).cookies());
                assertThat(next.deployment(dpid).failovers)
                        .isEqualTo(unshared.deployment(dpid).failovers);
                // A detour stays for as long as it works, even if there now is a shorter one.
                assertThat(next.hops(dpid))
                        .filteredOn(hop -> !hop.isDetour)
                        .containsExactlyInAnyOrderElementsOf(
                                Iterables.filter(fresh.hops(dpid), hop -> !hop.isDetour));
            }
            plan = next;
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPlanKeepsToBandwidth(long seed) {
        Simulation simulation = new Simulation(seed, 12, 6, 0);
        simulation.links.replaceAll(link -> link.with(link.cost, 200_000, 1));
        Catalog catalog = simulation.catalog(8);
        Plan plan = simulation.firstPlan(catalog, 0);
        var all =
                new Reports(plan.graph, plan.layout, plan.situation)
                        .network(dpid -> true, "node")
                        .links;
        var unavoidable =
                new Reports(plan.graph, Layout.EMPTY, plan.situation)
                        .network(dpid -> true, "node")
                        .links;
        for (int i = 0; i < all.size(); i++) {
            assertThat(all.get(i).bytesPerSecond)
                    .isLessThanOrEqualTo(Math.max(200_000, unavoidable.get(i).bytesPerSecond));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void loadThatHoversAtALimitCausesNoFlapping(long seed) {
        Simulation simulation = new Simulation(seed, 8, 4, 0);
        Plan plan = simulation.firstPlan(simulation.catalog(8), CAPACITY);
        Layout layout = plan.layout;
        Damper damper = new Damper();
        List<Stage> moved = new ArrayList<>();
        for (int second = 0; second < 400; second++) {
            Table<Long, Long, Double> rates = HashBasedTable.create(plan.situation.load.rates);
            double swell = 1.1 + 0.08 * Math.sin(second / 7.0);
            rates.rowMap()
                    .values()
                    .forEach(
                            row ->
                                    row.replaceAll(
                                            (dpid, rate) ->
                                                    rate
                                                            * swell
                                                            * (0.97
                                                                    + 0.06
                                                                            * simulation.random
                                                                                    .nextDouble())));
            Situation situation =
                    plan.situation.with(new Load(rates, rates.rowKeySet(), Map.of(), Map.of()));
            Map<Stage, Long> moves =
                    damper.filter(
                            layout,
                            new Placer(plan.graph, layout, situation).balance().targets(),
                            Duration.ofSeconds(second));
            moved.addAll(second > 200 ? moves.keySet() : Set.of());
            layout = layout.with(moves);
        }
        assertThat(moved)
                .as("stages that still move once the load has been round four times")
                .isEmpty();
    }
}
