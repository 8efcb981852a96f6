package org.weir.karaf;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Statistics;

@Service
@Command(scope = "weir", name = "stats", description = "Shows the operators' counters")
public class StatsCommand extends WeirCommand {
    private static final Set<String> MAIN = Set.of("in", "passed", "filtered");

    @Argument(name = "name", description = "One pipeline's name")
    @Completion(PipelineCompleter.class)
    @Nullable
    String name;

    @Override
    void run() {
        Statistics statistics = weir().statistics(name);
        show(
                statistics,
                () -> {
                    table(
                            "pipeline, switch, operator, for, in, passed, filtered, other counters",
                            statistics.operators,
                            StatsCommand::cells);
                    statistics.ports.forEach(
                            each ->
                                    line(
                                            "Port "
                                                    + each.port
                                                    + " of "
                                                    + each.device
                                                    + ": "
                                                    + each.counters));
                    statistics.silent.forEach(
                            each ->
                                    error(
                                            "%s does not answer, so its counters are missing.",
                                            each));
                });
    }

    private static List<Object> cells(Statistics.Operator each) {
        Map<String, Long> counters = each.counters;
        return List.of(
                each.pipeline,
                each.device,
                each.kind,
                each.name,
                counters.getOrDefault("in", 0L),
                counters.getOrDefault("passed", 0L),
                counters.getOrDefault("filtered", 0L),
                Maps.filterKeys(counters, key -> !MAIN.contains(key)).entrySet());
    }
}
