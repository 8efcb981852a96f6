package org.weir.planner.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import org.weir.api.Json;
import org.weir.api.Slice;
import org.weir.api.WeirException;
import org.weir.language.plan.NextHop;
import org.weir.planner.Network;
import org.weir.planner.Tables;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.EventAction;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** Reads the actions of a flow entry. */
final class RuleActions {
    private static final int MOST = 64;
    private static final Map<String, EventAction> TESTS =
            Map.of(
                    "set_min", EventAction.SET_MIN,
                    "set_max", EventAction.SET_MAX,
                    "set_cmp", EventAction.ATTR_CMP,
                    "set_mov_max", EventAction.MOV_MAX,
                    "set_win", EventAction.SET_WIN,
                    "set_win_max", EventAction.WIN_MAX);
    private static final Pattern SETTABLE =
            Pattern.compile("(dl|eth|nw|ipv4|ipv6|tp|tcp|udp)_(src|dst)");

    /** As OpenFlow 1.0 numbers them. Later versions add 0xffff0000. */
    private static final Map<String, Integer> PORTS =
            Map.of(
                    "in_port",
                    0xfff8,
                    "normal",
                    0xfffa,
                    "flood",
                    0xfffb,
                    "all",
                    0xfffc,
                    "controller",
                    0xfffd,
                    "local",
                    0xfffe);

    private static final int NORMAL = 0xfffffffa;
    private static final int FIRST_RESERVED = 0xff00;

    private final List<Consumer<Actions>> steps = new ArrayList<>();
    private final Match match;
    private @Nullable NextHop redirection;
    private boolean setsMac;
    private boolean hasOutput;
    private boolean normal;
    private @Nullable Long window;

    RuleActions(JsonNode json, Match match) {
        this.match = match;
        if (!json.isMissingNode() && (!json.isArray() || json.size() > MOST)) {
            throw Json.bad("actions", json, "a list of at most " + MOST);
        }
        json.forEach(this::read);
        if (window != null) {
            throw unpairedWindow();
        }
        normal |= !steps.isEmpty() && !hasOutput;
    }

    private static WeirException unpairedWindow() {
        return WeirException.invalid("SET_WIN must come right before SET_WIN_MAX or SET_MOV_MAX");
    }

    /** Returns the host whose MAC has to be filled in. */
    Optional<NextHop> redirection() {
        return Optional.ofNullable(setsMac ? null : redirection);
    }

    /** Ordinary forwarding is whatever table 0 does to a packet that no rule takes. */
    Actions build(@Nullable Network.Host redirected) {
        Actions actions = new Actions();
        for (Consumer<Actions> step : steps) {
            step.accept(actions);
            if (step instanceof Redirect && redirected != null) {
                actions.set(Oxm.ETH_DST, redirected.mac);
            }
        }
        return normal ? actions.setBit(Oxm.METADATA, Tables.RULE_SEEN_BIT).resubmit(0) : actions;
    }

    private interface Redirect extends Consumer<Actions> {}

    private void read(JsonNode action) {
        String type = action.path("type").asText().toLowerCase(Locale.ROOT);
        if (window != null && !Set.of("set_win_max", "set_mov_max").contains(type)) {
            throw unpairedWindow();
        } else if (TESTS.containsKey(type)) {
            addTest(type.toUpperCase(Locale.ROOT), TESTS.get(type), argument(action, "val"));
        } else if (type.equals("normal")) {
            normal = true;
        } else if (type.equals("output")) {
            addOutput(argument(action, "port"));
        } else if (type.equals("set_field")) {
            addRewrite(action.path("field").asText(), action.path("value"));
        } else if (type.startsWith("set_") && SETTABLE.matcher(type.substring(4)).matches()) {
            addRewrite(type.substring(4), argument(action, type.substring(4)));
        } else {
            throw Json.bad(
                    "an action's type",
                    action.path("type"),
                    "SET_MIN, SET_MAX, SET_CMP, SET_MOV_MAX, SET_WIN, SET_WIN_MAX, SET_NW_DST, SET_DL_DST,"
                            + " SET_TP_DST, their _SRC forms, SET_FIELD, NORMAL or OUTPUT");
        }
    }

    private static JsonNode argument(JsonNode action, String ownName) {
        Json.checkKeys("an action", action, List.of("type", "val", "value", ownName));
        if (action.size() > 2) {
            throw Json.bad("an action", action, "a type and one argument");
        }
        return action.path(action.has(ownName) ? ownName : action.has("val") ? "val" : "value");
    }

    private void addTest(String name, EventAction action, JsonNode node) {
        String key = "the val of " + name;
        long value =
                action == EventAction.ATTR_CMP
                        ? Values.number(key, node, 0, 2)
                        : Values.number(
                                key,
                                node,
                                action == EventAction.SET_WIN ? 0 : Long.MIN_VALUE,
                                Long.MAX_VALUE);
        Long size = window;
        window = action == EventAction.SET_WIN ? value : null;
        if (size != null) {
            steps.add(
                    actions ->
                            actions.event(EventAction.SET_WIN, size)
                                    .event(EventAction.WIN_MAX, value));
        } else if (action == EventAction.WIN_MAX) {
            throw unpairedWindow();
        } else if (window == null) {
            steps.add(actions -> actions.event(action, value));
        }
    }

    private void addOutput(JsonNode node) {
        Integer named = PORTS.get(node.asText().toLowerCase(Locale.ROOT).replace("ofpp_", ""));
        long number =
                named != null ? named : Values.number("the port of OUTPUT", node, 1, 0xffffffffL);
        if (number >= FIRST_RESERVED
                && !PORTS.containsValue((int) (number > 0xffff ? number - 0xffff0000L : number))) {
            throw Json.bad("the port of OUTPUT", node, "a port of the switch");
        }
        int port = (int) (number >= FIRST_RESERVED ? number | 0xffff0000L : number);
        hasOutput = true;
        normal |= port == NORMAL;
        if (port != NORMAL) {
            steps.add(actions -> actions.output(port));
        }
    }

    private void addRewrite(String name, JsonNode node) {
        if (!SETTABLE.matcher(name).matches()) {
            throw Json.bad("the field to set", name, "a MAC address, an IP address or a port");
        }
        Oxm field = RuleMatch.field(name, match);
        byte[] value = Values.of(field, name, node);
        if (!RuleMatch.withPrerequisites(match, field, "setting " + name).covers(match)) {
            throw WeirException.invalid(
                    "to set " + name + ", the match must give dl_type and, for a port, nw_proto");
        }
        setsMac |= field == Oxm.ETH_DST;
        if (field != Oxm.IPV4_DST && field != Oxm.IPV6_DST) {
            steps.add(actions -> actions.set(field, value));
        } else if (redirection == null) {
            redirection =
                    new NextHop(InetAddresses.forString(node.asText().strip()), 0, Slice.DEFAULT);
            steps.add((Redirect) actions -> actions.set(field, value));
        } else {
            throw WeirException.invalid("a rule can set the destination address only once");
        }
    }
}
