package org.weir.language;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.weir.language.grammar.EplParser.NameContext;

/** Reads names, and refuses the ones that Esper would. */
final class Names {
    /** Keywords that may name a column or refer to a field, but declare nothing. */
    private static final Set<String> SOFT_KEYWORDS =
            words(
                    "after at avedev avg coalesce context count define every first for full index"
                            + " instanceof join last lastweekday left matched matches max median merge"
                            + " metadatasql min outer partition pattern prev prevtail prior right snapshot"
                            + " sql stddev sum table typeof unidirectional until using variable weekday"
                            + " while window");

    private static final Set<String> KEYWORDS =
            words(
                    "all any asc by cube current_timestamp dataflow day days delete desc distinct"
                            + " exists expression group grouping grouping_id having hour hours initiated"
                            + " inlined_class inner irstream istream limit match_recognize"
                            + " match_recognize_permute measures microsecond microseconds millisecond"
                            + " milliseconds minute minutes month months msec new offset on order output"
                            + " prevcount prevwindow regexp rollup rstream sec second seconds set sets some"
                            + " start terminated update usec values week weeks year years");

    private Names() {}

    private static Set<String> words(String text) {
        return Set.copyOf(Splitter.on(' ').splitToList(text));
    }

    /** Reads the name of a stream or of a schema's field. */
    static String declared(NameContext name) {
        refuse(SOFT_KEYWORDS, name);
        return used(name);
    }

    /** Reads the name of a column, or a reference to a field. */
    static String used(NameContext name) {
        refuse(KEYWORDS, name);
        String text = name.getText();
        if (Utf8.encodedLength(text) > Limits.STRING_BYTES) {
            throw Errors.at(name, "a name has at most " + Limits.STRING_BYTES + " bytes");
        }
        return name.QUOTED_NAME() == null ? text : text.substring(1, text.length() - 1);
    }

    private static void refuse(Set<String> keywords, NameContext name) {
        String text = name.getText();
        if (keywords.contains(text.toLowerCase(Locale.ROOT))) {
            throw Errors.at(name, keywordHint(text));
        }
    }

    static String keywordHint(String word) {
        return Errors.quote(word) + " is a keyword of EPL: write `" + word + "` for a name";
    }

    /** Returns the end of a message about an unknown name: a suggestion, or nothing. */
    static String suggestion(String unknown, Collection<String> known) {
        int tolerance = Math.min(3, 1 + unknown.length() / 4);
        return known.stream()
                .filter(each -> Math.abs(each.length() - unknown.length()) <= tolerance)
                .filter(each -> distance(unknown, each) <= tolerance)
                .min(Comparator.comparingInt(each -> distance(unknown, each)))
                .map(each -> ": did you mean " + Errors.quote(each) + "?")
                .orElse("");
    }

    private static int distance(String first, String second) {
        int[] row = IntStream.rangeClosed(0, second.length()).toArray();
        for (int i = 0; i < first.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < second.length(); j++) {
                int replaced = diagonal + (first.regionMatches(true, i, second, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[second.length()];
    }
}
