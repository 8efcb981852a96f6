package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.util.Map;

public final class RuleStatus {
    public final String name;

    /** The flow entry, in Ryu's JSON. */
    public final JsonNode entry;

    /** The counters of each test among its actions, by the test as ovs-ofctl prints it. */
    public final Map<String, Map<String, Long>> tests;

    public RuleStatus(String name, JsonNode entry, Map<String, Map<String, Long>> tests) {
        this.name = name;
        this.entry = entry;
        this.tests = ImmutableMap.copyOf(tests);
    }
}
