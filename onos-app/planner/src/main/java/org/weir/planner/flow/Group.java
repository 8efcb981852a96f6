package org.weir.planner.flow;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.List;
import java.util.Map;

/** The bodies of the group mods for a fast-failover group, as in OpenFlow 1.3. */
public final class Group {
    /** Open vSwitch's own command, which adds a group or replaces it. */
    private static final int ADD_OR_MODIFY = 0x8000;

    private static final int DELETE = 2;
    private static final int FAST_FAILOVER = 3;
    private static final int BUCKET_HEADER = 16;
    private static final int ANY_GROUP = -1;

    private Group() {}

    /** Each port that is watched has its actions. The first one that is up is taken. */
    public static byte[] addition(int id, List<Map.Entry<Integer, Actions>> buckets) {
        ByteArrayDataOutput out = groupMod(ADD_OR_MODIFY, id);
        for (Map.Entry<Integer, Actions> bucket : buckets) {
            byte[] actions = bucket.getValue().encode();
            out.writeShort(BUCKET_HEADER + actions.length);
            out.writeShort(0); // Weight.
            out.writeInt(bucket.getKey());
            out.writeInt(ANY_GROUP);
            out.writeInt(0);
            out.write(actions);
        }
        return out.toByteArray();
    }

    public static byte[] deletion(int id) {
        return groupMod(DELETE, id).toByteArray();
    }

    private static ByteArrayDataOutput groupMod(int command, int id) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeShort(command);
        out.writeByte(FAST_FAILOVER);
        out.writeByte(0);
        out.writeInt(id);
        return out;
    }
}
