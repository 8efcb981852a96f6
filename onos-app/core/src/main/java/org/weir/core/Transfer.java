package org.weir.core;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.List;

/** Copies one operator's state from a switch or to one, a piece at a time. */
final class Transfer {
    private static final String PIECE = "piece\n";

    private Transfer() {}

    /** Takes a snapshot now, whose pieces are read as they are asked for. */
    static Iterator<String> snapshot(Southbound southbound, long dpid, long operator) {
        southbound.askWhenFree(dpid, Southbound.command("snapshot", List.of(operator)));
        return new AbstractIterator<>() {
            private long offset;

            @Override
            protected String computeNext() {
                String piece =
                        southbound.askWhenFree(dpid, "read " + offset).substring(PIECE.length());
                offset += piece.length();
                return piece.isEmpty() ? endOfData() : piece;
            }
        };
    }

    static void load(Southbound southbound, long dpid, long operator, Iterator<String> pieces) {
        for (long offset = 0; pieces.hasNext(); ) {
            String piece = pieces.next();
            southbound.askWhenFree(dpid, "write " + offset + "\n" + piece);
            offset += piece.length();
        }
        southbound.askWhenFree(dpid, Southbound.command("load", List.of(operator)));
    }
}
