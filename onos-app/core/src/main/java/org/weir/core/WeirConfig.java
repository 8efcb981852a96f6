package org.weir.core;

import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Optional;
import org.onosproject.core.ApplicationId;
import org.onosproject.net.DeviceId;
import org.onosproject.net.config.Config;
import org.weir.planner.Settings;

/** The app's network configuration, under the key "weir". */
public final class WeirConfig extends Config<ApplicationId> {
    private static final String PRIORITY = "priority";
    private static final String ADDRESS = "address";
    private static final String ADDRESS6 = "address6";
    private static final String HOME = "home";
    private static final long HIGHEST_PRIORITY = 0xfffe;

    @Override
    public boolean isValid() {
        return hasOnlyFields(PRIORITY, ADDRESS, ADDRESS6, HOME)
                && isString(HOME, FieldPresence.OPTIONAL, "of:\\p{XDigit}{16}")
                && isIntegralNumber(PRIORITY, FieldPresence.OPTIONAL, 1, HIGHEST_PRIORITY)
                && !(settings().address instanceof Inet6Address)
                && settings().address6 instanceof Inet6Address;
    }

    Settings settings() {
        Settings usual = Settings.DEFAULT;
        return new Settings(
                get(PRIORITY, usual.priority),
                address(ADDRESS, usual.address),
                address(ADDRESS6, usual.address6),
                Optional.of(get(HOME, ""))
                        .filter(id -> !id.isEmpty())
                        .map(id -> Devices.dpid(DeviceId.deviceId(id))));
    }

    private InetAddress address(String key, InetAddress fallback) {
        return InetAddresses.forString(get(key, InetAddresses.toAddrString(fallback)));
    }
}
