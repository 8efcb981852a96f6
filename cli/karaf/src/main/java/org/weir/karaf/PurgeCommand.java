package org.weir.karaf;

import java.util.List;
import java.util.Map;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;

@Service
@Command(
        scope = "weir",
        name = "purge",
        description = "Removes all that is configured, with its state, and cleans the switches")
public class PurgeCommand extends WeirCommand {
    @Override
    void run() {
        List<String> absent = weir().purge();
        show(
                Map.of("absent", absent),
                () -> absent.forEach(device -> line(device + " is cleaned when it connects.")));
    }
}
