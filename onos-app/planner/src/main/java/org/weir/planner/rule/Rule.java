package org.weir.planner.rule;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.BaseEncoding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.weir.api.Json;
import org.weir.api.Precondition;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.planner.Network;
import org.weir.planner.Tables;
import org.weir.planner.flow.Flow;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** One flow entry in Ryu's JSON, checked. */
public final class Rule {
    /** OpenFlow's default. Ryu's, 0, would put a rule below all of ONOS's own. */
    private static final int DEFAULT_PRIORITY = 0x8000;

    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,127}");
    private static final int LAST_TABLE = 253;
    private static final int ALL_TABLES = 255;
    private static final List<String> KEYS =
            List.of(
                    "name",
                    "dpid",
                    "table_id",
                    "priority",
                    "match",
                    "actions",
                    "flags",
                    "cookie",
                    "cookie_mask",
                    "idle_timeout",
                    "hard_timeout");

    public final ObjectNode entry;
    public final String name;
    public final long dpid;

    private final int table;
    private final int priority;
    private final long cookie;
    private final long cookieMask;
    private final Match match;
    private final RuleActions actions;

    public Rule(ObjectNode entry) {
        Json.checkKeys("a flow entry", entry, KEYS);
        this.entry = entry;
        this.dpid = Values.unsigned("dpid", entry.path("dpid"));
        this.table = number("table_id", 0, ALL_TABLES);
        this.priority = number("priority", DEFAULT_PRIORITY, 0xffff);
        this.cookie = entry.has("cookie") ? Values.unsigned("cookie", entry.get("cookie")) : 0;
        this.cookieMask =
                entry.has("cookie_mask")
                        ? Values.unsigned("cookie_mask", entry.get("cookie_mask"))
                        : 0;
        this.match = RuleMatch.complete(RuleMatch.read(entry.path("match")));
        this.actions = new RuleActions(entry.path("actions"), match);
        this.name = entry.has("name") ? Json.text(entry, "name") : usualName();
        if (!NAME.matcher(name).matches()) {
            throw Json.bad("a rule's name", name, "1 to 128 letters, digits and characters of _.-");
        }
        if (number("idle_timeout", 0, 0xffff) != 0 || number("hard_timeout", 0, 0xffff) != 0) {
            throw WeirException.invalid(
                    "a rule stays until it is deleted, so its time-outs must be 0");
        }
    }

    private int number(String key, int fallback, int most) {
        return entry.has(key) ? (int) Values.number(key, entry.get(key), 0, most) : fallback;
    }

    private String usualName() {
        return "rule-" + Precondition.versionOf(key());
    }

    void checkTable() {
        if (table > LAST_TABLE || (table >= Tables.FIRST && table <= Tables.LABEL)) {
            throw Json.bad(
                    "table_id",
                    table,
                    "at most "
                            + LAST_TABLE
                            + ", and none of Weir's "
                            + Tables.FIRST
                            + " to "
                            + Tables.LABEL);
        }
    }

    /** Is the same for entries that would replace each other in a switch. */
    public String key() {
        return String.format(
                "%016x/%d/%d/%s",
                dpid, table, priority, BaseEncoding.base16().encode(match.encode()));
    }

    /** Whether a command that has this entry applies to another, by OpenFlow's rules. */
    boolean selects(Rule other, boolean strict) {
        return dpid == other.dpid
                && (table == other.table || table == ALL_TABLES)
                && ((cookie ^ other.cookie) & cookieMask) == 0
                && match.covers(other.match)
                && (!strict || (priority == other.priority && other.match.covers(match)));
    }

    Rule withActionsOf(Rule other) {
        ObjectNode changed = entry.deepCopy();
        changed.set(
                "actions",
                other.entry.has("actions") ? other.entry.get("actions") : changed.arrayNode());
        return new Rule(changed);
    }

    /** Returns the host that it redirects to, if Weir has to find that host's MAC. */
    public Optional<NextHop> redirection() {
        return actions.redirection();
    }

    public Flow flow(Map<NextHop, Network.Host> hosts) {
        Match unseen = match.with(Oxm.METADATA, 0, 1L << Tables.RULE_SEEN_BIT);
        return new Flow(
                table, priority, unseen, actions.build(redirection().map(hosts::get).orElse(null)));
    }
}
