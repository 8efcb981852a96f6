package org.weir.language.plan;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Objects;
import javax.annotation.Nullable;
import org.weir.api.Slice;

/** A host that Weir sends frames to, and so has to find. */
public final class NextHop {
    public final InetAddress address;

    /** The VLAN in which to look for it, or 0. */
    public final int vlan;

    public final String slice;

    public NextHop(InetAddress address, int vlan, String slice) {
        this.address = address;
        this.vlan = vlan;
        this.slice = slice;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NextHop
                && address.equals(((NextHop) other).address)
                && vlan == ((NextHop) other).vlan
                && slice.equals(((NextHop) other).slice);
    }

    @Override
    public int hashCode() {
        return Objects.hash(address, vlan, slice);
    }

    @Override
    public String toString() {
        return InetAddresses.toAddrString(address)
                + (vlan == 0 ? "" : " in VLAN " + vlan)
                + (slice.equals(Slice.DEFAULT) ? "" : " of the slice " + slice);
    }
}
