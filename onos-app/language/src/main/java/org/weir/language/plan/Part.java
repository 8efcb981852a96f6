package org.weir.language.plan;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The part of a record that a field is read from, or that a column is written to. */
public enum Part {
    /** A JSON key; an InfluxDB field or tag; or, without a key, a position. */
    KEY,
    TAG,
    FIELD,
    /** Of the metric or measurement. */
    NAME,
    TIME,
    VALUE,
    TYPE,
    RATE,
    DELTA;

    /** Returns the part that a field or column stands for by its name alone. */
    public static Optional<Part> named(String name, Format format) {
        Map<String, Part> parts =
                format.isStatsd()
                        ? Map.of(
                                "name",
                                NAME,
                                "value",
                                VALUE,
                                "type",
                                TYPE,
                                "rate",
                                RATE,
                                "delta",
                                DELTA,
                                "timestamp",
                                TIME)
                        : format == Format.INFLUX
                                ? Map.of("measurement", NAME, "timestamp", TIME)
                                : Map.of();
        return Optional.ofNullable(parts.get(name));
    }

    public boolean accepts(Type type) {
        switch (this) {
            case NAME:
            case TYPE:
                return type == Type.STRING;
            case TIME:
                return type == Type.LONG;
            case VALUE:
                return type != Type.BOOLEAN;
            case RATE:
                return type.isReal();
            case DELTA:
                return type == Type.BOOLEAN;
            default:
                return true;
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
