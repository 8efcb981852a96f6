package org.weir.api;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** A port of a switch, by its OpenFlow number. */
public final class SwitchPort {
    /** The number that stands for every port that is no link's. */
    public static final int ALL_EDGES = 0;

    private static final Pattern SYNTAX = Pattern.compile("([^/]+)/\\s*([1-9][0-9]{0,4})\\s*");
    private static final int HIGHEST = 0xfeff;

    public final long dpid;
    public final int number;

    public SwitchPort(long dpid, int number) {
        this.dpid = dpid;
        this.number = number;
    }

    public static SwitchPort parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST) {
            throw WeirException.invalid(
                    "a port is a switch and a number, such as s3/1, not '"
                            + Ascii.truncate(text, 60, "...")
                            + "'");
        }
        return new SwitchPort(SwitchNames.parse(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SwitchPort
                && dpid == ((SwitchPort) other).dpid
                && number == ((SwitchPort) other).number;
    }

    @Override
    public int hashCode() {
        return Objects.hash(dpid, number);
    }

    @JsonValue
    @Override
    public String toString() {
        return SwitchNames.of(dpid) + (number == ALL_EDGES ? "" : "/" + number);
    }
}
