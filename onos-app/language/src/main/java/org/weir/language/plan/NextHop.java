package org.weir.language.plan;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import javax.annotation.Nullable;

/** A host that Weir sends frames to, and so has to find. */
public final class NextHop {
    public final InetAddress address;

    /** The VLAN in which to look for it, or 0. */
    public final int vlan;

    public NextHop(InetAddress address, int vlan) {
        this.address = address;
        this.vlan = vlan;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NextHop
                && address.equals(((NextHop) other).address)
                && vlan == ((NextHop) other).vlan;
    }

    @Override
    public int hashCode() {
        return address.hashCode() * 31 + vlan;
    }

    @Override
    public String toString() {
        return InetAddresses.toAddrString(address) + (vlan == 0 ? "" : " in VLAN " + vlan);
    }
}
