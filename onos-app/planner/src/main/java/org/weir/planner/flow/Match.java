package org.weir.planner.flow;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/** The fields that a flow matches. Immutable. */
public final class Match {
    public static final Match ANY = new Match(new EnumMap<>(Oxm.class));

    public static final int IPV4 = 0x0800;
    public static final int ARP = 0x0806;
    public static final int IPV6 = 0x86dd;
    public static final int TCP = 6;
    public static final int UDP = 17;
    public static final int ICMPV6 = 58;
    public static final int NEIGHBOR_SOLICITATION = 135;
    public static final int NEIGHBOR_ADVERTISEMENT = 136;

    static final int VLAN_PRESENT = 0x1000;

    private static final class Masked {
        final byte[] value;
        final byte[] mask;

        Masked(byte[] value, byte[] mask) {
            this.value = value.clone();
            this.mask = mask;
            for (int i = 0; i < value.length; i++) {
                this.value[i] &= mask[i];
            }
        }

        boolean covers(@Nullable Masked other) {
            return other != null
                    && IntStream.range(0, mask.length)
                            .allMatch(
                                    i ->
                                            (mask[i] & ~other.mask[i]) == 0
                                                    && (other.value[i] & mask[i]) == value[i]);
        }
    }

    private final Map<Oxm, Masked> fields;

    private Match(Map<Oxm, Masked> fields) {
        this.fields = fields;
    }

    public Match with(Oxm field, byte[] value, byte[] mask) {
        Map<Oxm, Masked> more = new EnumMap<>(fields);
        if (!Arrays.equals(mask, new byte[field.width])) {
            more.put(field, new Masked(value, mask));
        }
        return new Match(more);
    }

    public Match with(Oxm field, byte[] value) {
        return with(field, value, ones(field));
    }

    public Match with(Oxm field, long value, long mask) {
        return with(field, field.bytes(value), field.bytes(mask));
    }

    public Match with(Oxm field, long value) {
        return with(field, field.bytes(value));
    }

    /** Matches some more bits of a field of eight bytes. */
    public Match and(Oxm field, long value, long mask) {
        Masked known = fields.get(field);
        return known == null
                ? with(field, value, mask)
                : with(
                        field,
                        value | Longs.fromByteArray(known.value),
                        mask | Longs.fromByteArray(known.mask));
    }

    public Match inVlan(int vlan) {
        return with(Oxm.VLAN_VID, VLAN_PRESENT | vlan);
    }

    public Match fromHost(InetAddress address) {
        boolean ipv6 = address instanceof Inet6Address;
        return with(Oxm.ETH_TYPE, ipv6 ? IPV6 : IPV4)
                .with(ipv6 ? Oxm.IPV6_SRC : Oxm.IPV4_SRC, address.getAddress());
    }

    public Match toHost(InetAddress address) {
        boolean ipv6 = address instanceof Inet6Address;
        return with(Oxm.ETH_TYPE, ipv6 ? IPV6 : IPV4)
                .with(ipv6 ? Oxm.IPV6_DST : Oxm.IPV4_DST, address.getAddress());
    }

    private static byte[] ones(Oxm field) {
        byte[] ones = new byte[field.width];
        Arrays.fill(ones, (byte) 0xff);
        return ones;
    }

    public boolean has(Oxm field) {
        return fields.containsKey(field);
    }

    /** Whether the field is matched, and with exactly this value. */
    public boolean requires(Oxm field, long value) {
        return ANY.with(field, value).covers(this);
    }

    /** Whether every packet that the other matches is one that this matches. */
    public boolean covers(Match other) {
        return fields.entrySet().stream()
                .allMatch(each -> each.getValue().covers(other.fields.get(each.getKey())));
    }

    public byte[] encode() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        fields.forEach(
                (field, masked) -> {
                    boolean exact = Arrays.equals(masked.mask, ones(field));
                    out.write(field.header(!exact));
                    out.write(masked.value);
                    out.write(exact ? new byte[0] : masked.mask);
                });
        return out.toByteArray();
    }
}
