package org.weir.oracle;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.weir.planner.Catalog;
import org.weir.planner.Courses;
import org.weir.planner.Graph;
import org.weir.planner.Labels;
import org.weir.planner.Layout;
import org.weir.planner.Load;
import org.weir.planner.Network;
import org.weir.planner.Operator;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Settings;
import org.weir.planner.Situation;
import org.weir.planner.Stage;
import org.weir.planner.rule.RuleBook;

/**
 * Gives the engine's commands for a pipeline on one switch or three. The first call deploys it,
 * with each stage on a random switch, and each later one takes the next step of a random move.
 */
final class Script implements Supplier<List<String>> {
    private final Random random;
    private final int size;
    private final Situation situation;
    private final Graph graph;
    private final Map<Long, Map<Long, String>> held = new HashMap<>();
    private final Deque<Supplier<List<String>>> steps = new ArrayDeque<>();
    private Layout layout;

    Script(String epl) {
        random = new Random(epl.hashCode());
        size = random.nextInt(3) == 0 ? 1 : 3;
        Catalog catalog = Catalog.EMPTY.with("test", epl);
        Set<Long> switches = LongStream.rangeClosed(1, size).boxed().collect(toSet());
        List<Network.Link> links = new ArrayList<>();
        switches.forEach(
                a ->
                        switches.stream()
                                .filter(b -> !b.equals(a))
                                .forEach(
                                        b ->
                                                links.add(
                                                        new Network.Link(
                                                                a,
                                                                b.intValue(),
                                                                b,
                                                                a.intValue()))));
        Network.Host sink = new Network.Host(anySwitch(), 9, 1, 0);
        situation =
                new Situation(
                        new Network(
                                switches,
                                Set.of(),
                                links,
                                Maps.toMap(catalog.nextHops(), hop -> sink),
                                Map.of(),
                                Set.of()),
                        Settings.DEFAULT,
                        Load.UNKNOWN,
                        switches);
        var linked = Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation, ids -> false);
        graph = linked.getKey();
        // Summaries take time on their way, so the producer's switch is to make none.
        layout =
                linked.getValue()
                        .with(Maps.toMap(graph.stages, stage -> anySwitch()))
                        .draining(Set.of(1L));
        steps.add(
                () -> {
                    List<String> commands = new ArrayList<>(List.of("reset"));
                    switches.forEach(dpid -> commands.add("label " + dpid + " " + Labels.of(dpid)));
                    commands.addAll(deploy(layout));
                    return commands;
                });
    }

    private long anySwitch() {
        return 1L + random.nextInt(size);
    }

    @Override
    public List<String> get() {
        if (steps.isEmpty() && (size == 1 || graph.stages.isEmpty())) {
            return List.of("reload 1");
        } else if (steps.isEmpty()) {
            planMove(graph.stages.get(random.nextInt(graph.stages.size())));
        }
        return steps.remove().get();
    }

    private void planMove(Stage stage) {
        long from = layout.switchOf(stage).orElseThrow();
        long to = (from + random.nextInt(size - 1)) % size + 1;
        boolean succeeds = random.nextInt(5) > 0;
        Layout.Transit transit =
                new Layout.Transit(stage.id, from, to, Layout.Transit.Phase.COPYING);
        String ends = " " + from + " " + to + " ";
        steps.add(() -> deploy(layout.with(Optional.of(transit))));
        steps.add(
                () -> Lists.transform(stage.machines(), id -> "copy" + ends + Operator.format(id)));
        steps.add(() -> List.of("journal" + ends + ids(stage.machines())));
        if (succeeds) {
            steps.add(() -> List.of("seal" + ends + ids(plan().operatorsOf(stage))));
        }
        steps.add(
                () ->
                        deploy(
                                layout.with(
                                        Optional.of(
                                                transit.in(
                                                        succeeds
                                                                ? Layout.Transit.Phase.SWITCHED
                                                                : Layout.Transit.Phase
                                                                        .CALLED_OFF)))));
        steps.add(
                () ->
                        deploy(
                                layout.with(Optional.empty())
                                        .with(Map.of(stage, succeeds ? to : from))));
    }

    private static String ids(Collection<Long> ids) {
        return ids.stream().map(Operator::format).collect(joining(" "));
    }

    private Plan plan() {
        return new Plan(graph, new RuleBook(List.of()), layout, situation, Set.of());
    }

    private List<String> deploy(Layout next) {
        layout = next;
        Plan plan = plan();
        List<String> commands = new ArrayList<>();
        for (long dpid : situation.connected) {
            Map<Long, String> wanted = plan.deployment(dpid).operators;
            StringBuilder change = new StringBuilder("change " + dpid + " ");
            Sets.difference(held.getOrDefault(dpid, Map.of()).keySet(), wanted.keySet())
                    .forEach(id -> change.append("\tdelete ").append(Operator.format(id)));
            wanted.forEach(
                    (id, definition) ->
                            change.append("\tadd ")
                                    .append(Operator.format(id))
                                    .append(' ')
                                    .append(definition));
            held.put(dpid, wanted);
            commands.add(change.toString());
        }
        return commands;
    }
}
