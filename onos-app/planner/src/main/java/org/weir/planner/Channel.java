package org.weir.planner;

import static java.util.stream.Collectors.toList;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.weir.language.plan.Type;

/** The rows for one stage, or for some encoders, from wherever they are made. */
final class Channel {
    /** The rows of one operator. */
    static final class Lane {
        final Node node;

        /** Null for every switch's ingress. */
        final @Nullable Stage from;

        /** The window that summaries can stand in for these rows at, if any. */
        final @Nullable Node window;

        /** Null for a field that nothing reads. */
        final List<Type> types;

        final boolean hasOriginals;

        /** Tells it from the channel's others, whichever pipeline's operator makes its rows. */
        final long id;

        Lane(
                long id,
                Node node,
                @Nullable Stage from,
                @Nullable Node window,
                BitSet fields,
                boolean hasOriginals) {
            this.id = id;
            this.node = node;
            this.from = from;
            this.window = window;
            this.types =
                    IntStream.range(0, fields.length())
                            .mapToObj(i -> fields.get(i) ? node.step.types().get(i) : null)
                            .collect(toList());
            this.hasOriginals = hasOriginals;
        }
    }

    /** Also that of the operator which receives it. */
    final long id;

    final @Nullable Stage to;
    final List<Node> encoders;

    /** By their operators' ids. */
    final Map<Long, Lane> lanes = new LinkedHashMap<>();

    Channel(long id, @Nullable Stage to, List<Node> encoders) {
        this.id = id;
        this.to = to;
        this.encoders = encoders;
    }

    /** Returns the id of the operator that sends the rows of a stage, or of the ingress. */
    long sender(@Nullable Stage from) {
        return Operator.idOf(id, from == null ? 0 : from.id);
    }

    boolean touches(Stage stage) {
        return stage.equals(to)
                || lanes.values().stream().anyMatch(lane -> stage.equals(lane.from));
    }
}
