package org.weir.karaf;

import java.util.List;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.weir.api.Facility;
import org.weir.api.FacilityStatus;

/** Lists the processors, the slices or the tunnels. */
abstract class FacilityListCommand extends WeirCommand {
    private final Facility kind;

    FacilityListCommand(Facility kind) {
        this.kind = kind;
    }

    @Override
    void run() {
        List<FacilityStatus> all = weir().facilities(kind);
        show(all, () -> table(FacilityCommand.HEADER, all, FacilityCommand::cells));
    }

    @Service
    @Command(
            scope = "weir",
            name = "processors",
            description = "Lists the processors, and whether they answer")
    public static class Processors extends FacilityListCommand {
        public Processors() {
            super(Facility.PROCESSOR);
        }
    }

    @Service
    @Command(
            scope = "weir",
            name = "slices",
            description = "Lists the slices, and their use of quotas")
    public static class Slices extends FacilityListCommand {
        public Slices() {
            super(Facility.SLICE);
        }
    }

    @Service
    @Command(scope = "weir", name = "tunnels", description = "Lists the tunnels")
    public static class Tunnels extends FacilityListCommand {
        public Tunnels() {
            super(Facility.TUNNEL);
        }
    }
}
