package org.weir.language.plan;

import java.util.List;
import javax.annotation.Nullable;

/** Where a statement's rows go, and how they are written. */
public final class Sink {
    public final Position position;
    public final List<Receiver> receivers;

    /** Chooses among several receivers. */
    public final List<Expr> key;

    /** Null for events that go as they were sent. */
    public final @Nullable Format format;

    public final List<Column> columns;
    public final char separator;
    public final int mtu;
    public final boolean keepsProducer;

    public Sink(
            Position position,
            List<Receiver> receivers,
            List<Expr> key,
            @Nullable Format format,
            List<Column> columns,
            char separator,
            int mtu,
            boolean keepsProducer) {
        this.position = position;
        this.receivers = List.copyOf(receivers);
        this.key = List.copyOf(key);
        this.format = format;
        this.columns = List.copyOf(columns);
        this.separator = separator;
        this.mtu = mtu;
        this.keepsProducer = keepsProducer;
    }
}
