package org.weir.karaf;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(scope = "weir", name = "remove", description = "Removes a pipeline")
public class RemoveCommand extends WeirCommand {
    @Argument(name = "name", description = "The pipeline's name", required = true)
    @Completion(PipelineCompleter.class)
    String name;

    @Override
    protected void doExecute() {
        weir().remove(name);
    }
}
