package org.weir.language.plan;

import java.util.Locale;

public enum Format {
    CSV,
    JSON,
    STATSD,
    DOGSTATSD,
    INFLUX,
    BINARY,
    CLASSIC,
    PACKETS;

    public boolean isStatsd() {
        return this == STATSD || this == DOGSTATSD;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
