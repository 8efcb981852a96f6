package org.weir.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.Sets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.weir.api.PipelineStatus;
import org.weir.api.Precondition;
import org.weir.api.State;
import org.weir.api.SwitchNames;
import org.weir.language.plan.NextHop;
import org.weir.planner.Catalog;
import org.weir.planner.Chains;
import org.weir.planner.Program;
import org.weir.planner.Stage;

/** Says how each pipeline is doing. */
final class Health {
    private final Fleet fleet;
    private final Survey survey;
    private final Checkpoints checkpoints;
    private final History history;
    private final Verdicts verdicts;

    /** The operators that have lately refused something, for lack of room. */
    private volatile Set<Long> full = Set.of();

    Health(
            Fleet fleet,
            Survey survey,
            Checkpoints checkpoints,
            History history,
            Verdicts verdicts) {
        this.fleet = fleet;
        this.survey = survey;
        this.checkpoints = checkpoints;
        this.history = history;
        this.verdicts = verdicts;
    }

    void checkLimits(Snapshot now) {
        Set<Long> withState =
                Sets.intersection(now.switches(), Set.copyOf(now.plan.layout.switches.values()));
        full =
                fleet.counters(withState, "stats full").values().stream()
                        .flatMap(each -> each.operators.keySet().stream())
                        .collect(toSet());
    }

    PipelineStatus status(Snapshot now, String name) {
        String version = Precondition.versionOf(now.epl(name));
        Catalog.Broken broken = now.catalog.broken().get(name);
        if (broken != null) {
            return new PipelineStatus(
                    name,
                    version,
                    State.FAILED,
                    broken.reason,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of());
        }
        Program program = now.program(name);
        Set<Stage> stages = now.plan.graph.stagesOf(program);
        Map.Entry<State, String> verdict = judge(now, program, stages);

        Set<String> sources = new LinkedHashSet<>();
        program.sources.forEach(source -> sources.add(source.inlet.toString()));
        program.pipeline.imports.forEach(
                stream -> sources.add(stream.pipeline + "/" + stream.name));
        Set<String> sinks = new LinkedHashSet<>();
        program.receivers.forEach(receiver -> sinks.add(receiver.endpoint.toString()));
        Set<Long> switches = new TreeSet<>(stages.isEmpty() ? now.switches() : Set.of());
        stages.forEach(stage -> now.plan.layout.switchOf(stage).ifPresent(switches::add));
        return new PipelineStatus(
                name,
                version,
                verdict.getKey(),
                verdict.getValue(),
                sources,
                sinks,
                Collections2.transform(switches, SwitchNames::of),
                history.gaps(name));
    }

    private Map.Entry<State, String> judge(Snapshot now, Program program, Set<Stage> stages) {
        if (!now.failures.isEmpty()) {
            return Map.entry(State.FAILED, requireNonNull(now.failures.get(0).getMessage()));
        } else if (now.switches().isEmpty()) {
            return Map.entry(State.WAITING_FOR_SWITCH, "no patched switch is connected");
        }
        for (Stage stage : stages) {
            Optional<Long> at = now.plan.layout.switchOf(stage);
            if (at.filter(now.switches()::contains).isEmpty()) {
                return Map.entry(
                        State.WAITING_FOR_SWITCH,
                        now.trouble(stage)
                                .orElseGet(
                                        () ->
                                                SwitchNames.of(at.orElseThrow())
                                                        + ", which holds "
                                                        + stage.name
                                                        + ", is not connected"));
            }
        }
        Set<NextHop> cutOff = now.plan.cutOff(program);
        String waitingFor =
                program.nextHops.stream()
                        .filter(
                                hop ->
                                        cutOff.contains(hop)
                                                || survey.locate(hop, now.catalog.facilities)
                                                        .isEmpty())
                        .map(NextHop::toString)
                        .collect(joining(", "));
        if (!waitingFor.isEmpty()) {
            return Map.entry(
                    State.WAITING_FOR_SINK, "no answer from, or no path to, " + waitingFor);
        }
        Chains chains = new Chains(now.plan.graph, now.plan.layout, now.situation());
        Optional<String> blockage = chains.findLack(program, false);
        if (blockage.isPresent()) {
            return Map.entry(State.WAITING_FOR_SINK, blockage.get());
        }
        return now.plan
                .findPartition(program)
                .or(() -> chains.findLack(program, true))
                .or(() -> chains.findOverload(program))
                .or(() -> verdicts.fault(program))
                .or(
                        () ->
                                stages.stream()
                                        .flatMap(
                                                stage ->
                                                        now
                                                                .trouble(stage)
                                                                .or(() -> checkpoints.fault(stage))
                                                                .stream())
                                        .findFirst())
                .or(() -> findFull(now, program))
                .or(
                        () ->
                                Double.isFinite(program.maxLatency)
                                        ? now.reports().findSlowRoute(program)
                                        : Optional.empty())
                .map(reason -> Map.entry(State.DEGRADED, reason))
                .orElse(Map.entry(State.RUNNING, ""));
    }

    private Optional<String> findFull(Snapshot now, Program program) {
        String names =
                full.isEmpty()
                        ? ""
                        : now.plan.operatorsOf(program).stream()
                                .filter(each -> full.contains(each.id))
                                .map(each -> each.name)
                                .collect(joining(", "));
        return Optional.of("the state is at its limit for " + names)
                .filter(unused -> !names.isEmpty());
    }
}
