package org.weir.planner.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.weir.api.Json;
import org.weir.planner.flow.Oxm;

/** Reads values as Ryu's JSON has them, where a number may be a string, in any base. */
final class Values {
    private static final Pattern MAC = Pattern.compile("\\p{XDigit}{2}([:-]\\p{XDigit}{2}){5}");
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,20}|0[xX]\\p{XDigit}{1,16}");
    private static final BigInteger UNSIGNED_MAX =
            BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

    private Values() {}

    static long number(String key, JsonNode node, long least, long most) {
        return number(key, node, BigInteger.valueOf(least), BigInteger.valueOf(most));
    }

    static long unsigned(String key, JsonNode node) {
        return number(key, node, BigInteger.ZERO, UNSIGNED_MAX);
    }

    static long signed(String key, JsonNode node) {
        return number(key, node, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private static long number(String key, JsonNode node, BigInteger least, BigInteger most) {
        String text = node.asText().strip().toLowerCase(Locale.ROOT);
        if (NUMBER.matcher(text).matches()) {
            BigInteger value =
                    text.startsWith("0x")
                            ? new BigInteger(text.substring(2), 16)
                            : new BigInteger(text);
            if (value.compareTo(least) >= 0 && value.compareTo(most) <= 0) {
                return value.longValue();
            }
        }
        throw Json.bad(key, node, "a whole number from " + least + " to " + most);
    }

    /** Reads a field's value, without a mask. */
    static byte[] of(Oxm field, String key, JsonNode node) {
        String text = node.asText().strip();
        switch (field) {
            case ETH_SRC:
            case ETH_DST:
                if (!MAC.matcher(text).matches()) {
                    throw Json.bad(key, node, "a MAC address");
                }
                return field.bytes(Long.parseLong(text.replaceAll("[:-]", ""), 16));
            case IPV4_SRC:
            case IPV4_DST:
            case IPV6_SRC:
            case IPV6_DST:
                byte[] address =
                        InetAddresses.isInetAddress(text)
                                ? InetAddresses.forString(text).getAddress()
                                : new byte[0];
                if (address.length != field.width) {
                    throw Json.bad(
                            key,
                            node,
                            field.width == Integer.BYTES ? "an IPv4 address" : "an IPv6 address");
                }
                return address;
            case E_ATTR1:
            case E_ATTR2:
                return field.bytes(text.startsWith("0x") ? unsigned(key, node) : signed(key, node));
            default:
                return field.bytes(number(key, node, 0, (1L << (Byte.SIZE * field.width)) - 1));
        }
    }
}
