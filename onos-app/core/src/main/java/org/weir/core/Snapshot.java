package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.weir.api.Statistics;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.planner.Catalog;
import org.weir.planner.Load;
import org.weir.planner.Operator;
import org.weir.planner.Placer;
import org.weir.planner.Plan;
import org.weir.planner.Program;
import org.weir.planner.Reports;
import org.weir.planner.Situation;
import org.weir.planner.Stage;

/** What was asked for, and how far the switches had got with it at one moment. Immutable. */
final class Snapshot {
    final Plan plan;
    final Catalog catalog;
    final List<SwitchException> failures;

    /** It may be later than the plan's. */
    final Load load;

    private final Supplier<Map<Stage, Placer.Trouble>> troubles;

    Snapshot(Plan plan, List<SwitchException> failures, Load load) {
        this.plan = plan;
        this.catalog = plan.graph.catalog;
        this.failures = List.copyOf(failures);
        this.load = load;
        this.troubles =
                Suppliers.memoize(
                        () -> new Placer(plan.graph, plan.layout, situation()).troubles());
    }

    Situation situation() {
        return plan.situation.with(load);
    }

    /** The patched switches that are connected. */
    Set<Long> switches() {
        return plan.situation.connected;
    }

    Reports reports() {
        return new Reports(plan.graph, plan.layout, situation());
    }

    String epl(String name) {
        return catalog.epl(name)
                .orElseThrow(
                        () ->
                                new WeirException(
                                        WeirException.Kind.NOT_FOUND,
                                        "there is no pipeline '" + name + "'"));
    }

    Program program(String name) {
        epl(name);
        return catalog.find(name)
                .orElseThrow(
                        () ->
                                WeirException.conflict(
                                        requireNonNull(catalog.broken().get(name)).reason));
    }

    Optional<String> trouble(Stage stage) {
        return Optional.ofNullable(troubles.get().get(stage)).map(each -> each.reason);
    }

    Statistics statistics(Collection<String> names, Map<Long, Counters> counters) {
        List<Statistics.Operator> operators = new ArrayList<>();
        for (String name : names) {
            catalog.find(name).ifPresent(program -> addOperators(program, counters, operators));
        }
        List<Statistics.Port> ports = new ArrayList<>();
        counters.forEach(
                (dpid, ofSwitch) ->
                        ofSwitch.ports.forEach(
                                (port, values) ->
                                        ports.add(
                                                new Statistics.Port(
                                                        SwitchNames.of(dpid), port, values))));
        List<String> silent =
                Sets.difference(switches(), counters.keySet()).stream()
                        .map(SwitchNames::of)
                        .collect(toList());
        return new Statistics(operators, ports, silent);
    }

    /** During a move, a stage is on two switches, with the same counts. */
    private void addOperators(
            Program program, Map<Long, Counters> counters, List<Statistics.Operator> operators) {
        for (Operator operator : plan.operatorsOf(program)) {
            counters.forEach(
                    (dpid, ofSwitch) -> {
                        Map<String, Long> values = ofSwitch.operators.get(operator.id);
                        if (values != null && operator.home.orElse(dpid).equals(dpid)) {
                            operators.add(
                                    new Statistics.Operator(
                                            program.pipeline.name,
                                            SwitchNames.of(dpid),
                                            Operator.format(operator.id),
                                            operator.kind,
                                            operator.name,
                                            shown(operator, values)));
                        }
                    });
        }
    }

    /** Leaves out what only Weir itself can set or use. */
    private static Map<String, Long> shown(Operator operator, Map<String, Long> values) {
        Set<String> hidden =
                operator.kind.equals("receive")
                        ? Set.of("keys", "max_keys", "state_bytes", "max_state_bytes")
                        : operator.kind.equals("partial")
                                ? Set.of("max_keys", "max_state_bytes")
                                : Set.of("batch_end");
        return Maps.filterKeys(values, name -> !hidden.contains(name));
    }
}
