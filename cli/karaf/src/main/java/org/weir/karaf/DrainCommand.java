package org.weir.karaf;

import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(scope = "weir", name = "drain", description = "Moves every stage off a switch")
public class DrainCommand extends WeirCommand {
    @Argument(name = "switch", description = "A device id, or sN", required = true)
    @Completion(SwitchCompleter.class)
    String device;

    @Override
    protected void doExecute() {
        weir().drain(device);
    }
}
