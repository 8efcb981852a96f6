package org.weir.karaf;

import static java.util.stream.Collectors.toList;

import com.google.common.base.Stopwatch;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.onosproject.cli.AbstractChoicesCompleter;
import org.weir.api.Sample;
import org.weir.api.State;

@Service
@Command(
        scope = "weir",
        name = "tail",
        description = "Prints a live sample of a stream, until Ctrl-C")
public class TailCommand extends PipelineCommand {
    private static final long POLL_MILLIS = 500;

    @Service
    public static class Streams extends AbstractChoicesCompleter {
        @Override
        protected List<String> choices() {
            List<String> words = Arrays.asList(commandLine.getArguments());
            return weir().pipelines().stream()
                    .filter(each -> words.contains(each.name) && each.state != State.FAILED)
                    .flatMap(each -> weir().explain(each.name, null).streams.stream())
                    .collect(toList());
        }
    }

    @Argument(
            index = 1,
            name = "stream",
            description = "A source, a stream or a statement. The default is the last statement")
    @Completion(Streams.class)
    String stream = "";

    @Option(name = "-n", aliases = "--count", description = "Ends after so many rows")
    long count = Long.MAX_VALUE;

    /** A session that has closed interrupts nothing while there is nothing to print. */
    @Option(name = "--timeout", description = "Ends after so many seconds")
    long seconds = 3600;

    @Override
    void run() throws InterruptedException {
        var watch = Stopwatch.createStarted();
        long after = 0;
        while (count > 0 && watch.elapsed(TimeUnit.SECONDS) < seconds && !System.out.checkError()) {
            for (Sample sample : weir().tail(name, stream, after)) {
                if (count-- > 0) {
                    show(
                            sample,
                            () -> line(sample.time + "  " + sample.device + "  " + sample.text));
                }
                after = sample.number;
            }
            Thread.sleep(count > 0 ? POLL_MILLIS : 0);
        }
    }
}
