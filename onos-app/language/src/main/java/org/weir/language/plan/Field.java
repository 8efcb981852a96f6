package org.weir.language.plan;

import java.util.Objects;
import javax.annotation.Nullable;

public final class Field {
    public final String name;
    public final Type type;

    public Field(String name, Type type) {
        this.name = name;
        this.type = type;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Field
                && name.equals(((Field) other).name)
                && type == ((Field) other).type;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type);
    }
}
