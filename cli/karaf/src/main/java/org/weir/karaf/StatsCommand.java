package org.weir.karaf;

import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Statistics;

@Service
@Command(scope = "weir", name = "stats", description = "Shows the operators' counters")
public class StatsCommand extends WeirCommand {
    @Argument(name = "name", description = "One pipeline's name")
    @Completion(PipelineCompleter.class)
    @Nullable
    String name;

    @Override
    protected void doExecute() {
        Statistics statistics = weir().statistics(name);
        show(statistics, () -> printAll(statistics));
    }

    private void printAll(Statistics statistics) {
        for (Statistics.Operator each : statistics.operators) {
            print(
                    "pipeline=%s, device=%s, %s=%s, %s",
                    each.pipeline, each.device, each.kind, each.name, each.counters);
        }
        statistics.ports.forEach(
                each -> print("device=%s, port=%d, %s", each.device, each.port, each.counters));
        statistics.silent.forEach(each -> error("%s does not answer", each));
    }
}
