package org.weir.api;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Switches are shown by ONOS's device ids. Users may also write sN for the datapath id N. */
public final class SwitchNames {
    private static final Pattern NAME =
            Pattern.compile("(?i)of:(\\p{XDigit}{1,16})|s?([0-9]{1,18})");

    private SwitchNames() {}

    public static String of(long dpid) {
        return String.format("of:%016x", dpid);
    }

    public static long parse(String name) {
        Matcher parts = NAME.matcher(name.strip());
        if (!parts.matches()) {
            throw WeirException.invalid("a switch is named like s3 or of:0000000000000003");
        }
        return parts.group(1) != null
                ? Long.parseUnsignedLong(parts.group(1), 16)
                : Long.parseLong(parts.group(2));
    }

    public static boolean isName(String text) {
        return NAME.matcher(text.strip()).matches();
    }
}
