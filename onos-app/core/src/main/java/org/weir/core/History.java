package org.weir.core;

import static java.util.stream.Collectors.toList;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.weir.api.Move;
import org.weir.api.SwitchNames;
import org.weir.planner.Stage;

/** The latest moves, the newest first. */
final class History {
    private static final int LENGTH = 200;

    private final Store store;
    private final Notices notices;
    private volatile List<Move> moves;

    History(Store store, Notices notices) {
        this.notices = notices;
        this.store = store;
        this.moves = store.moves();
    }

    static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.MILLIS).toString();
    }

    List<Move> moves() {
        return moves;
    }

    List<Move> gaps(String pipeline) {
        return moves.stream()
                .filter(
                        each ->
                                each.outcome == Move.Outcome.RESTARTED
                                        && each.pipelines.contains(pipeline))
                .collect(toList());
    }

    void add(Stage stage, long from, long to, Move.Outcome outcome, String reason) {
        Move move =
                new Move(
                        format(Instant.now()),
                        stage.pipelines,
                        stage.name,
                        SwitchNames.of(from),
                        SwitchNames.of(to),
                        outcome,
                        reason);

        replace(
                ImmutableList.copyOf(
                        Iterables.limit(Iterables.concat(List.of(move), moves), LENGTH)));
        notices.add(move);
    }

    /** A later pipeline of the same name has had none of these gaps. */
    void forget(String pipeline) {
        if (moves.stream().anyMatch(each -> each.pipelines.contains(pipeline))) {
            replace(
                    moves.stream()
                            .map(
                                    each ->
                                            new Move(
                                                    each.time,
                                                    Collections2.filter(
                                                            each.pipelines,
                                                            name -> !pipeline.equals(name)),
                                                    each.stage,
                                                    each.from,
                                                    each.to,
                                                    each.outcome,
                                                    each.reason))
                            .filter(each -> !each.pipelines.isEmpty())
                            .collect(toList()));
        }
    }

    private void replace(List<Move> next) {
        store.save(next);
        moves = next;
    }
}
