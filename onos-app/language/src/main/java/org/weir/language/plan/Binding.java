package org.weir.language.plan;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import javax.annotation.Nullable;

/** Where in a record one field is. */
public final class Binding {
    public final Type type;
    public final Part part;
    public final String key;

    /** Its position and encoding, by the names that the clauses of a decode operator have. */
    public final Map<String, Object> layout;

    /** A record is of the schema only if the field has this value, or matches this pattern. */
    public final @Nullable Expr required;

    public final boolean isPattern;

    private Binding(
            Type type,
            Part part,
            String key,
            Map<String, Object> layout,
            @Nullable Expr required,
            boolean isPattern) {
        this.type = type;
        this.part = part;
        this.key = key;
        this.layout = ImmutableMap.copyOf(layout);
        this.required = required;
        this.isPattern = isPattern;
    }

    public static Binding named(Type type, Part part, String key) {
        return new Binding(type, part, key, Map.of(), null, false);
    }

    public static Binding positioned(Type type, Map<String, Object> layout) {
        return new Binding(type, Part.KEY, "", layout, null, false);
    }

    public Binding equalTo(Expr constant) {
        return new Binding(type, part, key, layout, constant, false);
    }

    public Binding like(String pattern) {
        return new Binding(type, part, key, layout, Expr.constant(Type.STRING, pattern), true);
    }
}
