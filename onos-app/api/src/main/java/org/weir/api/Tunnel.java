package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import java.util.List;

/** A link between two switches that share only an IP network. Immutable. */
public final class Tunnel {
    public static final int MOST_COST = 1000;

    private static final int LEAST_MTU = 640;
    private static final int USUAL_MTU = 1500;
    private static final int MOST_MTU = 9216;

    /** Each is a GRE or VXLAN port with remote_ip=flow. */
    public final SwitchPort from;

    public final SwitchPort to;

    /** The IPv4 addresses that these two switches have in the network between them. */
    public final String fromAddress;

    public final String toAddress;

    /** Of that network. */
    public final int mtu;

    public final int cost;

    Tunnel(JsonNode json) {
        Json.checkKeys(
                "a tunnel", json, List.of("from", "to", "fromAddress", "toAddress", "mtu", "cost"));
        from = SwitchPort.parse(Json.text(json, "from"));
        to = SwitchPort.parse(Json.text(json, "to"));
        fromAddress = address(json, "fromAddress");
        toAddress = address(json, "toAddress");
        mtu = (int) Json.whole(json, "mtu", LEAST_MTU, MOST_MTU, USUAL_MTU);
        cost = (int) Json.whole(json, "cost", 1, MOST_COST, 1);
        if (from.dpid == to.dpid || fromAddress.equals(toAddress)) {
            throw WeirException.invalid(
                    "a tunnel joins two different switches, at different addresses");
        }
    }

    private static String address(JsonNode json, String key) {
        String text = Json.text(json, key).strip();
        if (!InetAddresses.isInetAddress(text) || text.contains(":")) {
            throw Json.bad(key, json.path(key), "an IPv4 address");
        }
        return text;
    }
}
