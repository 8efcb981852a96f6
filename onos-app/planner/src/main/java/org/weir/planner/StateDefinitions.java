package org.weir.planner;

import static java.util.stream.Collectors.toList;
import static org.weir.planner.Sexp.clause;
import static org.weir.planner.Sexp.expressions;
import static org.weir.planner.Sexp.list;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.weir.language.plan.Aggregation;
import org.weir.language.plan.Join;
import org.weir.language.plan.Matching;
import org.weir.language.plan.Select;
import org.weir.language.plan.Stateful;
import org.weir.language.plan.Window;

/** Writes the operators that keep state. docs/protocol.md describes them. */
final class StateDefinitions {
    private StateDefinitions() {}

    static String kind(Stateful step) {
        return step instanceof Aggregation ? "window" : step instanceof Join ? "join" : "pattern";
    }

    static String define(Stateful step, boolean merges) {
        List<String> items = new ArrayList<>(List.of(takes(step, merges)));
        items.addAll(
                step instanceof Aggregation
                        ? aggregation((Aggregation) step)
                        : step instanceof Join ? join((Join) step) : pattern((Matching) step));
        items.add(clause("merges", merges));
        return Sexp.words(items);
    }

    /** Events that fail the window's condition still start its batches, so they are a group. */
    static String partial(Aggregation step) {
        List<Integer> key = new ArrayList<>(step.groups);
        step.condition.ifPresent(key::add);
        return Sexp.words(
                List.of(
                        takes(step, true),
                        numbers("group", key),
                        calls("aggregates", step.aggregates)));
    }

    private static String takes(Stateful step, boolean withSummary) {
        List<String> rows = new ArrayList<>();
        for (Select input : step.inputs) {
            List<String> types =
                    new ArrayList<>(Lists.transform(input.columns, each -> each.type.toString()));
            types.addAll(withSummary ? List.of("string") : List.of());
            rows.add(list("row", types));
        }
        return list("takes", rows);
    }

    /** A clause without numbers is left out. */
    private static String numbers(String name, Collection<? extends Number> numbers) {
        return numbers.isEmpty()
                ? ""
                : list(name, numbers.stream().map(String::valueOf).collect(toList()));
    }

    private static String number(String name, Optional<? extends Number> number) {
        return number.map(each -> clause(name, each)).orElse("");
    }

    private static String keep(Optional<Window> window) {
        return window.map(
                        it ->
                                list(
                                        "keep",
                                        it.kind.toString(),
                                        String.valueOf(it.size),
                                        numbers("by", it.keys),
                                        number("timestamp", it.timestamp),
                                        number("origin", it.origin)))
                .orElse("");
    }

    private static String calls(String name, List<Aggregation.Call> calls) {
        return calls.isEmpty()
                ? ""
                : list(
                        name,
                        Lists.transform(
                                calls,
                                each ->
                                        list(
                                                each.function,
                                                Lists.transform(each.arguments, String::valueOf))));
    }

    private static List<String> aggregation(Aggregation step) {
        return List.of(
                keep(step.window),
                number("when", step.condition),
                numbers("group", step.groups),
                calls("aggregates", step.aggregates),
                calls("lookbacks", step.lookbacks),
                clause("row-per-group", step.output.rowPerGroup),
                expressions("having", step.output.having),
                step.output
                        .throttle
                        .map(each -> list("output", each.getKey(), each.getValue().toString()))
                        .orElse(""),
                clause("originals", step.output.verbatim));
    }

    private static List<String> join(Join step) {
        return List.of(side("left", step.left, step.right), side("right", step.right, step.left));
    }

    private static String side(String name, Join.Side side, Join.Side other) {
        return list(
                name,
                keep(side.window),
                numbers("key", side.key),
                clause("quiet", other.window.isEmpty()));
    }

    private static List<String> pattern(Matching step) {
        return List.of(
                list(
                        "columns",
                        Lists.transform(
                                step.columns,
                                each -> numbers("of", List.of(each.getKey(), each.getValue())))),
                list("match", term(step, step.root)));
    }

    private static String term(Matching step, Matching.Term term) {
        if (term.kind == Matching.Kind.FILTER) {
            Matching.Filter filter = step.filters.get((int) term.value);
            return list(
                    "filter",
                    String.valueOf(filter.input),
                    number("when", filter.condition),
                    numbers("key", filter.key),
                    numbers("equals", filter.equalTo),
                    expressions("where", filter.where));
        }
        List<String> items =
                new ArrayList<>(List.of(term.value == 0 ? "" : String.valueOf(term.value)));
        term.children.forEach(each -> items.add(term(step, each)));
        return list(term.kind.toString(), items);
    }
}
