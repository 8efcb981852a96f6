package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.FlowAction;

@Service
@Command(
        scope = "weir",
        name = "actions",
        description = "Lists the flows that results have acted on, while that lasts")
public class ActionsCommand extends WeirCommand {
    @Override
    void run() {
        List<FlowAction> actions = weir().actions();
        show(
                actions,
                () ->
                        table(
                                "pipeline, statement, action, flow, until",
                                actions,
                                each ->
                                        List.of(
                                                each.pipeline,
                                                each.statement,
                                                each.action,
                                                each.flow,
                                                each.until)));
    }
}
