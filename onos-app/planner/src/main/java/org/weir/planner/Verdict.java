package org.weir.planner;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.weir.api.Endpoint;
import org.weir.planner.flow.Match;
import org.weir.planner.flow.Oxm;

/** What the switches do to one flow, for a while. Immutable. */
public final class Verdict {
    private static final int MOST_PROTOCOL = 255;

    public final Actor actor;
    public final Instant until;

    /** Such as "src=10.0.0.1 protocol=17". */
    public final String flow;

    final Match match;

    private Verdict(Actor actor, Instant until, String flow, Match match) {
        this.actor = actor;
        this.until = until;
        this.flow = flow;
        this.match = match;
    }

    /** Returns nothing if the row names no flow. Only TCP and UDP have ports. */
    public static Optional<Verdict> on(JsonNode row, Actor actor, Instant now) {
        Map<String, String> named = new LinkedHashMap<>();
        Match match = Match.ANY;
        for (String name : List.of("src", "dst")) {
            if (row.has(name)) {
                if (!InetAddresses.isInetAddress(row.get(name).asText())) {
                    return Optional.empty();
                }
                InetAddress address = InetAddresses.forString(row.get(name).asText());
                boolean isIpv6 = row.get(name).asText().contains(":");
                // Java takes ::ffff:10.0.0.1 for an IPv4 address, which is another host's.
                if (isIpv6 != address instanceof Inet6Address
                        || match.has(isIpv6 ? Oxm.IPV4_SRC : Oxm.IPV6_SRC)) {
                    return Optional.empty();
                }
                match = name.equals("src") ? match.fromHost(address) : match.toHost(address);
                named.put(name, InetAddresses.toAddrString(address));
            }
        }
        Map<String, Oxm> fields = new LinkedHashMap<>(Map.of("protocol", Oxm.IP_PROTO));
        int protocol = row.path("protocol").asInt();
        if (protocol == Match.TCP || protocol == Match.UDP) {
            fields.put("srcPort", protocol == Match.TCP ? Oxm.TCP_SRC : Oxm.UDP_SRC);
            fields.put("dstPort", protocol == Match.TCP ? Oxm.TCP_DST : Oxm.UDP_DST);
        }
        for (Map.Entry<String, Oxm> field : Maps.filterKeys(fields, row::has).entrySet()) {
            long value = row.get(field.getKey()).asLong(-1);
            if (value < 0
                    || value
                            > (field.getValue() == Oxm.IP_PROTO
                                    ? MOST_PROTOCOL
                                    : Endpoint.MAX_PORT)) {
                return Optional.empty();
            }
            match = match.with(field.getValue(), value);
            named.put(field.getKey(), Long.toString(value));
        }
        return named.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Verdict(
                                actor,
                                now.plus(actor.act.duration),
                                Joiner.on(' ').withKeyValueSeparator('=').join(named),
                                match));
    }

    /** Stays the same when it is extended. For a limit, it is also that operator's. */
    public long id() {
        return Operator.idOf("verdict", Operator.format(actor.label), flow);
    }
}
