package org.weir.karaf;

import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(scope = "weir", name = "show", description = "Prints a pipeline's text")
public class ShowCommand extends PipelineCommand {
    @Override
    void run() {
        String epl = weir().epl(name);
        show(
                Map.of("name", name, "epl", epl),
                () -> epl.replace("\t", "    ").lines().forEach(this::line));
    }
}
