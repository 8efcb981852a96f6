package org.weir.karaf;

import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.weir.api.PipelineStatus;
import org.weir.api.Precondition;

@Service
@Command(scope = "weir", name = "apply", description = "Creates or replaces a pipeline")
public class ApplyCommand extends PipelineCommand {
    @Argument(
            index = 1,
            name = "epl",
            description = "A file on the controller, or the EPL itself in quotes",
            required = true)
    @Completion(FileCompleter.class)
    String epl;

    @Option(
            name = "--dry-run",
            description = "Refuses as applying would, or else explains. Deploys nothing")
    boolean dryRun;

    @Option(
            name = "--if-version",
            description = "Refuses unless the pipeline has this version, as weir:list shows it")
    @Nullable
    String version;

    @Override
    void run() {
        Precondition expected = new Precondition(version, null);
        if (dryRun) {
            show(weir().dryRun(name, readEpl(epl), expected));
        } else {
            PipelineStatus pipeline = weir().apply(name, readEpl(epl), expected);
            show(pipeline, () -> line(name + ": " + state(pipeline)));
        }
    }
}
