package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.weir.api.PipelineStatus;
import org.weir.api.State;
import org.weir.api.Statistics;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.planner.Catalog;
import org.weir.planner.Network;
import org.weir.planner.Operator;
import org.weir.planner.Program;
import org.weir.planner.rule.RuleBook;

/** What was asked for, and how far the switches had got with it after one round. Immutable. */
final class Snapshot {
    final Catalog catalog;
    final RuleBook rules;
    final Network network;

    /** The patched switches that are connected. */
    final Set<Long> switches;

    final List<SwitchException> failures;

    /** The next hops that ONOS does not know, or that some switch has no path to. */
    final Set<NextHop> missing;

    Snapshot(
            Catalog catalog,
            RuleBook rules,
            Network network,
            Set<Long> switches,
            List<SwitchException> failures,
            Set<NextHop> missing) {
        this.catalog = catalog;
        this.rules = rules;
        this.network = network;
        this.switches = Collections.unmodifiableSet(new TreeSet<>(switches));
        this.failures = List.copyOf(failures);
        this.missing = Set.copyOf(missing);
    }

    String epl(String name) {
        return catalog.epl(name)
                .orElseThrow(
                        () ->
                                new WeirException(
                                        WeirException.Kind.NOT_FOUND,
                                        "there is no pipeline '" + name + "'"));
    }

    PipelineStatus status(String name) {
        Catalog.Broken broken = catalog.broken().get(name);
        if (broken != null) {
            return new PipelineStatus(
                    name, State.FAILED, broken.reason, List.of(), List.of(), List.of());
        }
        epl(name);
        Program program = catalog.find(name).orElseThrow();
        String waitingFor =
                program.nextHops.stream()
                        .filter(missing::contains)
                        .map(NextHop::toString)
                        .collect(joining(", "));
        if (!failures.isEmpty()) {
            return status(program, State.FAILED, requireNonNull(failures.get(0).getMessage()));
        } else if (switches.isEmpty()) {
            return status(program, State.WAITING_FOR_SWITCH, "no patched switch is connected");
        } else if (!waitingFor.isEmpty()) {
            return status(
                    program,
                    State.WAITING_FOR_SINK,
                    "no answer from, or no path to, " + waitingFor);
        }
        return status(program, State.RUNNING, "");
    }

    private PipelineStatus status(Program program, State state, String detail) {
        Set<String> sources = new LinkedHashSet<>();
        program.sources.forEach(source -> sources.add(source.address.toString()));
        program.pipeline.imports.forEach(
                stream -> sources.add(stream.pipeline + "/" + stream.name));
        Set<String> sinks = new LinkedHashSet<>();
        program.receivers.forEach(receiver -> sinks.add(receiver.endpoint.toString()));
        return new PipelineStatus(
                program.pipeline.name,
                state,
                detail,
                sources,
                sinks,
                switches.stream().map(Devices::name).collect(toList()));
    }

    Statistics statistics(Collection<String> names, Map<Long, Counters> counters) {
        List<Statistics.Operator> operators = new ArrayList<>();
        for (String name : names) {
            for (Operator operator : catalog.find(name).map(Program::operators).orElse(List.of())) {
                counters.forEach(
                        (dpid, ofSwitch) -> {
                            Map<String, Long> values = ofSwitch.operators.get(operator.id);
                            if (values != null) {
                                operators.add(
                                        new Statistics.Operator(
                                                name,
                                                Devices.name(dpid),
                                                Operator.format(operator.id),
                                                operator.kind,
                                                operator.name,
                                                values));
                            }
                        });
            }
        }
        List<Statistics.Port> ports = new ArrayList<>();
        counters.forEach(
                (dpid, ofSwitch) ->
                        ofSwitch.ports.forEach(
                                (port, values) ->
                                        ports.add(
                                                new Statistics.Port(
                                                        Devices.name(dpid), port, values))));
        List<String> silent =
                Sets.difference(switches, counters.keySet()).stream()
                        .map(Devices::name)
                        .collect(toList());
        return new Statistics(operators, ports, silent);
    }
}
