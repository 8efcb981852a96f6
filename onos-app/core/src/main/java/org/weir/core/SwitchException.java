package org.weir.core;

import org.weir.api.SwitchNames;

/** A switch did not do what it was asked. */
final class SwitchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final long dpid;
    final String reason;

    /** True if it answered, so that asking again would not help. */
    final boolean refused;

    SwitchException(long dpid, boolean refused, String reason) {
        super(SwitchNames.of(dpid) + (refused ? " refused: " : " ") + reason);
        this.dpid = dpid;
        this.refused = refused;
        this.reason = reason;
    }
}
