package org.weir.web.restconf;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weir.api.Json;
import org.weir.api.WeirException;

/** The query parameters of a GET. */
final class ReadOptions {
    private static final int DEEPEST = 65535;

    final boolean showsConfiguration;
    final boolean showsState;
    final int depth;

    ReadOptions(Map<String, List<String>> query) {
        refuseAny(Sets.difference(query.keySet(), Set.of("content", "depth")));
        String content =
                only(query, "content", "all", "all|config|nonconfig", "all, config or nonconfig");
        String levels =
                only(
                        query,
                        "depth",
                        "unbounded",
                        "unbounded|[1-9][0-9]{0,4}",
                        "unbounded, or 1 to " + DEEPEST);
        showsConfiguration = !content.equals("nonconfig");
        showsState = !content.equals("config");
        depth = levels.equals("unbounded") ? TreeWriter.UNBOUNDED : Integer.parseInt(levels);
    }

    static void refuseAny(Set<String> parameters) {
        for (String name : parameters) {
            throw WeirException.invalid("the parameter '" + name + "' is not supported here");
        }
    }

    private static String only(
            Map<String, List<String>> query,
            String name,
            String fallback,
            String pattern,
            String expected) {
        String value = String.join("&", query.getOrDefault(name, List.of(fallback)));
        if (!value.matches(pattern)) {
            throw Json.bad(name, value, expected);
        }
        return value;
    }
}
