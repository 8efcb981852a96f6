package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.onlab.packet.Ethernet;
import org.weir.planner.Operator;
import org.weir.planner.flow.Actions;

/** Talks to switches. Each call blocks until its answer, and throws a {@link SwitchException}. */
abstract class Southbound {
    static final int ETHER_TYPE = 0x88b5;
    static final int FRAME_HEADER = 14;

    private static final Duration BUSY_PATIENCE = Duration.ofSeconds(60);
    private static final long POLL_MILLIS = 2;

    /** Returns a number for each connected switch, which changes when it connects again. */
    abstract Map<Long, Long> connections();

    /** Runs a command of the event protocol, and returns its reply. */
    abstract String ask(long dpid, String command);

    /** Sends messages of one kind, and waits for a barrier. */
    abstract void modify(long dpid, RawMessage.Kind kind, List<byte[]> bodies);

    /** Sends a packet-out, and waits for no barrier. */
    abstract void emit(long dpid, byte[] packetOut);

    /** Returns false if the switch is not connected. */
    boolean emit(long dpid, Actions actions, Ethernet frame) {
        try {
            emit(dpid, actions.packetOut(frame.serialize()));
            return true;
        } catch (SwitchException e) {
            return false;
        }
    }

    static String command(String name, Collection<Long> ids) {
        return name + " " + ids.stream().map(Operator::format).collect(joining(" "));
    }

    static void pause() {
        Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, MILLISECONDS);
    }

    /** Repeats a command for as long as the switch says that it is busy. */
    String askWhenFree(long dpid, String command) {
        long deadline = System.nanoTime() + BUSY_PATIENCE.toNanos();
        String reply = ask(dpid, command);
        while (reply.equals("busy\n")) {
            if (System.nanoTime() - deadline > 0) {
                throw new SwitchException(dpid, false, "stays busy");
            }
            pause();
            reply = ask(dpid, command);
        }
        return reply;
    }
}
