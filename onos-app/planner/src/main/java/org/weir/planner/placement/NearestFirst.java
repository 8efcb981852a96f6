package org.weir.planner.placement;

import com.google.common.primitives.Longs;

/** A heap of switches by cost. It boxes nothing, since one link change may run it 1,000 times. */
final class NearestFirst {
    /** The bits of a cost, which order as the cost does, above an index. */
    private long[] entries = new long[64];

    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    void add(int index, float cost) {
        long entry = (long) Float.floatToRawIntBits(cost) << Integer.SIZE | index;
        entries = Longs.ensureCapacity(entries, size + 1, size);
        int at = size++;
        for (; at > 0 && entries[(at - 1) / 2] > entry; at = (at - 1) / 2) {
            entries[at] = entries[(at - 1) / 2];
        }
        entries[at] = entry;
    }

    float leastCost() {
        return Float.intBitsToFloat((int) (entries[0] >> Integer.SIZE));
    }

    int remove() {
        int nearest = (int) entries[0];
        long last = entries[--size];
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size && entries[child + 1] < entries[child]) {
                child++;
            }
            if (entries[child] >= last) {
                break;
            }
            entries[at] = entries[child];
            at = child;
        }
        entries[at] = last;
        return nearest;
    }
}
