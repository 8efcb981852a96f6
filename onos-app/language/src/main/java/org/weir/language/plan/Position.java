package org.weir.language.plan;

import org.weir.api.WeirException;

/** A place in a pipeline's text, counted from 1. */
public final class Position {
    private final int line;
    private final int column;

    public Position(int line, int column) {
        this.line = line;
        this.column = column;
    }

    public WeirException error(WeirException.Kind kind, String reason) {
        return new WeirException(kind, reason, line, column);
    }
}
