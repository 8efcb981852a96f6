package org.weir.planner.flow;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.nio.ByteBuffer;

/** Builds a list of actions, in their wire format. */
public final class Actions {
    public static final int IN_PORT = 0xfffffff8;
    public static final int CONTROLLER = 0xfffffffd;

    private static final int OUTPUT = 0;
    private static final int PUSH_VLAN = 17;
    private static final int GROUP = 22;
    private static final int SET_FIELD = 25;
    private static final int EXPERIMENTER = 0xffff;
    private static final int NX_REG_MOVE = 6;
    private static final int NX_REG_LOAD = 7;
    private static final int NX_RESUBMIT_TABLE = 14;
    private static final int NXM_IN_PORT = 2;
    private static final int NX_EVENT = 200;

    private static final short WHOLE_PACKET = (short) 0xffff;
    private static final short VLAN_TYPE = (short) 0x8100;

    private static final int HEADER = 4;
    private static final int LONGEST = 32;
    private static final int PACKET_OUT_HEADER = 16;
    private static final int NO_BUFFER = -1;

    private final ByteArrayDataOutput out = ByteStreams.newDataOutput();

    public Actions output(int port) {
        return add(OUTPUT, body().putInt(port).putShort(WHOLE_PACKET));
    }

    public Actions pushVlan(int vlan) {
        return add(PUSH_VLAN, body().putShort(VLAN_TYPE))
                .set(Oxm.VLAN_VID, Match.VLAN_PRESENT | vlan);
    }

    public Actions set(Oxm field, byte[] value) {
        return add(SET_FIELD, body().put(field.header(false)).put(value));
    }

    public Actions set(Oxm field, long value) {
        return set(field, field.bytes(value));
    }

    /** Unlike popping a tag, this suits a frame that has none. */
    public Actions untag() {
        return load(Oxm.VLAN_TCI, 0, Short.SIZE, 0);
    }

    public Actions setBit(Oxm field, int bit) {
        return load(field, bit, 1, 1);
    }

    /** Sets some bits of a field. */
    public Actions load(Oxm field, int offset, int bits, long value) {
        return add(
                EXPERIMENTER,
                nicira(NX_REG_LOAD)
                        .putShort((short) (offset << 6 | (bits - 1)))
                        .put(field.header(false))
                        .putLong(value));
    }

    /** Copies all of one field into another, at an offset in bits. */
    public Actions move(Oxm from, Oxm to, int offset) {
        return add(
                EXPERIMENTER,
                nicira(NX_REG_MOVE)
                        .putShort((short) (from.width * Byte.SIZE))
                        .putShort((short) 0)
                        .putShort((short) offset)
                        .put(from.header(false))
                        .put(to.header(false)));
    }

    public Actions resubmit(int table) {
        return add(
                EXPERIMENTER,
                nicira(NX_RESUBMIT_TABLE).putShort((short) IN_PORT).put((byte) table));
    }

    public Actions event(EventAction action, long value) {
        return add(
                EXPERIMENTER,
                nicira(NX_EVENT).putShort((short) action.kind).putInt(0).putLong(value));
    }

    /** Lets a packet leave by the port that it came in at. */
    public Actions forgetInPort() {
        return add(
                EXPERIMENTER,
                nicira(NX_REG_LOAD)
                        .putShort((short) (Short.SIZE - 1))
                        .putInt(NXM_IN_PORT)
                        .putLong(0));
    }

    public Actions group(int id) {
        return add(GROUP, body().putInt(id));
    }

    /** Returns the body of a packet-out that does these to a frame. */
    public byte[] packetOut(byte[] frame) {
        byte[] list = encode();
        return ByteBuffer.allocate(PACKET_OUT_HEADER + list.length + frame.length)
                .putInt(NO_BUFFER)
                .putInt(CONTROLLER)
                .putShort((short) list.length)
                .position(PACKET_OUT_HEADER)
                .put(list)
                .put(frame)
                .array();
    }

    byte[] encode() {
        return out.toByteArray();
    }

    private static ByteBuffer body() {
        return ByteBuffer.allocate(LONGEST);
    }

    private static ByteBuffer nicira(int subtype) {
        return body().putInt(Oxm.NICIRA).putShort((short) subtype);
    }

    private Actions add(int type, ByteBuffer body) {
        int length = Flow.padded(HEADER + body.position());
        out.writeShort(type);
        out.writeShort(length);
        out.write(body.array(), body.arrayOffset(), length - HEADER);
        return this;
    }
}
