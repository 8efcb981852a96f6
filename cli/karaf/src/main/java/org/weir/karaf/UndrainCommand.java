package org.weir.karaf;

import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(scope = "weir", name = "undrain", description = "Lets a switch hold stages again")
public class UndrainCommand extends SwitchCommand {
    @Override
    void run() {
        weir().undrain(device);
        show(Map.of("switch", device, "drained", false), () -> {});
    }
}
