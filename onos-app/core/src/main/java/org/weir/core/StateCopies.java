package org.weir.core;

import com.google.common.base.Joiner;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.weir.planner.Operator;

/** Copies of the live state that a trace needs, as far as they are quick to take. */
final class StateCopies {
    private static final int MOST_OPERATORS = 16;
    private static final long MOST_BYTES = 2 << 20;

    final Map<Long, String> states = new LinkedHashMap<>();

    /** The names of the operators that are traced on an empty state. */
    final Set<String> lacking = new LinkedHashSet<>();

    /** The caller holds the reconciler's lock, since a switch writes one snapshot at a time. */
    StateCopies(Southbound southbound, Set<Long> connected, List<Operator> operators) {
        long room = MOST_BYTES;
        for (Operator operator : operators) {
            Optional<Long> home =
                    operator.home
                            .filter(connected::contains)
                            .filter(unused -> states.size() < MOST_OPERATORS);
            long bytes =
                    home.map(dpid -> sizeOf(southbound, dpid, operator.id)).orElse(Long.MAX_VALUE);
            if (bytes <= room) {
                room -= bytes;
                states.put(
                        operator.id,
                        Joiner.on("")
                                .join(
                                        Transfer.snapshot(
                                                southbound, home.orElseThrow(), operator.id)));
            } else {
                lacking.add(operator.name);
            }
        }
    }

    private static long sizeOf(Southbound southbound, long dpid, long id) {
        Counters counters =
                new Counters(southbound.ask(dpid, Southbound.command("stats", List.of(id))));
        return counters.operators.containsKey(id)
                ? counters.operators.get(id).getOrDefault("state_bytes", 0L)
                : Long.MAX_VALUE;
    }
}
