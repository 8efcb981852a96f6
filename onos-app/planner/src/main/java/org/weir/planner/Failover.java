package org.weir.planner;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;
import org.weir.planner.flow.Actions;
import org.weir.planner.flow.Group;
import org.weir.planner.flow.Oxm;

/** A group that sends frames on a detour while their port is down. */
public final class Failover {
    /** Switches keep groups with such ids from the controller, which would delete them. */
    private static final int GROUP_PREFIX = 0xe7e7_0000;

    public final int port;
    public final int backupPort;

    /** The source MAC that marks the detour. */
    public final long label;

    Failover(int port, int backupPort, long label) {
        this.port = port;
        this.backupPort = backupPort;
        this.label = label;
    }

    public static int groupOf(int port) {
        return GROUP_PREFIX | port;
    }

    /** The detour may start at the port that a frame came in at. */
    public byte[] addition() {
        return Group.addition(
                groupOf(port),
                List.of(
                        Map.entry(port, new Actions().output(port)),
                        Map.entry(
                                backupPort,
                                new Actions()
                                        .set(Oxm.ETH_SRC, label)
                                        .forgetInPort()
                                        .output(backupPort))));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Failover
                && port == ((Failover) other).port
                && backupPort == ((Failover) other).backupPort
                && label == ((Failover) other).label;
    }

    @Override
    public int hashCode() {
        return Objects.hash(port, backupPort, label);
    }
}
