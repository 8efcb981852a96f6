package org.weir.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.onlab.packet.Ethernet;
import org.onlab.util.Tools;
import org.onosproject.net.ConnectPoint;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.weir.planner.Labels;
import org.weir.planner.flow.Actions;

/** Passes the frames that are meant for the leader on to it, and keeps Weir's from other apps. */
final class PacketIns implements PacketProcessor, AutoCloseable {
    private static final int MOST_WAITING = 10_000;

    private final Front front;
    private final ExecutorService courier =
            new ThreadPoolExecutor(
                    1,
                    1,
                    0,
                    MILLISECONDS,
                    new ArrayBlockingQueue<>(MOST_WAITING),
                    Tools.groupedThreads("weir", "packets"),
                    new ThreadPoolExecutor.DiscardOldestPolicy());

    PacketIns(Front front) {
        this.front = front;
    }

    /**
     * A switch that lacks the rules sends labelled frames to ONOS. Other apps would flood them, to
     * hosts and back into the network, without end.
     */
    @Override
    public void process(PacketContext context) {
        ConnectPoint from = context.inPacket().receivedFrom();
        Ethernet frame = context.inPacket().parsed();
        if (frame == null || !Devices.isOpenFlow(from.deviceId())) {
            return;
        }
        int port = (int) from.port().toLong();
        boolean isLabelled =
                Labels.mark(frame.getSourceMAC().toLong(), frame.getDestinationMAC().toLong());
        boolean isForLeader =
                isLabelled
                        ? port == Actions.CONTROLLER
                                || frame.getDestinationMAC().toLong() == Labels.ECHOED
                        : Datagram.in(frame).filter(RollCall::isAnswer).isPresent();
        if (isLabelled || isForLeader) {
            context.block();
        }
        if (isForLeader) {
            ByteBuffer bytes = context.inPacket().unparsed().duplicate().rewind();
            byte[] copy = new byte[bytes.remaining()];
            bytes.get(copy);
            courier.execute(
                    () ->
                            front.tell(
                                    leading ->
                                            leading.hear(
                                                    Devices.dpid(from.deviceId()), port, copy)));
        }
    }

    @Override
    public void close() {
        courier.shutdownNow();
    }
}
