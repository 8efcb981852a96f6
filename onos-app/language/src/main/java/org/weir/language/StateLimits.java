package org.weir.language;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code @State}. */
final class StateLimits {
    private static final Pattern SIZE =
            Pattern.compile("(?i)\\s*([0-9]{1,12})\\s*(?:([KMG])i?B?|B)?\\s*");
    private static final long LEAST_BYTES = 64L << 10;
    private static final long LEAST_CHECKPOINT_MILLIS = 1000;
    private static final long MOST_BYTES = 64L << 30;

    private StateLimits() {}

    static Map<String, Object> read(Annotation state, boolean hasKeys) {
        Map<String, Object> limits = new LinkedHashMap<>();
        state.integer("keys", 1, Limits.KEYS).ifPresent(keys -> limits.put("keys", keys));
        state.constant("bytes")
                .ifPresent(
                        size ->
                                limits.put(
                                        "kilobytes",
                                        bytes(state, String.valueOf(size.value)) >> 10));
        Optional<Long> idle = state.period("idle");
        if (idle.isPresent() && !hasKeys) {
            throw state.error(
                    "idle", "a pattern has no idle keys: bound its steps with timer:within");
        }
        idle.ifPresent(period -> limits.put("idle", period));
        state.finish();
        return limits;
    }

    /** Call before {@link #read}. */
    static Optional<Long> checkpoint(Annotation state) {
        Optional<Long> period = state.period("checkpoint");
        if (period.filter(each -> each < LEAST_CHECKPOINT_MILLIS).isPresent()) {
            throw state.error("checkpoint", "checkpoints are at least 1 sec apart");
        }
        return period;
    }

    private static long bytes(Annotation state, String text) {
        Matcher size = SIZE.matcher(text);
        String unit =
                size.matches() && size.group(2) != null
                        ? size.group(2).toUpperCase(Locale.ROOT)
                        : "B";
        double bytes =
                size.matches()
                        ? Math.scalb(Double.parseDouble(size.group(1)), 10 * "BKMG".indexOf(unit))
                        : 0;
        if (bytes < (double) LEAST_BYTES || bytes > (double) MOST_BYTES) {
            throw state.error("bytes", "bytes must be a size from '64 KB' to '64 GB'");
        }
        return (long) bytes;
    }
}
