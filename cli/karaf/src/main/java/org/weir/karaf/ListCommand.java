package org.weir.karaf;

import com.google.common.collect.Iterables;
import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.PipelineStatus;

@Service
@Command(scope = "weir", name = "list", description = "Lists the pipelines")
public class ListCommand extends WeirCommand {
    @Override
    void run() {
        List<PipelineStatus> pipelines = weir().pipelines();
        show(
                pipelines,
                () ->
                        table(
                                "name, version, sources, sinks, switches, state",
                                pipelines,
                                each ->
                                        List.of(
                                                each.name,
                                                each.version,
                                                Iterables.limit(each.sources, 3),
                                                Iterables.limit(each.sinks, 3),
                                                each.switches.size(),
                                                state(each))));
    }
}
