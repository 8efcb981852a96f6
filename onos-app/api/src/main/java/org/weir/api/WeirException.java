package org.weir.api;

/** A refusal or a failure, with a reason that is meant for users. */
public final class WeirException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        INVALID,
        NOT_FOUND,
        CONFLICT,
        /** A {@link Precondition} does not hold. */
        STALE,
        TOO_LARGE,
        UNAVAILABLE
    }

    public final Kind kind;
    public final String reason;

    /** Counts from 1. It is 0 if the cause is at no one place in a text. */
    public final int line;

    public final int column;

    public WeirException(Kind kind, String reason) {
        this(kind, reason, 0, 0);
    }

    public WeirException(Kind kind, String reason, int line, int column) {
        super(line == 0 ? reason : "line " + line + ", column " + column + ": " + reason);
        this.kind = kind;
        this.reason = reason;
        this.line = line;
        this.column = column;
    }

    public static WeirException invalid(String reason) {
        return new WeirException(Kind.INVALID, reason);
    }

    public static WeirException conflict(String reason) {
        return new WeirException(Kind.CONFLICT, reason);
    }

    public static WeirException unavailable(String reason) {
        return new WeirException(Kind.UNAVAILABLE, reason);
    }

    /** Returns the same refusal, for a change that concerns several pipelines. */
    public WeirException within(String pipeline) {
        return new WeirException(
                kind, reason + " (in the pipeline '" + pipeline + "')", line, column);
    }
}
