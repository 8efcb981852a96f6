package org.weir.planner.rule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.weir.api.Json;
import org.weir.api.WeirException;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** Reads the match of a flow entry, and adds the fields that it implies. */
final class RuleMatch {
    /** The names of OpenFlow 1.0 and 1.3. */
    static final Map<String, Oxm> FIELDS = fields();

    private static final Set<Oxm> ADDRESSES =
            Set.of(Oxm.IPV4_SRC, Oxm.IPV4_DST, Oxm.IPV6_SRC, Oxm.IPV6_DST);
    private static final Set<Oxm> OTHER_MASKABLE =
            Set.of(Oxm.ETH_SRC, Oxm.ETH_DST, Oxm.E_ATTR1, Oxm.E_ATTR2);
    private static final int VLAN_PRESENT = 0x1000;

    private RuleMatch() {}

    private static Map<String, Oxm> fields() {
        Map<String, Oxm> fields = new HashMap<>();
        fields.putAll(
                Map.of(
                        "dl_src",
                        Oxm.ETH_SRC,
                        "dl_dst",
                        Oxm.ETH_DST,
                        "dl_type",
                        Oxm.ETH_TYPE,
                        "dl_vlan",
                        Oxm.VLAN_VID));
        fields.putAll(
                Map.of("nw_proto", Oxm.IP_PROTO, "nw_src", Oxm.IPV4_SRC, "nw_dst", Oxm.IPV4_DST));
        fields.putAll(Map.of("tp_src", Oxm.UDP_SRC, "tp_dst", Oxm.UDP_DST));
        for (Oxm field : Oxm.values()) {
            String name = field.name().toLowerCase(Locale.ROOT);
            if (name.matches("in_port|ip_proto|(eth|vlan|ipv4|ipv6|tcp|udp|e)_.*")) {
                fields.put(name, field);
            }
        }
        return Map.copyOf(fields);
    }

    /** In OpenFlow 1.0's names, the protocol says whose port it is. */
    static Oxm field(String key, Match match) {
        if (key.startsWith("tp_") && match.requires(Oxm.IP_PROTO, Match.TCP)) {
            return key.equals("tp_src") ? Oxm.TCP_SRC : Oxm.TCP_DST;
        }
        return requireNonNull(FIELDS.get(key));
    }

    static Match read(JsonNode json) {
        if (json.isMissingNode()) {
            return Match.ANY;
        }
        Json.checkKeys("the match", json, FIELDS.keySet());
        List<String> keys = Lists.newArrayList(json.fieldNames());
        keys.sort(Comparator.comparing(key -> requireNonNull(FIELDS.get(key))));

        Match match = Match.ANY;
        Set<Oxm> given = new HashSet<>();
        for (String key : keys) {
            Oxm field = field(key, match);
            if (!given.add(field)) {
                throw WeirException.invalid("the match has " + key + " under two names");
            }
            match = add(withPrerequisites(match, field, key), field, key, json.get(key));
        }
        return match;
    }

    static Match withPrerequisites(Match match, Oxm field, String key) {
        String name = field.name();
        if (name.startsWith("IPV")) {
            return imply(
                    match, Oxm.ETH_TYPE, name.startsWith("IPV4") ? Match.IPV4 : Match.IPV6, key);
        } else if (name.matches("(TCP|UDP|E)_.*")) {
            return imply(match, Oxm.IP_PROTO, name.startsWith("TCP") ? Match.TCP : Match.UDP, key);
        }
        return match;
    }

    private static Match imply(Match match, Oxm field, int value, String key) {
        if (match.has(field) && !match.requires(field, value)) {
            throw WeirException.invalid(
                    key + " needs " + field.name().toLowerCase(Locale.ROOT) + " " + value);
        }
        return match.with(field, value);
    }

    /** A protocol alone means IPv4. */
    static Match complete(Match match) {
        return !match.has(Oxm.IP_PROTO) || match.requires(Oxm.ETH_TYPE, Match.IPV6)
                ? match
                : imply(
                        match,
                        Oxm.ETH_TYPE,
                        Match.IPV4,
                        "a match on the protocol, a port or an event");
    }

    private static Match add(Match match, Oxm field, String key, JsonNode node) {
        if (field == Oxm.E_TYPE) {
            return addType(match, node);
        } else if (field == Oxm.VLAN_VID) {
            return match.with(
                    field, VLAN_PRESENT | Values.number(key, node, 0, 2 * VLAN_PRESENT - 1));
        }
        List<String> parts = Splitter.on('/').limit(2).splitToList(node.asText());
        if (parts.size() == 1 || !(ADDRESSES.contains(field) || OTHER_MASKABLE.contains(field))) {
            return match.with(field, Values.of(field, key, node));
        }
        JsonNode mask = TextNode.valueOf(parts.get(1));
        return match.with(
                field,
                Values.of(field, key, TextNode.valueOf(parts.get(0))),
                ADDRESSES.contains(field) && parts.get(1).matches("[0-9]+")
                        ? prefix(
                                field,
                                (int)
                                        Values.number(
                                                "the prefix of " + key,
                                                mask,
                                                0,
                                                (long) Byte.SIZE * field.width))
                        : Values.of(field, "the mask of " + key, mask));
    }

    /** "TE*" matches every type that starts with TE. */
    private static Match addType(Match match, JsonNode node) {
        Oxm field = Oxm.E_TYPE;
        boolean isPrefix = node.asText().endsWith("*");
        String type = node.asText().substring(0, node.asText().length() - (isPrefix ? 1 : 0));
        if (node.isNull() || !type.matches("[ -~&&[^,]]{1,16}")) {
            throw Json.bad("e_type", node, "1 to 16 ASCII characters, and no comma");
        }
        byte[] value = Arrays.copyOf(type.getBytes(UTF_8), field.width);
        return match.with(
                field, value, prefix(field, Byte.SIZE * (isPrefix ? type.length() : field.width)));
    }

    private static byte[] prefix(Oxm field, int bits) {
        byte[] mask = new byte[field.width];
        for (int i = 0; i < bits; i++) {
            mask[i / Byte.SIZE] |= (byte) (0x80 >> i % Byte.SIZE);
        }
        return mask;
    }
}
