package org.weir.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.Optional;
import javax.annotation.Nullable;

/** What a writer expects to find, so that it cannot overwrite a change that it has not seen. */
public final class Precondition {
    public static final Precondition NONE = new Precondition(null, null);

    public final @Nullable String oneOf;
    public final @Nullable String noneOf;

    /** Each is a list of versions, or "*" for any, as in HTTP's If-Match and If-None-Match. */
    public Precondition(@Nullable String oneOf, @Nullable String noneOf) {
        this.oneOf = oneOf;
        this.noneOf = noneOf;
    }

    /** A version depends on nothing but the text, so applying a text again keeps it. */
    public static String versionOf(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 16);
    }

    /** The text is empty if the thing does not exist. */
    public void check(String thing, Optional<String> text) {
        if (oneOf == null && noneOf == null) {
            return;
        }
        Optional<String> version = text.map(Precondition::versionOf);
        if (oneOf != null && version.filter(each -> lists(oneOf, each)).isEmpty()) {
            throw stale(
                    thing
                            + version.map(each -> " has changed: its version is " + each)
                                    .orElse(" does not exist"));
        } else if (noneOf != null && version.filter(each -> lists(noneOf, each)).isPresent()) {
            throw stale(thing + " already exists");
        }
    }

    private static boolean lists(String list, String version) {
        return list.strip().equals("*")
                || Splitter.on(',')
                        .trimResults(CharMatcher.anyOf(" \t\""))
                        .splitToList(list)
                        .contains(version);
    }

    private static WeirException stale(String reason) {
        return new WeirException(WeirException.Kind.STALE, reason);
    }
}
