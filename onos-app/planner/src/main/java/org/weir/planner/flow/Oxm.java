package org.weir.planner.flow;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.Arrays;

/** Fields of OpenFlow and of Open vSwitch. Each comes after its prerequisites. */
public enum Oxm {
    IN_PORT(0, 4),
    TUNNEL_DST(Family.NXM, 32, 4),
    VLAN_TCI(Family.OPENFLOW_1_0, 4, 2),
    METADATA(2, 8),
    ETH_DST(3, 6),
    ETH_SRC(4, 6),
    ETH_TYPE(5, 2),
    VLAN_VID(6, 2),
    IP_PROTO(10, 1),
    IPV4_SRC(11, 4),
    IPV4_DST(12, 4),
    IPV6_SRC(26, 16),
    IPV6_DST(27, 16),
    IP_FRAG(Family.NXM, 26, 1),
    TCP_SRC(13, 2),
    TCP_DST(14, 2),
    UDP_SRC(15, 2),
    UDP_DST(16, 2),
    ARP_OP(21, 2),
    ARP_SPA(22, 4),
    ARP_TPA(23, 4),
    ARP_SHA(24, 6),
    ARP_THA(25, 6),
    ICMPV6_TYPE(29, 1),
    ICMPV6_CODE(30, 1),
    ND_TARGET(31, 16),
    ND_SLL(32, 6),
    ND_RESERVED(Family.ERICSSON, 1, 4),
    ND_OPTIONS_TYPE(Family.ERICSSON, 2, 1),
    E_TYPE(Family.EXPERIMENTER, 100, 16),
    E_ATTR1(Family.EXPERIMENTER, 101, 8),
    E_ATTR2(Family.EXPERIMENTER, 102, 8);

    public static final int NICIRA = 0x2320;

    private static final class Family {
        static final int OPENFLOW_1_0 = 0x0000;
        static final int NXM = 0x0001;
        static final int ERICSSON = 0x1000;
        static final int BASIC = 0x8000;
        static final int EXPERIMENTER = 0xffff;
    }

    /** In bytes. */
    public final int width;

    private final int family;
    private final int number;

    Oxm(int number, int width) {
        this(Family.BASIC, number, width);
    }

    Oxm(int family, int number, int width) {
        this.family = family;
        this.number = number;
        this.width = width;
    }

    /** Returns the low bytes of a number, as many as the field has. */
    public byte[] bytes(long value) {
        return Arrays.copyOfRange(Longs.toByteArray(value), Long.BYTES - width, Long.BYTES);
    }

    byte[] header(boolean masked) {
        boolean experimenter = family == Family.EXPERIMENTER;
        int length = (masked ? 2 * width : width) + (experimenter ? Integer.BYTES : 0);
        byte[] header =
                Ints.toByteArray(family << 16 | number << 9 | (masked ? 1 << 8 : 0) | length);
        return experimenter ? Bytes.concat(header, Ints.toByteArray(NICIRA)) : header;
    }
}
