package org.weir.karaf;

import com.google.common.collect.Lists;
import java.util.List;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Completion;
import org.weir.api.Explanation;

/** A command whose first argument is a pipeline. */
abstract class PipelineCommand extends WeirCommand {
    @Argument(index = 0, name = "name", description = "The pipeline's name", required = true)
    @Completion(PipelineCompleter.class)
    String name;

    void show(Explanation plan) {
        show(
                plan,
                () -> {
                    table(
                            "stage, on, events/s, operators",
                            plan.stages,
                            each ->
                                    List.of(
                                            each.name,
                                            each.devices,
                                            each.demand.eventsPerSecond,
                                            Lists.transform(
                                                    each.operators, operator -> operator.kind)));
                    if (!plan.chain.isEmpty()) {
                        line("");
                        table(
                                "statement, chain, runs, on, standby",
                                plan.chain,
                                each ->
                                        List.of(
                                                each.statement,
                                                each.name,
                                                each.parallel ? "beside" : "in line",
                                                each.replicas,
                                                each.standby));
                    }
                    line("");
                    table(
                            "from, to, bytes/s, way",
                            plan.paths,
                            each ->
                                    List.of(
                                            each.from,
                                            each.to,
                                            each.bytesPerSecond,
                                            Lists.transform(
                                                    each.links, ends -> String.join(">", ends))));
                    line("");
                    line(
                            String.format(
                                    "Bytes a second times link cost, %s: %d with Weir, and %d to a broker beside the receiver.",
                                    plan.traffic.measured ? "measured" : "estimated",
                                    plan.traffic.weir,
                                    plan.traffic.broker));
                    if (!plan.trouble.isEmpty()) {
                        line("But " + plan.trouble + ".");
                    }
                });
    }
}
