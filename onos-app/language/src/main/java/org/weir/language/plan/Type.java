package org.weir.language.plan;

import java.util.Locale;

/** Each number type can be widened to the ones after it. */
public enum Type {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    /** Of the literal null, until its place gives it a type. */
    NULL;

    public boolean isInteger() {
        return this == INT || this == LONG;
    }

    public boolean isReal() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isNumber() {
        return isInteger() || isReal();
    }

    public boolean widensTo(Type other) {
        return this == other
                || this == NULL
                || (isNumber() && other.isNumber() && compareTo(other) < 0);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
