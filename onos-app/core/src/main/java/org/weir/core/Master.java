package org.weir.core;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** What each node does for the leader, to the switches that it is the master of. */
interface Master {
    Map<Long, Long> connections(long term);

    String ask(long term, long dpid, String command);

    void modify(long term, long dpid, RawMessage.Kind kind, List<byte[]> bodies);

    void emit(long term, long dpid, byte[] packetOut);

    /** Once it has heard of a leader, it refuses all earlier ones. */
    final class Fenced implements Master {
        private final Southbound own;
        private final AtomicLong latest = new AtomicLong();

        Fenced(Southbound own) {
            this.own = own;
        }

        private Southbound of(long term) {
            if (latest.accumulateAndGet(term, Math::max) > term) {
                throw Ledger.deposed();
            }
            return own;
        }

        @Override
        public Map<Long, Long> connections(long term) {
            return of(term).connections();
        }

        @Override
        public String ask(long term, long dpid, String command) {
            return of(term).ask(dpid, command);
        }

        @Override
        public void modify(long term, long dpid, RawMessage.Kind kind, List<byte[]> bodies) {
            of(term).modify(dpid, kind, bodies);
        }

        @Override
        public void emit(long term, long dpid, byte[] packetOut) {
            of(term).emit(dpid, packetOut);
        }
    }
}
