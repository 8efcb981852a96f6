package org.weir.planner;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.weir.api.Facilities;
import org.weir.api.Processor;

/**
 * The chains that the switches run. A row that has set out on one course ends it, so an earlier one
 * stays open for a while. Immutable.
 */
public final class Courses {
    public static final Courses NONE = new Courses(Map.of(), Map.of(), Set.of());

    /** A processor that takes longer over a row, while its chain changes, loses that row. */
    private static final Duration LINGERING = Duration.ofSeconds(10);

    /** On which new rows set out, by statement. */
    final Map<Long, Course> current;

    /** The others that are open, and until when. */
    final Map<Course, Instant> others;

    /** The names of the processors that do not answer. */
    public final Set<String> silent;

    private Courses(Map<Long, Course> current, Map<Course, Instant> others, Set<String> silent) {
        this.current = current;
        this.others = others;
        this.silent = Set.copyOf(silent);
    }

    /** Returns these very courses if nothing has changed. */
    public Courses after(Catalog catalog, Set<String> nowSilent, Instant now) {
        Map<Long, Course> next = new LinkedHashMap<>();
        for (Program program : catalog.programs()) {
            program.chained.forEach(
                    (id, query) ->
                            next.put(
                                    id,
                                    new Course(
                                            program.pipeline.name, id, query, catalog.facilities)));
        }
        Map<Course, Instant> open = new LinkedHashMap<>(others);
        current.values().forEach(course -> open.put(course, now.plus(LINGERING)));
        next.values().forEach(open::remove);
        open.entrySet()
                .removeIf(each -> each.getValue().isBefore(now) || !each.getKey().fits(catalog));
        return next.equals(current) && open.equals(others) && nowSilent.equals(silent)
                ? this
                : new Courses(next, open, nowSilent);
    }

    public boolean isOutdated(Set<String> nowSilent, Instant now) {
        return !nowSilent.equals(silent) || others.values().stream().anyMatch(now::isAfter);
    }

    /**
     * Returns these with the later ones' new courses open as well, if there are such. Every switch
     * must have those before any sends rows on them.
     */
    public Optional<Courses> preparedFor(Courses later, Catalog catalog, Instant now) {
        Map<Course, Instant> open = new LinkedHashMap<>(others);
        later.current.values().stream()
                .filter(
                        course ->
                                !course.equals(current.get(course.statement))
                                        && course.fits(catalog))
                .forEach(course -> open.putIfAbsent(course, now.plus(LINGERING)));
        return Optional.of(new Courses(current, open, silent))
                .filter(unused -> open.size() > others.size());
    }

    /** Returns the processors of a function that answer, by name. */
    Map<String, Processor> answering(Facilities facilities, String slice, String function) {
        return new TreeMap<>(
                Maps.filterKeys(
                        facilities.replicas(slice, function), name -> !silent.contains(name)));
    }
}
