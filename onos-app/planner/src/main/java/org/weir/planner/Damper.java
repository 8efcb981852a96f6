package org.weir.planner;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.annotation.Nullable;

/** Lets a move happen only when its reason has lasted, and its stage has had a rest. */
public final class Damper {
    private static final Duration PERSISTENCE = Duration.ofSeconds(3);
    private static final Duration REST = Duration.ofSeconds(30);

    /** For each stage's id, a switch, and since when the stage is there or should be. */
    private Map<Long, Map.Entry<Long, Duration>> wishes = new HashMap<>();

    private Map<Long, Map.Entry<Long, Duration>> stays = new HashMap<>();

    /** Returns the targets that are worth a move by now. Time is from any fixed start. */
    public Map<Stage, Long> filter(Layout layout, Map<Stage, Long> targets, Duration now) {
        Map<Long, Map.Entry<Long, Duration>> nextWishes = new HashMap<>();
        Map<Long, Map.Entry<Long, Duration>> nextStays = new HashMap<>();
        Map<Stage, Long> ripe = new LinkedHashMap<>();
        targets.forEach(
                (stage, target) ->
                        layout.switchOf(stage)
                                .ifPresent(
                                        at -> {
                                            // A first switch was chosen by estimates, and deserves
                                            // no rest.
                                            var stay =
                                                    carryOn(
                                                            stays.get(stage.id),
                                                            at,
                                                            stays.containsKey(stage.id)
                                                                    ? now
                                                                    : now.minus(REST));
                                            var wish = carryOn(wishes.get(stage.id), target, now);
                                            if (!target.equals(at)
                                                    && hasLasted(wish, PERSISTENCE, now)
                                                    && hasLasted(stay, REST, now)) {
                                                ripe.put(stage, target);
                                                stay =
                                                        Map.entry(
                                                                at,
                                                                now); // Even a move that fails is
                                                // followed by a rest.
                                            }
                                            nextStays.put(stage.id, stay);
                                            nextWishes.put(stage.id, wish);
                                        }));
        wishes = nextWishes;
        stays = nextStays;
        return ripe;
    }

    private static Map.Entry<Long, Duration> carryOn(
            @Nullable Map.Entry<Long, Duration> earlier, long dpid, Duration start) {
        return earlier != null && earlier.getKey() == dpid ? earlier : Map.entry(dpid, start);
    }

    private static boolean hasLasted(
            Map.Entry<Long, Duration> state, Duration least, Duration now) {
        return now.minus(state.getValue()).compareTo(least) >= 0;
    }
}
