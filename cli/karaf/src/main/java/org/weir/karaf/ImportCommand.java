package org.weir.karaf;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.FileCompleter;
import org.weir.api.Configuration;
import org.weir.api.Precondition;

@Service
@Command(
        scope = "weir",
        name = "import",
        description = "Applies what weir:export has printed, as one change")
public class ImportCommand extends WeirCommand {
    @Argument(
            name = "json",
            description = "A file on the controller, or the JSON itself in quotes",
            required = true)
    @Completion(FileCompleter.class)
    String json;

    @Option(name = "--replace", description = "Also removes whatever it does not have")
    boolean replace;

    @Override
    void run() {
        String given = readJson(json);
        show(
                weir().configure(
                                now -> replace ? Configuration.read(given) : now.plus(given),
                                Precondition.NONE),
                () -> {});
    }
}
