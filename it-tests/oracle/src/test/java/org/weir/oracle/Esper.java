package org.weir.oracle;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.common.client.EventBean;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.common.client.hook.exception.ExceptionHandler;
import com.espertech.esper.common.client.hook.exception.ExceptionHandlerFactory;
import com.espertech.esper.common.client.hook.exception.ExceptionHandlerFactoryContext;
import com.espertech.esper.common.client.util.EventTypeBusModifier;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPDeployment;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Esper, with its default settings, on a controlled clock. It reports the last statement's rows.
 */
final class Esper implements AutoCloseable {
    static final long EPOCH = 1_700_000_000_000L;
    static final ObjectMapper JSON = new ObjectMapper();

    private final EPRuntime runtime;
    private final String deployment;
    private List<Map<String, Object>> rows = new ArrayList<>();

    private static Configuration configuration() {
        Configuration configuration = new Configuration();
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        configuration.getRuntime().getExceptionHandling().addClass(Rethrow.class);
        configuration.getCompiler().getByteCode().setAccessModifiersPublic();
        configuration.getCompiler().getByteCode().setBusModifierEventType(EventTypeBusModifier.BUS);
        configuration.getCompiler().getByteCode().setThreadPoolCompilerNumThreads(0);
        return configuration;
    }

    /** Takes Weir's annotations off first. */
    static EPCompiled compile(String epl) throws EPCompileException {
        String plain =
                epl.replaceAll("@(Source|Sink|Field|State|Place)\\((?:'[^']*'|[^')])*\\)", "");
        return EPCompilerProvider.getCompiler()
                .compile(plain, new CompilerArguments(configuration()));
    }

    Esper(EPCompiled compiled) throws EPDeployException {
        runtime = EPRuntimeProvider.getDefaultRuntime(configuration());
        runtime.getEventService().advanceTime(EPOCH);
        EPDeployment deployed;
        try {
            deployed = runtime.getDeploymentService().deploy(compiled);
        } catch (EPDeployException | RuntimeException e) {
            runtime.destroy();
            throw e;
        }
        deployment = deployed.getDeploymentId();
        EPStatement[] statements = deployed.getStatements();
        statements[statements.length - 1].addListener(
                (events, old, statement, unused) -> {
                    for (EventBean event : events == null ? new EventBean[0] : events) {
                        Map<String, Object> row = new LinkedHashMap<>();
                        for (String name : event.getEventType().getPropertyNames()) {
                            row.put(name, event.get(name));
                        }
                        rows.add(row);
                    }
                });
    }

    /** Esper would only log a statement's exception, and go on without its rows. */
    public static final class Rethrow implements ExceptionHandlerFactory {
        @Override
        public ExceptionHandler getHandler(ExceptionHandlerFactoryContext context) {
            return failure -> {
                throw new IllegalStateException(failure.getEpl(), failure.getThrowable());
            };
        }
    }

    private List<Map<String, Object>> takeRows() {
        List<Map<String, Object>> taken = rows;
        rows = new ArrayList<>();
        return taken;
    }

    List<Map<String, Object>> send(String schema, Map<String, Object> event) {
        runtime.getEventService().sendEventMap(new HashMap<>(event), schema);
        return takeRows();
    }

    /** Returns the rows of each millisecond in which a timer fired. */
    List<List<Map<String, Object>>> waitUntil(long time) {
        var events = runtime.getEventService();
        List<List<Map<String, Object>>> ticks = new ArrayList<>();
        for (Long due = events.getNextScheduledTime();
                due != null && due <= time;
                due = events.getNextScheduledTime()) {
            events.advanceTime(due);
            ticks.add(takeRows());
        }
        events.advanceTime(time);
        return ticks;
    }

    Map<String, Object> typed(String schema, JsonNode json) {
        var type = runtime.getEventTypeService().getEventType(deployment, schema);
        Map<String, Object> event = new HashMap<>();
        for (String field : type.getPropertyNames()) {
            event.put(field, JSON.convertValue(json.get(field), type.getPropertyType(field)));
        }
        return event;
    }

    @Override
    public void close() {
        runtime.destroy();
    }

    /**
     * Takes an EPL file, a file of JSON events that all arrive at once, and milliseconds to wait.
     */
    public static void main(String[] arguments) throws Exception {
        try (Esper esper = new Esper(compile(Files.readString(Path.of(arguments[0]))))) {
            List<Map<String, Object>> all = new ArrayList<>();
            for (String line : Files.readAllLines(Path.of(arguments[1]))) {
                JsonNode json = JSON.readTree(line);
                String schema = json.get("_schema").asText();
                all.addAll(esper.send(schema, esper.typed(schema, json)));
            }
            esper.waitUntil(EPOCH + Long.parseLong(arguments[2])).forEach(all::addAll);
            System.out.println(JSON.writeValueAsString(all));
        }
    }
}
