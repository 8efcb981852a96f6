package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.util.Map;

public final class RuleStatus {
    /** The flow entry, in Ryu's JSON. */
    public final JsonNode entry;

    /** The counters of each test among its actions, by the test as ovs-ofctl prints it. */
    public final Map<String, Map<String, Long>> tests;

    public RuleStatus(JsonNode entry, Map<String, Map<String, Long>> tests) {
        this.entry = entry;
        this.tests = ImmutableMap.copyOf(tests);
    }
}
