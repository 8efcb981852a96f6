package org.weir.api;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
/** A pipeline, rewritten to read a file's events and to send its last statement's rows back. */
public final class Trial {
    /** The key of a JSON event that names its schema. */
    public static final String SCHEMA_KEY = "_schema";

    public final String epl;

    /** The schemas that take events, in order, each with the types of its fields. */
    public final Map<String, Map<String, String>> schemas;

    /** Where formats are kept, the port that stands in for each source's address and port. */
    public final Map<String, Integer> ports;

    public Trial(String epl, Map<String, Map<String, String>> schemas, Map<String, Integer> ports) {
        this.epl = epl;
        this.schemas = ImmutableMap.copyOf(schemas);
        this.ports = ImmutableMap.copyOf(ports);
    }
}
