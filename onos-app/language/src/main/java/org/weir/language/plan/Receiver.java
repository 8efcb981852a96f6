package org.weir.language.plan;

public final class Receiver {
    public final Endpoint endpoint;

    /** The receiver itself, or its gateway. */
    public final NextHop nextHop;

    public Receiver(Endpoint endpoint, NextHop nextHop) {
        this.endpoint = endpoint;
        this.nextHop = nextHop;
    }
}
