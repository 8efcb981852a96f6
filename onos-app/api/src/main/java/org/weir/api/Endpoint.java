package org.weir.api;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** An IP address and a UDP port. */
public final class Endpoint {
    private static final Pattern SYNTAX =
            Pattern.compile("(?:([0-9.]+)|\\[([0-9a-fA-F.]*:[0-9a-fA-F:.]*)\\]):([0-9]{1,5})");
    public static final int MAX_PORT = 65535;

    public final InetAddress address;
    public final int port;

    public Endpoint(InetAddress address, int port) {
        this.address = address;
        this.port = port;
    }

    /** Reads "10.0.0.1:9000" or "[fd00::1]:9000". Never asks a name server. */
    public static Optional<Endpoint> parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String address = parts.group(1) != null ? parts.group(1) : parts.group(2);
        int port = Integer.parseInt(parts.group(3));
        return InetAddresses.isInetAddress(address) && port > 0 && port <= MAX_PORT
                ? Optional.of(new Endpoint(InetAddresses.forString(address), port))
                : Optional.empty();
    }

    public boolean isIpv6() {
        return address instanceof Inet6Address;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Endpoint
                && address.equals(((Endpoint) other).address)
                && port == ((Endpoint) other).port;
    }

    @Override
    public int hashCode() {
        return address.hashCode() * 31 + port;
    }

    @JsonValue
    @Override
    public String toString() {
        return InetAddresses.toUriString(address) + ":" + port;
    }
}
