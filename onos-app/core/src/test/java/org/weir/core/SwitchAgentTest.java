package org.weir.core;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.weir.planner.Catalog;
import org.weir.planner.Courses;
import org.weir.planner.Deployment;
import org.weir.planner.Layout;
import org.weir.planner.Load;
import org.weir.planner.Network;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Settings;
import org.weir.planner.Situation;
import org.weir.planner.rule.RuleBook;

class SwitchAgentTest {
    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    /** Plans random pipelines for a ring of a random size. */
    private static Deployment deployment(long seed) {
        Random random = new Random(seed * 7919);
        int size = 2 + random.nextInt(5);
        List<Network.Link> links = new ArrayList<>();
        for (int i = random.nextInt(2); i < size; i++) {
            Collections.addAll(
                    links,
                    new Network.Link(i + 1, 1, (i + 1) % size + 1, 2),
                    new Network.Link((i + 1) % size + 1, 2, i + 1, 1));
        }
        Catalog catalog = Catalog.EMPTY;
        for (int i = random.nextInt(4); i > 0; i--) {
            catalog =
                    catalog.with(
                            "p" + i,
                            "@Source(address = '10.0.0.9:"
                                    + i
                                    + "') create schema T(v long); @Sink(address = '10.0.0.2:1') select "
                                    + List.of(
                                                    "v from T",
                                                    "sum(v) as s from T#time_batch(1)",
                                                    "max(v) as m from T")
                                            .get(random.nextInt(3)));
        }
        Set<Long> switches = LongStream.rangeClosed(1, size).boxed().collect(toSet());
        Network network =
                new Network(
                        switches,
                        Set.of(),
                        links,
                        Maps.toMap(catalog.nextHops(), hop -> new Network.Host(size, 3, 1, 0)),
                        Map.of(),
                        Set.of());
        Situation situation = new Situation(network, Settings.DEFAULT, Load.UNKNOWN, switches);
        var linked = Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation, ids -> false);
        Proposal proposal =
                new Proposal(
                        linked.getKey(),
                        new RuleBook(List.of()),
                        linked.getValue(),
                        situation,
                        Set.of());
        return new Plan(
                        proposal.graph,
                        proposal.rules,
                        proposal.layout.with(proposal.targets),
                        situation,
                        Set.of())
                .deployment(1);
    }

    private static void reconcile(SwitchAgent agent, Deployment wanted) {
        agent.distrust();
        agent.read();
        agent.addFlows(wanted);
        agent.changeOperators(wanted);
        agent.deleteFlows(wanted);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void reconcilingTwiceSendsNothingTheSecondTime(long seed) {
        FakeSwitch fake = new FakeSwitch();
        SwitchAgent agent = new SwitchAgent(1, fake);
        for (long step = seed * 5; step < seed * 5 + 5; step++) {
            Deployment wanted = deployment(step);
            reconcile(agent, wanted);
            assertThat(fake.held)
                    .hasSize(
                            wanted.operators.size()
                                    + wanted.cookies().size()
                                    + wanted.failovers.size());
            fake.changes = 0;
            reconcile(agent, deployment(step));
            assertThat(fake.changes).isZero();
        }
    }
}
