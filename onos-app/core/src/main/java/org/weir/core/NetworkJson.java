package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.language.plan.NextHop;
import org.weir.planner.Network;

/** The stored form of what Weir remembers of the network. */
final class NetworkJson {
    private NetworkJson() {}

    static Map<String, Object> write(Network network) {
        Set<Object> links = new HashSet<>();
        for (Network.Link link : Iterables.filter(network.links, each -> each.tunnel.isEmpty())) {
            links.add(
                    Map.of(
                            "from",
                            link.from,
                            "from_port",
                            link.fromPort,
                            "to",
                            link.to,
                            "to_port",
                            link.toPort));
        }
        Set<Object> hosts = new HashSet<>();
        network.hosts.forEach(
                (hop, host) ->
                        hosts.add(
                                Map.of(
                                        "address",
                                        InetAddresses.toAddrString(hop.address),
                                        "sought_vlan",
                                        hop.vlan,
                                        "slice",
                                        hop.slice,
                                        "dpid",
                                        host.dpid,
                                        "port",
                                        host.port,
                                        "mac",
                                        host.mac,
                                        "vlan",
                                        host.vlan)));
        return Map.of(
                "switches",
                network.switches,
                "links",
                links,
                "hosts",
                hosts,
                "carriers",
                network.carriers);
    }

    static Network read(JsonNode json) {
        List<Network.Link> links = new ArrayList<>();
        for (JsonNode link : json.path("links")) {
            links.add(
                    new Network.Link(
                                    link.path("from").asLong(),
                                    link.path("from_port").asInt(),
                                    link.path("to").asLong(),
                                    link.path("to_port").asInt())
                            .with(Network.Link.State.UNCONFIRMED));
        }
        Map<NextHop, Network.Host> hosts = new HashMap<>();
        for (JsonNode host : json.path("hosts")) {
            hosts.put(
                    new NextHop(
                            InetAddresses.forString(host.path("address").asText()),
                            host.path("sought_vlan").asInt(),
                            host.path("slice").asText()),
                    new Network.Host(
                            host.path("dpid").asLong(),
                            host.path("port").asInt(),
                            host.path("mac").asLong(),
                            host.path("vlan").asInt()));
        }
        return new Network(
                dpids(json.path("switches")),
                dpids(json.path("carriers")),
                links,
                hosts,
                Map.of(),
                Set.of());
    }

    static Set<Long> dpids(JsonNode array) {
        Set<Long> dpids = new HashSet<>();
        array.forEach(dpid -> dpids.add(dpid.asLong()));
        return dpids;
    }
}
