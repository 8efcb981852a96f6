package org.weir.karaf;

import java.util.Map;
import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Precondition;

@Service
@Command(scope = "weir", name = "remove", description = "Removes a pipeline")
public class RemoveCommand extends PipelineCommand {
    @Option(name = "--if-version", description = "Refuses unless the pipeline has this version")
    @Nullable
    String version;

    @Override
    void run() {
        weir().remove(name, new Precondition(version, null));
        show(Map.of("name", name, "state", "removed"), () -> {});
    }
}
