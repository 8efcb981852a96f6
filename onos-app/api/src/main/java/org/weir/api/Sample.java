package org.weir.api;

import com.fasterxml.jackson.databind.JsonNode;

/** One row of a stream, as a switch saw it. */
public final class Sample {
    /** Later samples have higher numbers. */
    public final long number;

    public final String time;
    public final String device;

    /** An unchanged event as it was sent, and otherwise its fields. */
    public final String text;

    /** Those that some statement reads. */
    public final JsonNode fields;

    public Sample(long number, String time, String device, String text, JsonNode fields) {
        this.number = number;
        this.time = time;
        this.device = device;
        this.text = text;
        this.fields = fields;
    }
}
