package org.weir.core;

import java.util.Map;
import org.weir.api.Configuration;
import org.weir.api.Precondition;
import org.weir.api.WeirService;

/** What the leader does for the other nodes, beside the service itself. */
interface Leading extends WeirService {
    /** Returns its node. This changes nothing, so it shows whether a change can be sent. */
    String node();

    /** Is {@link #configure}, for an edit that another node has made. */
    Configuration replace(Configuration wanted, Precondition expected);

    /** Refuses texts in the network configuration that would not compile. */
    void checkConfigured(Map<String, String> texts);

    /** Takes a frame that a switch has sent to its master. */
    void hear(long dpid, int port, byte[] frame);
}
