package org.weir.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Weir's compiler and planner, and the C engine in a process of its own, on a controlled clock. */
final class Engine implements AutoCloseable {
    static final String SINK = "@Sink(address = '10.0.0.2:9000', format = 'json', mtu = 9000)\n";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final PrintWriter commands;
    private final BufferedReader replies;

    private final Function<String, Supplier<List<String>>> planning = Planning.load();
    private Supplier<List<String>> script = List::of;

    Engine() throws IOException, ReflectiveOperationException {
        process =
                new ProcessBuilder("../../build/engine/replay")
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        commands = new PrintWriter(new OutputStreamWriter(process.getOutputStream(), UTF_8), true);
        replies = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    static String source(String schema) {
        return "@Source(address = '10.0.0.100:1', format = 'json', typeField = '_schema', typeValue = '"
                + schema
                + "')\n";
    }

    private List<JsonNode> run(String command) throws IOException {
        commands.println(command);
        List<JsonNode> rows = new ArrayList<>();
        for (String line = replies.readLine(); !".".equals(line); line = replies.readLine()) {
            assertThat(line).as("the engine's reply to %s", command).startsWith("{");
            rows.add(JSON.readTree(line));
        }
        return rows;
    }

    void deploy(String epl) throws IOException {
        script = planning.apply(epl);
        moveState();
        waitUntil(Esper.EPOCH);
    }

    List<JsonNode> send(String schema, Map<String, Object> event) throws IOException {
        Map<String, Object> named = new LinkedHashMap<>(event);
        named.put("_schema", schema);
        return run("send 1 " + JSON.writeValueAsString(named));
    }

    List<JsonNode> waitUntil(long time) throws IOException {
        return run("time " + time);
    }

    /** Takes the next step of a move, which must change no row. */
    void moveState() throws IOException {
        for (String command : script.get()) {
            assertThat(run(command)).as("rows caused by %s", command).isEmpty();
        }
    }

    @Override
    public void close() throws InterruptedException {
        commands.close();
        assertThat(process.waitFor()).as("the engine's exit status").isZero();
    }
}
