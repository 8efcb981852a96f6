package org.weir.planner;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.weir.api.WeirException;

/** Gives small numbers to what has to fit into a port or some bits. What has had one keeps it. */
final class Numbers {
    static final int BITS = 13;

    private static final int COUNT = (1 << BITS) - 1;

    final Map<Long, Integer> given = new HashMap<>();

    private final Map<Long, Integer> earlier;
    private final Set<Integer> taken;

    Numbers(Map<Long, Integer> earlier) {
        this.earlier = earlier;
        this.taken = new HashSet<>(earlier.values());
    }

    /** Is never 0. */
    int of(long id) {
        return given.computeIfAbsent(
                id, unused -> earlier.containsKey(id) ? earlier.get(id) : pick(id));
    }

    /** Starts from the id, so that a number is seldom used again soon. */
    private int pick(long id) {
        if (taken.size() >= COUNT) {
            throw WeirException.conflict(
                    "too many chains have changed in the last seconds: try again");
        }
        int number = Math.floorMod(id, COUNT) + 1;
        while (!taken.add(number)) {
            number = number % COUNT + 1;
        }
        return number;
    }
}
