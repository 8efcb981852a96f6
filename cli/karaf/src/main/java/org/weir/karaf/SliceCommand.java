package org.weir.karaf;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Facility;

@Service
@Command(
        scope = "weir",
        name = "slice",
        description = "Sets apart ports or VLANs, with addresses and names of their own")
public class SliceCommand extends FacilityCommand {
    @Service
    public static class SliceNames extends FacilityCommand.Names {
        public SliceNames() {
            super(Facility.SLICE);
        }
    }

    @Argument(
            index = 0,
            name = "name",
            description = "What has this name is replaced",
            required = true)
    @Completion(SliceNames.class)
    String name;

    @Option(
            name = "--port",
            description = "One that it owns, such as s1/2. Repeat it for more",
            multiValued = true)
    @Nullable
    List<String> ports;

    @Option(
            name = "--vlan",
            description = "One that it owns. Repeat it for more",
            multiValued = true)
    @Nullable
    List<Long> vlans;

    @Option(name = "--operators", description = "Its quota of operators")
    @Nullable
    Long operators;

    @Option(name = "--state-bytes", description = "Its quota of state")
    @Nullable
    Long stateBytes;

    @Option(name = "--bits-per-second", description = "What its hosts may send into one switch")
    @Nullable
    Long bitsPerSecond;

    @Override
    void run() {
        Map<String, Object> settings = new HashMap<>();
        settings.put("ports", ports);
        settings.put("vlans", vlans);
        settings.put("operators", operators);
        settings.put("stateBytes", stateBytes);
        settings.put("bitsPerSecond", bitsPerSecond);
        change(Facility.SLICE, name, settings);
    }
}
