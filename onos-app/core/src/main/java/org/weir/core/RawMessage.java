package org.weir.core;

import com.google.common.hash.PrimitiveSink;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.Optional;
import org.projectfloodlight.openflow.protocol.OFMessage;
import org.projectfloodlight.openflow.protocol.OFType;
import org.projectfloodlight.openflow.protocol.OFVersion;
import org.weir.planner.flow.Oxm;

/** An OpenFlow message with a ready-made body, which openflowj could not express. */
final class RawMessage implements OFMessage {
    enum Kind {
        FLOW_MOD(OFType.EXPERIMENTER, 4, nicira(13)),
        EVENT_REQUEST(OFType.EXPERIMENTER, 4, nicira(200)),
        GROUP_MOD(OFType.GROUP_MOD, 15, Optional.empty()),
        PACKET_OUT(OFType.PACKET_OUT, 13, Optional.empty());

        private final OFType type;
        private final int code;

        /** An experimenter's id, above its subtype. */
        private final Optional<Long> prefix;

        Kind(OFType type, int code, Optional<Long> prefix) {
            this.type = type;
            this.code = code;
            this.prefix = prefix;
        }

        private static Optional<Long> nicira(int subtype) {
            return Optional.of((long) Oxm.NICIRA << Integer.SIZE | subtype);
        }
    }

    private static final int HEADER = 8;

    private final OFVersion version;
    private final long xid;
    private final Kind kind;
    private final byte[] body;

    RawMessage(OFVersion version, long xid, Kind kind, byte[] body) {
        this.version = version;
        this.xid = xid;
        this.kind = kind;
        this.body = body;
    }

    @Override
    public void writeTo(ByteBuf out) {
        out.writeByte(version.getWireVersion())
                .writeByte(kind.code)
                .writeShort(HEADER + (kind.prefix.isPresent() ? Long.BYTES : 0) + body.length)
                .writeInt((int) xid);
        kind.prefix.ifPresent(out::writeLong);
        out.writeBytes(body);
    }

    @Override
    public OFVersion getVersion() {
        return version;
    }

    @Override
    public OFType getType() {
        return kind.type;
    }

    @Override
    public long getXid() {
        return xid;
    }

    @Override
    public boolean equalsIgnoreXid(Object other) {
        return other instanceof RawMessage
                && kind == ((RawMessage) other).kind
                && Arrays.equals(body, ((RawMessage) other).body);
    }

    @Override
    public int hashCodeIgnoreXid() {
        return Arrays.hashCode(body);
    }

    @Override
    public void putTo(PrimitiveSink sink) {
        sink.putLong(xid).putInt(kind.code).putBytes(body);
    }

    @Override
    public Builder createBuilder() {
        throw new UnsupportedOperationException("Its body is opaque");
    }

    @Override
    public String toString() {
        return "RawMessage(" + kind + ", xid=" + xid + ", " + body.length + " bytes)";
    }
}
