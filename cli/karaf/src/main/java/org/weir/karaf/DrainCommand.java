package org.weir.karaf;

import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(scope = "weir", name = "drain", description = "Moves every stage off a switch")
public class DrainCommand extends SwitchCommand {
    @Override
    void run() {
        weir().drain(device);
        show(Map.of("switch", device, "drained", true), () -> {});
    }
}
