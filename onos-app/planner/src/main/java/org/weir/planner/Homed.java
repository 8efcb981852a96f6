package org.weir.planner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.weir.language.plan.Endpoint;

/**
 * The pipelines that run on the home switch alone. State must see all of its events, wherever they
 * enter. So these are the pipelines with state, and all that share a stream or an address with one.
 */
public final class Homed {
    private final Set<Object> members = new HashSet<>();

    Homed(Collection<Program> programs) {
        programs.stream()
                .filter(each -> each.statefulOperators > 0)
                .forEach(each -> members.add(each.pipeline.name));
        for (boolean grew = !members.isEmpty(); grew; ) {
            grew = false;
            for (Program program : programs) {
                List<Object> ties = new ArrayList<>(List.of(program.pipeline.name));
                program.pipeline.imports.forEach(each -> ties.add(each.pipeline));
                program.sources.forEach(each -> ties.add(each.address));
                grew |= ties.stream().anyMatch(members::contains) && members.addAll(ties);
            }
        }
    }

    public boolean includes(Program program) {
        return members.contains(program.pipeline.name);
    }

    boolean includes(Endpoint source) {
        return members.contains(source);
    }
}
