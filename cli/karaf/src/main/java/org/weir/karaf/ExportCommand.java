package org.weir.karaf;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Json;

@Service
@Command(scope = "weir", name = "export", description = "Prints all that is configured, as JSON")
public class ExportCommand extends WeirCommand {
    @Override
    void run() {
        print("%s", Json.write(weir().configuration()));
    }
}
