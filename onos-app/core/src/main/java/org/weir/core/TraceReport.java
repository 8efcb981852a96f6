package org.weir.core;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.api.Json;
import org.weir.api.Statistics;
import org.weir.api.SwitchNames;
import org.weir.api.Trace;
import org.weir.planner.Operator;
import org.weir.planner.Rehearsal;
import org.weir.planner.Tap;

/** Puts a switch's reply to "trace" into words. */
final class TraceReport {
    private static final int MOST_STEPS = 200;
    private static final Set<String> FATES = Set.of("passed", "filtered", "absorbed", "withheld");

    private final Rehearsal rehearsal;
    private final List<Trace.Step> steps = new ArrayList<>();
    private final List<Trace.Delivery> deliveries = new ArrayList<>();
    private final List<List<String>> rest;

    TraceReport(Rehearsal rehearsal, Collection<Tap> taps, String reply) {
        this.rehearsal = rehearsal;
        Map<Long, Tap> tapOf = new HashMap<>();
        taps.stream()
                .filter(tap -> !tap.fields.isEmpty())
                .forEach(tap -> tap.operators.forEach(id -> tapOf.put(id, tap)));
        ListMultimap<Long, String> rows = ArrayListMultimap.create();
        for (SampledRow row : SampledRow.allIn(reply)) {
            Tap tap = tapOf.get(row.operator);
            if (tap != null) {
                rows.put(row.operator, Json.write(row.fields(tap)));
            }
        }
        Counters counters = new Counters(reply);
        for (Rehearsal.Role role : rehearsal.roles) {
            Operator operator = role.operator;
            Map<String, Long> counted = counters.operators.get(operator.id);
            if (counted != null) {
                steps.add(
                        new Trace.Step(
                                role.stage,
                                operator.home.map(SwitchNames::of).orElse(""),
                                operator.kind,
                                operator.name,
                                verdict(counted),
                                rows.get(operator.id)));
            }
        }
        for (List<String> words : Payloads.lines(reply, "result", 2)) {
            deliveries.add(
                    new Trace.Delivery(
                            words.get(0), Payloads.show(Payloads.fromWord(words.get(1)))));
        }
        this.rest = Payloads.lines(reply, "rest", 1);
    }

    private static String verdict(Map<String, Long> counters) {
        boolean isAlone = counters.getOrDefault("in", 0L) == 1;
        return counters.entrySet().stream()
                .filter(
                        each ->
                                each.getValue() > 0
                                        && (FATES.contains(each.getKey())
                                                || Statistics.DROP_REASONS.contains(each.getKey())))
                .map(
                        each ->
                                (isAlone && each.getValue() == 1 ? "" : each.getValue() + " ")
                                        + each.getKey())
                .collect(joining(", "));
    }

    Trace write(Set<String> withoutState) {
        List<String> caveats = new ArrayList<>();
        if (!withoutState.isEmpty()) {
            caveats.add(
                    "The live state is too large to copy, or out of reach, so an empty one stood in for: "
                            + String.join(", ", withoutState)
                            + ".");
        }
        if (steps.stream().anyMatch(step -> step.device.isEmpty())) {
            caveats.add(
                    "A stage has no switch, so a live event would be dropped on its way there.");
        }
        if (steps.stream().anyMatch(step -> Set.of("process", "act").contains(step.kind))) {
            caveats.add("A trace calls no processor, and acts on no flow.");
        }
        List<Trace.Step> shown = steps;
        if (steps.size() > MOST_STEPS) {
            shown =
                    steps.stream()
                            .filter(step -> !step.verdict.equals("filtered"))
                            .collect(toList());
            caveats.add(
                    (steps.size() - shown.size()) + " operators that filtered it are left out.");
        }
        List<Trace.Delivery> all = new ArrayList<>(deliveries);
        if (!rehearsal.source.inlet.virtual && rehearsal.source.inlet.address.isPresent()) {
            rest.forEach(
                    words ->
                            all.add(
                                    new Trace.Delivery(
                                            rehearsal.source.inlet.toString(),
                                            Payloads.show(Payloads.fromWord(words.get(0))))));
        }
        return new Trace(shown, all, end(all), caveats);
    }

    private String end(List<Trace.Delivery> all) {
        if (!all.isEmpty()) {
            return "It ends at "
                    + all.stream().map(each -> each.to).distinct().collect(joining(", "))
                    + ".";
        } else if (steps.isEmpty()) {
            return "It holds no event.";
        }
        Trace.Step last =
                Lists.reverse(steps).stream()
                        .filter(step -> !step.verdict.equals("passed"))
                        .findFirst()
                        .orElse(Iterables.getLast(steps));
        return String.format(
                "It ends in the %s for %s, on %s: %s.",
                last.kind,
                last.name,
                last.device.isEmpty() ? "no switch" : last.device,
                last.verdict);
    }
}
