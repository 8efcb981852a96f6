package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.weir.api.PipelineStatus;
import org.weir.api.State;
import org.weir.api.Statistics;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.planner.Catalog;
import org.weir.planner.Homed;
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

    /** The switches that have no path to the home. */
    private final Set<Long> cutOff;

    private final Homed homed;

    Snapshot(
            Catalog catalog,
            RuleBook rules,
            Network network,
            Set<Long> switches,
            List<SwitchException> failures,
            Set<NextHop> missing,
            Set<Long> cutOff) {
        this.cutOff = Set.copyOf(cutOff);
        this.homed = catalog.homed();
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

    boolean hasState() {
        return catalog.programs().stream().anyMatch(homed::includes);
    }

    /** Returns the connected switches that run a pipeline's operators. */
    private Set<Long> switchesOf(Program program) {
        return homed.includes(program)
                ? Sets.filter(switches, dpid -> network.home.equals(Optional.of(dpid)))
                : switches;
    }

    PipelineStatus status(String name, Set<Long> full) {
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
        } else if (switchesOf(program).isEmpty()) {
            return status(
                    program,
                    State.WAITING_FOR_SWITCH,
                    Devices.name(network.home.orElseThrow())
                            + ", which holds the state, is not connected");
        } else if (homed.includes(program) && !cutOff.isEmpty()) {
            return status(
                    program,
                    State.DEGRADED,
                    Devices.name(Collections.min(cutOff))
                            + " has no path to the switch that holds the state");
        } else if (!waitingFor.isEmpty()) {
            return status(
                    program,
                    State.WAITING_FOR_SINK,
                    "no answer from, or no path to, " + waitingFor);
        }
        String atLimit =
                full.isEmpty()
                        ? ""
                        : program.operators().stream()
                                .filter(each -> full.contains(each.id))
                                .map(each -> each.name)
                                .collect(joining(", "));
        return atLimit.isEmpty()
                ? status(program, State.RUNNING, "")
                : status(program, State.DEGRADED, "the state is at its limit for " + atLimit);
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
                switchesOf(program).stream().map(Devices::name).collect(toList()));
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
                                                        Devices.name(dpid), port, values))));
        List<String> silent =
                Sets.difference(switches, counters.keySet()).stream()
                        .map(Devices::name)
                        .collect(toList());
        return new Statistics(operators, ports, silent);
    }

    private void addOperators(
            Program program, Map<Long, Counters> counters, List<Statistics.Operator> operators) {
        Map<Long, Counters> relevant = Maps.filterKeys(counters, switchesOf(program)::contains);
        for (Operator operator : program.operators()) {
            relevant.forEach(
                    (dpid, ofSwitch) -> {
                        Map<String, Long> values = ofSwitch.operators.get(operator.id);
                        if (values != null) {
                            operators.add(
                                    new Statistics.Operator(
                                            program.pipeline.name,
                                            Devices.name(dpid),
                                            Operator.format(operator.id),
                                            operator.kind,
                                            operator.name,
                                            values));
                        }
                    });
        }
    }
}
