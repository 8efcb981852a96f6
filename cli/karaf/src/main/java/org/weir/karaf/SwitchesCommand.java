package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.NetworkStatus;

@Service
@Command(
        scope = "weir",
        name = "switches",
        description = "Lists the switches, with their stages and their use of capacity")
public class SwitchesCommand extends WeirCommand {
    @Override
    void run() {
        List<NetworkStatus.Switch> switches = weir().network().switches;
        show(
                switches,
                () ->
                        table(
                                "switch, state, events/s, state bytes, stages",
                                switches,
                                each ->
                                        List.of(
                                                each.device,
                                                !each.connected
                                                        ? "not connected"
                                                        : !each.patched
                                                                ? "unpatched"
                                                                : each.drained
                                                                        ? "drained"
                                                                        : "ready",
                                                use(
                                                        each.used.eventsPerSecond,
                                                        each.capacity.eventsPerSecond),
                                                use(each.used.stateBytes, each.capacity.stateBytes),
                                                String.join("; ", each.stages))));
    }

    private static String use(long used, long limit) {
        return used + (limit == 0 ? "" : "/" + limit);
    }
}
