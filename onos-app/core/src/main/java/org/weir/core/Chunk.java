package org.weir.core;

import java.nio.ByteBuffer;
import java.util.Optional;

/** A piece of a request or of a reply. docs/protocol.md gives the layout. */
final class Chunk {
    static final int REQUEST = 0;
    static final int PULL = 1;
    static final int ERROR = 3;
    static final int MAX_DATA = 60000;

    private static final short VERSION = 1;
    private static final int HEADER = 24;

    private final int version;
    final int type;
    final long exchange;
    final int index;
    final int count;
    final byte[] data;

    Chunk(int type, long exchange, int index, int count, byte[] data) {
        this(VERSION, type, exchange, index, count, data);
    }

    private Chunk(int version, int type, long exchange, int index, int count, byte[] data) {
        this.version = version;
        this.type = type;
        this.exchange = exchange;
        this.index = index;
        this.count = count;
        this.data = data;
    }

    byte[] encode() {
        return ByteBuffer.allocate(HEADER + data.length)
                .putShort(VERSION)
                .putShort((short) type)
                .putInt(data.length)
                .putLong(exchange)
                .putInt(index)
                .putInt(count)
                .put(data)
                .array();
    }

    /** Every version has this header, and a switch of another one answers with an error. */
    static Optional<Chunk> decode(ByteBuffer in) {
        if (in.remaining() < HEADER) {
            return Optional.empty();
        }
        int version = in.getShort();
        int type = in.getShort();
        int size = in.getInt();
        long exchange = in.getLong();
        int index = in.getInt();
        int count = in.getInt();
        if (size < 0 || size > in.remaining()) {
            return Optional.empty();
        }
        byte[] data = new byte[size];
        in.get(data);
        return Optional.of(new Chunk(version, type, exchange, index, count, data));
    }

    /** It is no refusal, which would pass the switch off as an unpatched one. */
    void checkVersion(long dpid) {
        if (version != VERSION) {
            throw new SwitchException(
                    dpid,
                    false,
                    String.format(
                            "speaks version %d of Weir's protocol, but the controller speaks version %d: upgrade the %s",
                            version, VERSION, version > VERSION ? "controller" : "switch"));
        }
    }
}
