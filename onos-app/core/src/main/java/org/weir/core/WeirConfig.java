package org.weir.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.config.Config;
import org.weir.api.Demand;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.planner.Settings;

/** The app's network configuration, under the key "weir". */
public final class WeirConfig extends Config<ApplicationId> {
    private static final String PRIORITY = "priority";
    private static final String ADDRESS = "address";
    private static final String ADDRESS6 = "address6";
    private static final String MTU = "mtu";
    private static final String SWITCHES = "switches";
    private static final String EVENTS = "eventsPerSecond";
    private static final String BYTES = "stateBytes";
    private static final long HIGHEST_PRIORITY = 0xfffd;
    private static final long LEAST_MTU = 576;
    private static final long MOST_MTU = 9216;

    @Override
    public boolean isValid() {
        return hasOnlyFields(PRIORITY, ADDRESS, ADDRESS6, MTU, SWITCHES)
                && isIntegralNumber(PRIORITY, FieldPresence.OPTIONAL, 1, HIGHEST_PRIORITY)
                && isIntegralNumber(MTU, FieldPresence.OPTIONAL, LEAST_MTU, MOST_MTU)
                && (!node.has(SWITCHES) || node.path(SWITCHES).isObject())
                && Iterables.all(node.path(SWITCHES), this::isCapacity)
                && !(settings().address instanceof Inet6Address)
                && settings().address6 instanceof Inet6Address;
    }

    private boolean isCapacity(JsonNode capacity) {
        return capacity.isObject()
                && hasOnlyFields((ObjectNode) capacity, EVENTS, BYTES)
                && Iterables.all(capacity, limit -> limit.isIntegralNumber() && limit.asLong() > 0);
    }

    Settings settings() {
        Settings usual = Settings.DEFAULT;
        Map<Long, Demand> capacities = new HashMap<>();
        node.path(SWITCHES)
                .fields()
                .forEachRemaining(
                        each ->
                                capacities.put(
                                        dpid(each.getKey()),
                                        new Demand(
                                                each.getValue().path(EVENTS).asLong(),
                                                each.getValue().path(BYTES).asLong())));
        return new Settings(
                get(PRIORITY, usual.priority),
                address(ADDRESS, usual.address),
                address(ADDRESS6, usual.address6),
                get(MTU, usual.mtu),
                capacities);
    }

    /** ONOS turns this kind of exception into a refusal. */
    private static long dpid(String name) {
        try {
            return SwitchNames.parse(name);
        } catch (WeirException e) {
            throw new IllegalArgumentException(e.reason, e);
        }
    }

    private InetAddress address(String key, InetAddress fallback) {
        return InetAddresses.forString(get(key, InetAddresses.toAddrString(fallback)));
    }
}
