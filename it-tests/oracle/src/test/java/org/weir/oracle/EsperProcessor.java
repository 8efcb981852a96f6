package org.weir.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Esper as one of Weir's processors. It takes an EPL file, its schema's name and a port. */
final class EsperProcessor {
    private static final int MAX_DATAGRAM = 65535;

    private EsperProcessor() {}

    public static void main(String[] arguments) throws Exception {
        try (Esper esper = new Esper(Esper.compile(Files.readString(Path.of(arguments[0]))));
                DatagramSocket socket = new DatagramSocket(Integer.parseInt(arguments[2]))) {
            socket.setReceiveBufferSize(4 << 20);
            byte[] buffer = new byte[MAX_DATAGRAM];
            while (true) {
                DatagramPacket datagram = new DatagramPacket(buffer, buffer.length);
                socket.receive(datagram);
                StringBuilder reply = new StringBuilder();
                for (String line :
                        new String(buffer, 0, datagram.getLength(), UTF_8)
                                .lines()
                                .collect(toList())) {
                    for (Map<String, Object> row :
                            esper.send(
                                    arguments[1],
                                    esper.typed(arguments[1], Esper.JSON.readTree(line)))) {
                        reply.append(Esper.JSON.writeValueAsString(row)).append('\n');
                    }
                }
                datagram.setData(reply.toString().getBytes(UTF_8));
                socket.send(datagram);
            }
        }
    }
}
