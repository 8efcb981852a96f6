package org.weir.language;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.weir.api.Endpoint;
import org.weir.language.plan.NextHop;
import org.weir.language.plan.Receiver;

/** Reads the addresses in annotations. */
final class Addressing {
    static final String ADDRESS = "address";
    private static final int MAX_VLAN = 4094;

    private Addressing() {}

    static Endpoint endpoint(Annotation annotation, String text) {
        Optional<Endpoint> endpoint = Endpoint.parse(text);
        if (endpoint.isEmpty()) {
            throw annotation.error(
                    ADDRESS,
                    Errors.quote(text)
                            + " is not an IP address and a port, such as '10.0.0.2:9000' or '[fd00::2]:9000'");
        } else if (endpoint.get().address.isAnyLocalAddress()
                || endpoint.get().address.isLoopbackAddress()) {
            throw annotation.error(ADDRESS, "no switch carries traffic to " + endpoint.get());
        }
        return endpoint.get();
    }

    static List<Receiver> receivers(Annotation sink, String slice) {
        List<String> addresses = sink.strings(ADDRESS);
        if (addresses.isEmpty()) {
            throw sink.missing(ADDRESS);
        } else if (addresses.size() > Limits.RECEIVERS) {
            throw sink.error(ADDRESS, "a sink has at most " + Limits.RECEIVERS + " receivers");
        }
        Optional<InetAddress> gateway = sink.string("gateway").map(text -> gateway(sink, text));
        int vlan = sink.integer("vlan", 1, MAX_VLAN).orElse(0);

        List<Receiver> receivers = new ArrayList<>();
        for (String address : addresses) {
            Endpoint endpoint = endpoint(sink, address);
            if (endpoint.address.isMulticastAddress()) {
                throw sink.error(ADDRESS, "a receiver cannot be a multicast group");
            }
            for (Receiver other : receivers) {
                if (other.endpoint.equals(endpoint)) {
                    throw sink.error(ADDRESS, endpoint + " is listed twice");
                } else if (other.endpoint.isIpv6() != endpoint.isIpv6()) {
                    throw sink.error(ADDRESS, "the receivers of one sink cannot mix IPv4 and IPv6");
                }
            }
            receivers.add(
                    new Receiver(
                            endpoint, new NextHop(gateway.orElse(endpoint.address), vlan, slice)));
        }
        return receivers;
    }

    private static InetAddress gateway(Annotation sink, String text) {
        if (!InetAddresses.isInetAddress(text)) {
            throw sink.error("gateway", Errors.quote(text) + " is not an IP address");
        }
        return InetAddresses.forString(text);
    }
}
