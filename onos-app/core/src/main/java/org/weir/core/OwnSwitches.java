package org.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Lists;
import com.google.common.collect.MapMaker;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import javax.annotation.Nullable;
import org.onosproject.net.PortNumber;
import org.onosproject.net.packet.PacketContext;
import org.onosproject.net.packet.PacketProcessor;
import org.onosproject.openflow.controller.Dpid;
import org.onosproject.openflow.controller.OpenFlowController;
import org.onosproject.openflow.controller.OpenFlowMessageListener;
import org.onosproject.openflow.controller.OpenFlowSwitch;
import org.projectfloodlight.openflow.protocol.OFMessage;
import org.projectfloodlight.openflow.protocol.OFType;
import org.projectfloodlight.openflow.protocol.OFVersion;

/** The switches that this node is the master of, over ONOS's own OpenFlow connections. */
final class OwnSwitches extends Southbound implements PacketProcessor, OpenFlowMessageListener {

    private static final int TYPE_OFFSET = 12;

    /** ONOS drops packet-ins when it is busy, so a request is repeated. */
    private static final int ATTEMPTS = 5;

    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final long GLANCE_MILLIS = 50;

    /** Far from the transaction ids of ONOS's flow batches, which count up from 1. */
    private static final long FIRST_XID = 0xe700_0000L;

    private final OpenFlowController controller;
    private final AtomicInteger counter = new AtomicInteger();
    private final Map<OpenFlowSwitch, Long> numbers = new MapMaker().weakKeys().makeMap();

    /** Each holds chunks and OpenFlow messages. The low half of an exchange's id is its xid. */
    private final Map<Long, Inbox> inboxes = new ConcurrentHashMap<>();

    private final class Inbox implements AutoCloseable {
        final long xid = FIRST_XID | (counter.incrementAndGet() & 0xff_ffff);
        final long exchange = (long) ThreadLocalRandom.current().nextInt() << 32 | xid;
        final BlockingQueue<Object> answers = new LinkedBlockingQueue<>();
        final long dpid;

        Inbox(long dpid) {
            this.dpid = dpid;
            inboxes.put(xid, this);
        }

        /** Returns null after the time is up. Throws at an OpenFlow error. */
        @Nullable
        Object take(Duration patience) {
            try {
                Object answer = null;
                for (long left = patience.toMillis();
                        answer == null && left > 0;
                        left -= GLANCE_MILLIS) {
                    answer = answers.poll(GLANCE_MILLIS, MILLISECONDS);
                    if (answer == null) {
                        connection(dpid); // A switch that has gone must not hold up its failover.
                    }
                }
                if (answer instanceof OFMessage && ((OFMessage) answer).getType() == OFType.ERROR) {
                    throw new SwitchException(
                            dpid, true, answer.toString().replaceFirst("(?s), data=.*", ")"));
                }
                return answer;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SwitchException(dpid, false, "was left, since Weir is stopping");
            }
        }

        @Override
        public void close() {
            inboxes.remove(xid);
        }
    }

    OwnSwitches(OpenFlowController controller) {
        this.controller = controller;
    }

    @Override
    Map<Long, Long> connections() {
        Map<Long, Long> found = new HashMap<>();
        for (OpenFlowSwitch connection : controller.getMasterSwitches()) {
            if (connection.isConnected()
                    && connection.factory().getVersion().compareTo(OFVersion.OF_13) >= 0) {
                found.put(
                        connection.getId(),
                        numbers.computeIfAbsent(
                                connection, unused -> ThreadLocalRandom.current().nextLong()));
            }
        }
        return found;
    }

    private OpenFlowSwitch connection(long dpid) {
        OpenFlowSwitch connection = controller.getMasterSwitch(new Dpid(dpid));
        if (connection == null || !connection.isConnected()) {
            throw new SwitchException(dpid, false, "is not connected");
        }
        return connection;
    }

    private void send(Inbox inbox, RawMessage.Kind kind, List<byte[]> bodies) {
        OpenFlowSwitch connection = connection(inbox.dpid);
        List<OFMessage> messages = new ArrayList<>();
        for (byte[] body : bodies) {
            messages.add(new RawMessage(connection.factory().getVersion(), inbox.xid, kind, body));
        }
        connection.sendMsg(messages);
    }

    @Override
    void modify(long dpid, RawMessage.Kind kind, List<byte[]> mods) {
        try (Inbox inbox = new Inbox(dpid)) {
            send(inbox, kind, mods);
            OpenFlowSwitch connection = connection(dpid);
            connection.sendMsg(
                    connection.factory().buildBarrierRequest().setXid(inbox.xid).build());
            if (inbox.take(PATIENCE.multipliedBy(ATTEMPTS)) == null) {
                throw new SwitchException(dpid, false, "does not answer");
            }
        }
    }

    @Override
    void emit(long dpid, byte[] packetOut) {
        try (Inbox inbox = new Inbox(dpid)) {
            send(inbox, RawMessage.Kind.PACKET_OUT, List.of(packetOut));
        }
    }

    @Override
    String ask(long dpid, String command) {
        byte[] text = command.getBytes(UTF_8);
        try (Inbox inbox = new Inbox(dpid)) {
            int count = (text.length + Chunk.MAX_DATA - 1) / Chunk.MAX_DATA;
            List<Chunk> request = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                byte[] data =
                        Arrays.copyOfRange(
                                text,
                                i * Chunk.MAX_DATA,
                                Math.min(text.length, (i + 1) * Chunk.MAX_DATA));
                request.add(new Chunk(Chunk.REQUEST, inbox.exchange, i, count, data));
            }

            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            Chunk chunk = fetch(inbox, request, 0);
            reply.writeBytes(chunk.data);
            while (chunk.index + 1 < chunk.count) {
                int index = chunk.index + 1;
                chunk =
                        fetch(
                                inbox,
                                List.of(
                                        new Chunk(
                                                Chunk.PULL, inbox.exchange, index, 0, new byte[0])),
                                index);
                reply.writeBytes(chunk.data);
            }
            return reply.toString(UTF_8);
        }
    }

    private Chunk fetch(Inbox inbox, List<Chunk> request, int index) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            send(inbox, RawMessage.Kind.EVENT_REQUEST, Lists.transform(request, Chunk::encode));
            for (Object answer = inbox.take(PATIENCE);
                    answer instanceof Chunk;
                    answer = inbox.take(PATIENCE)) {
                Chunk chunk = (Chunk) answer;
                chunk.checkVersion(inbox.dpid);
                if (chunk.type == Chunk.ERROR) {
                    // Only the first chunk can be a verdict. Later, an error means that the reply
                    // is gone.
                    throw new SwitchException(
                            inbox.dpid, index == 0, new String(chunk.data, UTF_8));
                } else if (chunk.index == index) {
                    return chunk;
                }
            }
        }
        throw new SwitchException(inbox.dpid, false, "does not answer");
    }

    /** Blocks every reply, or other apps would flood it. One from a host is no reply. */
    @Override
    public void process(PacketContext context) {
        ByteBuffer frame = context.inPacket().unparsed().duplicate();
        var from = context.inPacket().receivedFrom();
        if ((int) from.port().toLong() != (int) PortNumber.CONTROLLER.toLong()
                || frame.limit() < FRAME_HEADER
                || Short.toUnsignedInt(frame.getShort(TYPE_OFFSET)) != ETHER_TYPE) {
            return;
        }
        context.block();
        Chunk.decode(frame.position(FRAME_HEADER))
                .ifPresent(
                        chunk -> {
                            Inbox inbox = inboxes.get(chunk.exchange & 0xffff_ffffL);
                            if (inbox != null
                                    && inbox.exchange == chunk.exchange
                                    && inbox.dpid == Devices.dpid(from.deviceId())) {
                                inbox.answers.add(chunk);
                            }
                        });
    }

    @Override
    public void handleIncomingMessage(Dpid dpid, OFMessage message) {
        if (message.getType() == OFType.ERROR || message.getType() == OFType.BARRIER_REPLY) {
            Inbox inbox = inboxes.get(message.getXid());
            if (inbox != null && inbox.dpid == dpid.value()) {
                inbox.answers.add(message);
            }
        }
    }

    @Override
    public void handleOutgoingMessage(Dpid dpid, List<OFMessage> messages) {}
}
