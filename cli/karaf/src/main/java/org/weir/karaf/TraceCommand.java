package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Trace;

@Service
@Command(
        scope = "weir",
        name = "trace",
        description = "Shows what an event would do in a pipeline now, without touching live state")
public class TraceCommand extends PipelineCommand {
    @Argument(index = 1, name = "event", description = "The datagram's payload", required = true)
    String event;

    @Option(name = "--from", description = "The producer's IP address, or its switch")
    String producer = "";

    @Option(
            name = "--to",
            description = "The source's address and port, if the pipeline has several")
    String source = "";

    @Option(name = "--hex", description = "The event is written as hexadecimal digits")
    boolean hex;

    @Override
    void run() {
        Trace trace = weir().trace(name, new Trace.Input(event, hex, producer, source));
        show(
                trace,
                () -> {
                    table(
                            "stage, on, operator, for, verdict, gives",
                            trace.steps,
                            each ->
                                    List.of(
                                            each.stage,
                                            each.device,
                                            each.kind,
                                            each.name,
                                            each.verdict,
                                            each.rows));
                    line("");
                    trace.deliveries.forEach(each -> line("To " + each.to + ": " + each.text));
                    line(trace.end);
                    trace.caveats.forEach(this::line);
                });
    }
}
