package org.weir.core;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One switch's reply to "stats". Lines of unknown kinds are skipped, for later switches' sake. */
final class Counters {
    final Map<Long, Map<String, Long>> operators = new HashMap<>();

    /** By cookie, and then by action. */
    final Map<Long, Map<String, Map<String, Long>>> tests = new HashMap<>();

    final Map<Long, Map<String, Long>> ports = new TreeMap<>();

    Counters(String reply) {
        for (String line : Splitter.on('\n').omitEmptyStrings().split(reply)) {
            List<String> words = Splitter.on(' ').splitToList(line);
            if (words.get(0).equals("operator")) {
                operators.put(id(words.get(1)), values(words));
            } else if (words.get(0).equals("test")) {
                tests.computeIfAbsent(id(words.get(1)), cookie -> new LinkedHashMap<>())
                        .put(words.get(2), values(words));
            } else if (words.get(0).equals("port")) {
                ports.put(Long.valueOf(words.get(1)), values(words));
            }
        }
    }

    static long id(String hexadecimal) {
        return Long.parseUnsignedLong(hexadecimal.substring("0x".length()), 16);
    }

    private static Map<String, Long> values(List<String> words) {
        Map<String, Long> values = new LinkedHashMap<>();
        for (String word : words.subList(3, words.size())) {
            int equals = word.indexOf('=');
            values.put(
                    word.substring(0, equals), Long.parseUnsignedLong(word.substring(equals + 1)));
        }
        return values;
    }
}
