package org.weir.planner.rule;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.weir.api.Json;
import org.weir.api.RuleCommand;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;

/** The rules of all switches. Immutable. */
public final class RuleBook {
    private final Map<String, Rule> rules = new TreeMap<>();

    public RuleBook(Collection<Rule> rules) {
        rules.forEach(rule -> this.rules.put(rule.key(), rule));
    }

    public Map<String, Rule> byKey() {
        return Collections.unmodifiableMap(rules);
    }

    /** The opposite of {@link #byName}. */
    public static RuleBook named(Map<String, JsonNode> entries) {
        RuleBook book = new RuleBook(List.of());
        entries.forEach(
                (name, entry) -> {
                    if (!entry.isObject()) {
                        throw Json.bad("a flow entry", entry, "a JSON object");
                    }
                    Rule rule = new Rule(((ObjectNode) entry).deepCopy().put("name", name));
                    rule.checkTable();
                    Rule twin = book.rules.put(rule.key(), rule);
                    if (twin != null) {
                        throw WeirException.conflict(
                                "the rules '"
                                        + twin.name
                                        + "' and '"
                                        + name
                                        + "' have the same match and priority");
                    }
                });
        return book;
    }

    public Map<String, JsonNode> byName() {
        return rules.values().stream()
                .collect(
                        Collectors.toMap(
                                rule -> rule.name, rule -> rule.entry.deepCopy().without("name")));
    }

    public List<Rule> on(long dpid) {
        return rules.values().stream().filter(rule -> rule.dpid == dpid).collect(toList());
    }

    public Set<NextHop> nextHops() {
        return rules.values().stream()
                .flatMap(rule -> rule.redirection().stream())
                .collect(toSet());
    }

    public RuleBook after(RuleCommand command, Rule given) {
        List<Rule> next = new ArrayList<>(rules.values());
        boolean strict =
                command == RuleCommand.MODIFY_STRICT || command == RuleCommand.DELETE_STRICT;
        switch (command) {
            case ADD:
                given.checkTable();
                if (next.stream()
                        .anyMatch(
                                rule ->
                                        rule.name.equals(given.name)
                                                && !rule.key().equals(given.key()))) {
                    throw WeirException.conflict("another rule is called '" + given.name + "'");
                }
                next.add(given);
                break;
            case MODIFY:
            case MODIFY_STRICT:
                if (next.stream().noneMatch(rule -> given.selects(rule, strict))) {
                    throw new WeirException(WeirException.Kind.NOT_FOUND, "no rule has this match");
                }
                next.replaceAll(
                        rule -> given.selects(rule, strict) ? rule.withActionsOf(given) : rule);
                break;
            case DELETE:
            case DELETE_STRICT:
                next.removeIf(rule -> given.selects(rule, strict));
                break;
        }
        return new RuleBook(next);
    }
}
