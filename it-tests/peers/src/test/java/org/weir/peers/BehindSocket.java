package org.weir.peers;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.socket.DatagramPacket;
import io.netty.util.ResourceLeakDetector;
import io.siddhi.core.SiddhiManager;
import io.siddhi.core.event.Event;
import io.siddhi.core.stream.output.StreamCallback;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;

/**
 * A broker around "esper" or "siddhi", which also takes the filter's limit and the consumer's port.
 * Standard input is its socket. Netty reads and writes that in batches.
 */
public final class BehindSocket extends ChannelInboundHandlerAdapter {
    private static final int DATAGRAM = 64;
    private static final int BURST = 256;

    private final EpollDatagramChannel channel = new EpollDatagramChannel(0);
    private final InetSocketAddress consumer;
    private final Consumer<Object[]> engine;

    private BehindSocket(String name, String limit, int port) throws Exception {
        consumer = new InetSocketAddress("127.0.0.1", port);
        engine =
                name.equals("esper")
                        ? EsperQuery.start("select raw from T(v > " + limit + ")", this::send)
                        : siddhi(limit);
    }

    private Consumer<Object[]> siddhi(String limit) {
        var app =
                new SiddhiManager()
                        .createSiddhiAppRuntime(
                                "define stream T(k long, v double, raw object); from T[v > "
                                        + limit
                                        + "] select raw insert into Hot;");
        app.addCallback(
                "Hot",
                new StreamCallback() {
                    @Override
                    public void receive(Event[] events) {
                        for (Event event : events) {
                            send(event.getData());
                        }
                    }
                });
        var input = app.getInputHandler("T");
        app.start();
        return event -> {
            try {
                input.send(0, event); // With a time of its own, it reads no clock.
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private void send(Object[] row) {
        channel.write(
                new DatagramPacket(((ByteBuf) row[0]).retain(), consumer), channel.voidPromise());
    }

    /** Reads "key,value", where the value has two decimal places. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf payload = ((DatagramPacket) message).content();
        long key = 0;
        long number = 0;
        for (int i = payload.readerIndex(); i < payload.writerIndex(); i++) {
            byte next = payload.getByte(i);
            key = next == ',' ? number : key;
            number = next == ',' ? 0 : next == '.' ? number : number * 10 + next - '0';
        }
        engine.accept(new Object[] {key, (double) number / 100, payload});
        payload.release();
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        context.flush();
    }

    public static void main(String[] arguments) throws Exception {
        Logger.getRootLogger().setLevel(Level.OFF);
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        var threads = new EpollEventLoopGroup(1); // This loads what the channel needs.
        BehindSocket broker =
                new BehindSocket(arguments[0], arguments[1], Integer.parseInt(arguments[2]));
        new Bootstrap()
                .group(threads)
                .channelFactory((ChannelFactory<EpollDatagramChannel>) () -> broker.channel)
                .option(EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE, DATAGRAM)
                .option(
                        ChannelOption.RCVBUF_ALLOCATOR,
                        new FixedRecvByteBufAllocator(BURST * DATAGRAM))
                .handler(broker)
                .register()
                .sync();
        System.out.println(1); // It is ready.
    }
}
