package org.weir.core;

import com.google.common.hash.PrimitiveSink;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.projectfloodlight.openflow.protocol.OFMessage;
import org.projectfloodlight.openflow.protocol.OFType;
import org.projectfloodlight.openflow.protocol.OFVersion;
import org.weir.planner.flow.Oxm;

/** A Nicira experimenter message with a ready-made body, which openflowj could not express. */
final class NiciraMessage implements OFMessage {
    static final int FLOW_MOD = 13;
    static final int EVENT_REQUEST = 200;

    private static final int EXPERIMENTER = 4;
    private static final int HEADER = 16;

    private final OFVersion version;
    private final long xid;
    private final int subtype;
    private final byte[] body;

    NiciraMessage(OFVersion version, long xid, int subtype, byte[] body) {
        this.version = version;
        this.xid = xid;
        this.subtype = subtype;
        this.body = body;
    }

    @Override
    public void writeTo(ByteBuf out) {
        out.writeByte(version.getWireVersion())
                .writeByte(EXPERIMENTER)
                .writeShort(HEADER + body.length)
                .writeInt((int) xid)
                .writeInt(Oxm.NICIRA)
                .writeInt(subtype)
                .writeBytes(body);
    }

    @Override
    public OFVersion getVersion() {
        return version;
    }

    @Override
    public OFType getType() {
        return OFType.EXPERIMENTER;
    }

    @Override
    public long getXid() {
        return xid;
    }

    @Override
    public boolean equalsIgnoreXid(Object other) {
        return other instanceof NiciraMessage
                && subtype == ((NiciraMessage) other).subtype
                && Arrays.equals(body, ((NiciraMessage) other).body);
    }

    @Override
    public int hashCodeIgnoreXid() {
        return Arrays.hashCode(body);
    }

    @Override
    public void putTo(PrimitiveSink sink) {
        sink.putLong(xid).putInt(subtype).putBytes(body);
    }

    @Override
    public Builder createBuilder() {
        throw new UnsupportedOperationException("Its body is opaque");
    }

    @Override
    public String toString() {
        return "NiciraMessage(subtype=" + subtype + ", xid=" + xid + ", " + body.length + " bytes)";
    }
}
