package org.weir.oracle;
import java.util.function.UnaryOperator;
import java.util.LinkedHashMap;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Set;
import java.util.Map;
import java.io.OutputStreamWriter;
import java.io.IOException;
import static java.nio.charset.StandardCharsets.UTF_8;
import com.google.common.collect.Maps;
import org.weir.planner.Operator;
import java.util.Optional;
import java.util.ArrayList;
import org.weir.planner.Planner;
import org.weir.planner.Deployment;
import org.weir.planner.Settings;
import java.io.PrintWriter;
import java.io.InputStreamReader;
import java.util.List;
import java.io.BufferedReader;
import org.weir.planner.Network;
import com.fasterxml.jackson.databind.JsonNode;
import org.weir.planner.rule.RuleBook;
import org.weir.planner.Catalog;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/** Weir's compiler and planner, and the C engine in a process of its own, on a controlled clock. */
final class Engine implements AutoCloseable {
    static final String SINK = "@Sink(address = '10.0.0.2:9000', format = 'json', mtu = 9000)\n";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final PrintWriter commands;
    private final BufferedReader replies;

    private final UnaryOperator<String> planning = Planning.load();

Engine() throws IOException, ReflectiveOperationException {
        process = new ProcessBuilder("../../build/engine/replay").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        commands = new PrintWriter(new OutputStreamWriter(process.getOutputStream(), UTF_8), true);
        replies = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    static String source(String schema) {
        return "@Source(address = '10.0.0.100:1', format = 'json', typeField = '_schema', typeValue = '" + schema + "')\n";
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
        String changes = planning.apply(epl); run("reset"); run("change " + changes);waitUntil(Esper.EPOCH);
    }

    List<JsonNode> send(String schema, Map<String, Object> event) throws IOException {
        Map<String, Object> named = new LinkedHashMap<>(event);
        named.put("_schema", schema);
        return run("send " + JSON.writeValueAsString(named));
    }

    List<JsonNode> waitUntil(long time) throws IOException {
        return run("time " + time);
    }

    /** Exports all state and imports it again, which must change nothing. */
    void moveState() throws IOException {
        run("move");
    }

    @Override
    public void close() throws InterruptedException {
        commands.close();
        assertThat(process.waitFor()).as("the engine's exit status").isZero();
    }
}
