package org.weir.language;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weir.api.SwitchNames;
import org.weir.api.WeirException;
import org.weir.language.plan.Place;

/** Reads a {@code @Place}. */
final class Places {
    private static final Pattern LATENCY =
            Pattern.compile("(?i)\\s*([0-9]{1,9}(?:\\.[0-9]{1,9})?)\\s*([um]?)s(?:ec)?\\s*");
    private static final Map<String, Double> MILLISECONDS =
            Map.of("u", 0.001, "m", 1.0, "", 1000.0);

    private Places() {}

    static Place read(Annotation place) {
        Optional<Long> at = place.string("at").map(name -> dpid(place, "at", name));
        Set<Long> avoided = new HashSet<>();
        place.strings("avoid").forEach(name -> avoided.add(dpid(place, "avoid", name)));
        double latency =
                place.string("latency")
                        .map(text -> latency(place, text))
                        .orElse(Place.ANYWHERE.latency);
        place.finish();
        if (at.filter(avoided::contains).isPresent()) {
            throw place.error("avoid", "a statement cannot avoid the switch that it is at");
        }
        return new Place(at, avoided, latency);
    }

    private static long dpid(Annotation place, String key, String name) {
        try {
            return SwitchNames.parse(name);
        } catch (WeirException e) {
            throw place.error(key, e.reason);
        }
    }

    private static double latency(Annotation place, String text) {
        Matcher parts = LATENCY.matcher(text);
        if (!parts.matches()) {
            throw place.error(
                    "latency", "latency must be a time in usec, msec or sec, such as '2 msec'");
        }
        return Double.parseDouble(parts.group(1))
                * requireNonNull(MILLISECONDS.get(parts.group(2).toLowerCase(Locale.ROOT)));
    }
}
