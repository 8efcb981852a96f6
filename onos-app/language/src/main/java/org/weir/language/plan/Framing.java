package org.weir.language.plan;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;

/** How records lie in a datagram. Schemas that share an address agree on it. */
public final class Framing {
    public final Format format;

    /** By the names that the clauses of a source operator have. */
    public final Map<String, Object> settings;

    public Framing(Format format, Map<String, Object> settings) {
        this.format = format;
        this.settings = ImmutableMap.copyOf(settings);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Framing
                && format == ((Framing) other).format
                && settings.equals(((Framing) other).settings);
    }

    @Override
    public int hashCode() {
        return Objects.hash(format, settings);
    }
}
