package org.weir.api;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;

/** A pipeline, rewritten to read a file's events and to send its last statement's rows back. */
public final class Trial {
    /** The key of a JSON event that names its schema. */
    public static final String SCHEMA_KEY = "_schema";

    public static final class Setup {
        /** A free address, and the first of its ports, to which the events will be sent. */
        public final String source;

        /** The address and port that gets the last statement's rows, as JSON. */
        public final String sink;

        public final int mtu;

        /** Whether events come in their sources' formats, rather than as JSON. */
        public final boolean keepFormats;

        public Setup(String source, String sink, int mtu, boolean keepFormats) {
            this.source = source;
            this.sink = sink;
            this.mtu = mtu;
            this.keepFormats = keepFormats;
        }
    }

    public final String epl;

    /** The schemas that take events, in order, each with the types of its fields. */
    public final Map<String, Map<String, String>> schemas;

    /** For each schema, the fields that a statement names, which a file must therefore have. */
    public final Map<String, List<String>> needed;

    /** Where formats are kept, the port that stands in for each source's address and port. */
    public final Map<String, Integer> ports;

    public Trial(
            String epl,
            Map<String, Map<String, String>> schemas,
            Map<String, List<String>> needed,
            Map<String, Integer> ports) {
        this.epl = epl;
        this.schemas = ImmutableMap.copyOf(schemas);
        this.needed = ImmutableMap.copyOf(needed);
        this.ports = ImmutableMap.copyOf(ports);
    }
}
