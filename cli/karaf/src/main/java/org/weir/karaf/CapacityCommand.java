package org.weir.karaf;

import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Demand;

@Service
@Command(
        scope = "weir",
        name = "capacity",
        description = "Sets what stages may ask of a switch. A limit that is not given is lifted")
public class CapacityCommand extends SwitchCommand {
    @Option(name = "--events-per-second", description = "The events that may reach its stages")
    long events;

    @Option(name = "--state-bytes", description = "The memory that their state may take")
    long bytes;

    @Override
    void run() {
        Demand capacity = new Demand(events, bytes);
        weir().setCapacity(device, capacity);
        show(capacity, () -> {});
    }
}
