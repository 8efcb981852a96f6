package org.weir.planner.flow;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;

/** A flow entry, and the bodies of the Nicira flow mods that add and delete it. */
public final class Flow {
    /** Switches keep flows with such cookies from the controller, which would delete them. */
    private static final long COOKIE_PREFIX = 0xe7e7L << 48;

    private static final int ADD = 0;
    private static final int DELETE = 3;
    private static final int ALL_TABLES = 0xff;
    private static final int NONE = -1;
    private static final int NXM_COOKIE = 0x0001_3c08;
    private static final int APPLY_ACTIONS = 4;
    private static final int INSTRUCTION_HEADER = 8;

    /** A hash of the whole entry, so a switch's cookies tell which entries it has. */
    public final long cookie;

    public final int table;

    private final byte[] addition;

    public Flow(int table, int priority, Match match, Actions actions) {
        this(table, priority, match, actions, Duration.ZERO, 0);
    }

    /** The switch removes it after its life. Another version of it starts that time anew. */
    public Flow(
            int table, int priority, Match match, Actions actions, Duration life, long version) {
        this.table = table;
        ByteArrayDataOutput out = flowMod(table, ADD, priority, life, match.encode());
        byte[] list = actions.encode();
        if (list.length > 0) {
            out.writeShort(APPLY_ACTIONS);
            out.writeShort(INSTRUCTION_HEADER + list.length);
            out.writeInt(0);
            out.write(list);
        }
        addition = out.toByteArray();
        cookie =
                COOKIE_PREFIX
                        | Hashing.sha256()
                                        .newHasher()
                                        .putBytes(addition)
                                        .putLong(version)
                                        .hash()
                                        .asLong()
                                >>> 16;
        ByteBuffer.wrap(addition).putLong(cookie);
    }

    public byte[] addition() {
        return addition.clone();
    }

    public static byte[] deletion(long cookie) {
        byte[] match = Bytes.concat(Ints.toByteArray(NXM_COOKIE), Longs.toByteArray(cookie));
        return flowMod(ALL_TABLES, DELETE, 0, Duration.ZERO, match).toByteArray();
    }

    private static ByteArrayDataOutput flowMod(
            int table, int command, int priority, Duration life, byte[] match) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeLong(0); // Cookie.
        out.writeByte(table);
        out.writeByte(command);
        out.writeShort(0); // Idle time-out.
        out.writeShort((int) life.toSeconds());
        out.writeShort(priority);
        out.writeInt(NONE); // Buffer.
        out.writeShort(NONE); // Output port.
        out.writeShort(0); // Flags.
        out.writeShort(match.length);
        out.write(new byte[6]);
        out.write(Arrays.copyOf(match, padded(match.length)));
        return out;
    }

    static int padded(int length) {
        return (length + 7) & ~7;
    }
}
