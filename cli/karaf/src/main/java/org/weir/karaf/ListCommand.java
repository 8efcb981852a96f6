package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.PipelineStatus;

@Service
@Command(scope = "weir", name = "list", description = "Lists the pipelines")
public class ListCommand extends WeirCommand {
    @Override
    protected void doExecute() {
        List<PipelineStatus> pipelines = weir().pipelines();
        show(pipelines, () -> pipelines.forEach(this::print));
    }
}
