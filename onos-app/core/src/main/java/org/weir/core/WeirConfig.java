package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.config.Config;
import org.weir.api.Demand;
import org.weir.api.Json;
import org.weir.api.SwitchNames;
import org.weir.planner.Settings;

/** The app's network configuration, under the key "weir". */
public final class WeirConfig extends Config<ApplicationId> {
    private static final String PRIORITY = "priority";
    private static final String ADDRESS = "address";
    private static final String ADDRESS6 = "address6";
    private static final String MTU = "mtu";
    private static final String SWITCHES = "switches";
    private static final long HIGHEST_PRIORITY = 0xfffd;
    private static final long LEAST_MTU = 576;
    private static final long MOST_MTU = 9216;

    @Override
    public boolean isValid() {
        return hasOnlyFields(PRIORITY, ADDRESS, ADDRESS6, MTU, SWITCHES)
                && isIntegralNumber(PRIORITY, FieldPresence.OPTIONAL, 1, HIGHEST_PRIORITY)
                && isIntegralNumber(MTU, FieldPresence.OPTIONAL, LEAST_MTU, MOST_MTU)
                && (!node.has(SWITCHES) || node.path(SWITCHES).isObject())
                && !(settings().address instanceof Inet6Address)
                && settings().address6 instanceof Inet6Address;
    }

    Settings settings() {
        return settingsIn(node);
    }

    /** ONOS turns an exception into a refusal. */
    static Settings settingsIn(JsonNode json) {
        Settings usual = Settings.DEFAULT;
        Map<Long, Demand> capacities = new HashMap<>();
        json.path(SWITCHES)
                .fields()
                .forEachRemaining(
                        each ->
                                capacities.put(
                                        SwitchNames.parse(each.getKey()),
                                        Demand.read(each.getValue())));
        capacities.values().removeIf(Demand.NONE::equals);
        return new Settings(
                json.path(PRIORITY).asInt(usual.priority),
                address(json.path(ADDRESS), usual.address),
                address(json.path(ADDRESS6), usual.address6),
                json.path(MTU).asInt(usual.mtu),
                capacities);
    }

    private static InetAddress address(JsonNode json, InetAddress fallback) {
        return json.isMissingNode() ? fallback : InetAddresses.forString(json.asText());
    }

    static ObjectNode withCapacities(JsonNode json, Map<String, Demand> capacities) {
        return json.<ObjectNode>deepCopy().set(SWITCHES, Json.tree(capacities));
    }
}
