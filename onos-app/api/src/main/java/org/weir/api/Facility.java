package org.weir.api;

import java.util.Locale;
import java.util.regex.Pattern;

/** The kinds of things that an administrator sets up for pipelines to use. */
public enum Facility {
    PROCESSOR,
    SLICE,
    TUNNEL;

    private static final Pattern NAME =
            Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.+-]{0,63}");

    /** Is their key in a configuration. */
    public String plural() {
        return this + "s";
    }

    public static Facility withPlural(String plural) {
        return valueOf(plural.substring(0, plural.length() - 1).toUpperCase(Locale.ROOT));
    }

    public static String checkName(String of, String name) {
        if (!NAME.matcher(name).matches()) {
            throw WeirException.invalid(
                    "the name of "
                            + of
                            + " has 1 to 64 letters, digits and characters of _.+-, and starts with a letter, a digit or _");
        }
        return name;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
