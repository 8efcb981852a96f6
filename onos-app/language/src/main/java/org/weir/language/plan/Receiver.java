package org.weir.language.plan;

import org.weir.api.Endpoint;

public final class Receiver {
    public final Endpoint endpoint;

    /** The receiver itself, or its gateway. */
    public final NextHop nextHop;

    public Receiver(Endpoint endpoint, NextHop nextHop) {
        this.endpoint = endpoint;
        this.nextHop = nextHop;
    }
}
