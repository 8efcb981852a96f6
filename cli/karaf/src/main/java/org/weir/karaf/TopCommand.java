package org.weir.karaf;

import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Explanation;
import org.weir.api.Throughput;

@Service
@Command(
        scope = "weir",
        name = "top",
        description = "Shows live rates each second, the busiest pipeline first, until Ctrl-C")
public class TopCommand extends WeirCommand {
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Option(
            name = "-n",
            aliases = "--count",
            description = "Ends after so many readings, and keeps each on the screen")
    @Nullable
    Long count;

    @Override
    void run() throws InterruptedException {
        for (long done = 0; (count == null || done < count) && !System.out.checkError(); done++) {
            TimeUnit.SECONDS.sleep(done == 0 ? 0 : 1);
            Throughput rates = weir().rates();
            show(
                    rates,
                    () -> {
                        System.out.print(count == null ? CLEAR_SCREEN : "");
                        table(
                                "pipeline, events/s, rows/s, drops/s, traffic saved",
                                rates.pipelines.stream()
                                        .sorted(
                                                Comparator.comparingLong(
                                                        each -> -each.eventsPerSecond))
                                        .collect(toList()),
                                each ->
                                        List.of(
                                                each.name,
                                                each.eventsPerSecond,
                                                each.rowsPerSecond,
                                                each.dropsPerSecond,
                                                saved(each.traffic)));
                    });
        }
    }

    private static String saved(Explanation.Traffic traffic) {
        return traffic.broker == 0
                ? ""
                : Math.round(100 - 100.0 * (double) traffic.weir / (double) traffic.broker) + "%";
    }
}
