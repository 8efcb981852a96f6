package org.weir.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.api.WeirException;
import org.weir.planner.Catalog;
import org.weir.planner.Courses;
import org.weir.planner.Graph;
import org.weir.planner.Layout;
import org.weir.planner.Load;
import org.weir.planner.Network;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Settings;
import org.weir.planner.Situation;
import org.weir.planner.rule.RuleBook;

/** Any text is refused with a reason, or else compiles to a plan. */
public final class Epl {
    private Epl() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Catalog catalog;
        try {
            catalog = Catalog.EMPTY.with("test", new String(input, UTF_8));
        } catch (WeirException refusal) {
            return;
        }
        Network network =
                new Network(
                        Set.of(1L),
                        Set.of(),
                        List.of(),
                        Maps.toMap(catalog.nextHops(), hop -> new Network.Host(1, 1, 1, 0)),
                        Map.of(),
                        Set.of());
        Situation situation = new Situation(network, Settings.DEFAULT, Load.UNKNOWN, Set.of(1L));
        var linked = Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation, ids -> false);
        Graph graph = linked.getKey();
        Layout layout = linked.getValue().with(Maps.toMap(graph.stages, stage -> 1L));
        new Plan(graph, new RuleBook(List.of()), layout, situation, Set.of()).deployment(1);
    }
}
