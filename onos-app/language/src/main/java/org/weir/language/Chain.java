package org.weir.language;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.weir.api.Facility;
import org.weir.api.WeirException;
import org.weir.language.plan.Column;
import org.weir.language.plan.Field;
import org.weir.language.plan.Visit;

/** Reads the {@code @Process} annotations of a statement, and derives their order. */
final class Chain {
    private enum Rank {
        FIRST,
        LAST;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Map<String, Annotation> annotations = new LinkedHashMap<>();
    private final Map<String, Visit> enabled = new HashMap<>();

    /** For each stage, those that must come earlier. */
    private final SetMultimap<String, String> earlier = LinkedHashMultimap.create();

    private Chain() {}

    /** Returns the stages that are enabled. What no policy decides stays as it is written. */
    static List<Visit> read(List<Annotation> written, List<Field> row) {
        Chain chain = new Chain();
        written.forEach(each -> chain.addStage(each, Column.reading(row)));
        chain.annotations.forEach(chain::addPolicies);
        Set<String> order = new LinkedHashSet<>();
        chain.annotations.keySet().forEach(name -> chain.place(name, new ArrayList<>(), order));
        return order.stream().map(chain.enabled::get).filter(Objects::nonNull).collect(toList());
    }

    static String function(Annotation annotation) {
        try {
            return Facility.checkName("a function", annotation.requiredString("function"));
        } catch (WeirException e) {
            throw annotation.error("function", e.reason);
        }
    }

    private void addStage(Annotation process, List<Column> row) {
        String function = function(process);
        Optional<String> given = process.string("name");
        String name = given.orElse(function);
        for (int copy = 2; given.isEmpty() && annotations.containsKey(name); copy++) {
            name = function + " (" + copy + ")";
        }
        if (annotations.put(name, process) != null) {
            throw process.error("name", "two stages are called " + Errors.quote(name));
        } else if (annotations.size() > Limits.VISITS) {
            throw Errors.at(process.node, "a chain has at most " + Limits.VISITS + " stages");
        }
        Visit visit =
                new Visit(
                        name,
                        function,
                        process.key(row),
                        process.choice("otherwise", List.of("block", "bypass"))
                                .equals(Optional.of("bypass")));
        if (!process.has("enabled") || process.flag("enabled")) {
            enabled.put(name, visit);
        }
    }

    private void addPolicies(String name, Annotation process) {
        Set<String> others = Sets.difference(annotations.keySet(), Set.of(name));
        Optional<Rank> rank = process.choice("position", List.of(Rank.values()));
        (rank.equals(Optional.of(Rank.FIRST)) ? others : List.<String>of())
                .forEach(other -> earlier.put(other, name));
        earlier.putAll(name, rank.equals(Optional.of(Rank.LAST)) ? others : List.of());
        named(process, "before").forEach(other -> earlier.put(other, name));
        earlier.putAll(name, named(process, "after"));
        process.finish();
    }

    private List<String> named(Annotation process, String key) {
        for (String name : process.strings(key)) {
            if (!annotations.containsKey(name)) {
                throw process.error(
                        key,
                        "the chain has no stage "
                                + Errors.quote(name)
                                + Names.suggestion(name, annotations.keySet()));
            }
        }
        return process.strings(key);
    }

    /** Each of those that wait must come after the next, and the last after this one. */
    private void place(String name, List<String> waiting, Set<String> order) {
        if (waiting.contains(name)) {
            List<String> cycle =
                    new ArrayList<>(waiting.subList(waiting.indexOf(name), waiting.size()));
            cycle.add(name);
            throw Errors.at(
                    requireNonNull(annotations.get(name)).node,
                    "the chain's policies contradict each other: they put "
                            + String.join(
                                    " before ",
                                    Lists.transform(Lists.reverse(cycle), Errors::quote)));
        } else if (!order.contains(name)) {
            waiting.add(name);
            Sets.intersection(annotations.keySet(), earlier.get(name))
                    .forEach(other -> place(other, waiting, order));
            waiting.remove(name);
            order.add(name);
        }
    }
}
