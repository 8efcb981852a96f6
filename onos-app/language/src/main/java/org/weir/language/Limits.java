package org.weir.language;

/** Each is within what a switch accepts. docs/limits.md lists them for users. */
final class Limits {
    static final int STATEMENTS = 20_000;

    /** Leaves two of the engine's 64 for fields that only tell records apart. */
    static final int FIELDS = 62;

    static final int NESTING = 32;
    static final int EXPRESSION_DEPTH = 128;
    static final int STEPS = 300;
    static final int CHAIN = 12;
    static final int STRING_BYTES = 1024;
    static final int PATTERN_BYTES = 256;
    static final int RECEIVERS = 64;
    static final int VISITS = 32;
    static final int RULES = 1000;
    static final int PAYLOAD = 9216;
    static final int STATE_COLUMNS = 64;
    static final int KEYS = 30_000_000;
    static final int LOOKBACK = 1000;
    static final int PATTERN_TERMS = 64;
    static final int PATTERN_EVENTS = 16;
    static final long PERIOD_DAYS = 3650;

    private Limits() {}
}
