package org.weir.language.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A window, what is computed over it, and when rows leave. A row has the input's columns, then the
 * aggregates, then the values from earlier events.
 */
public final class Aggregation extends Stateful {
    /** A function of the engine's, and its arguments: indexes of columns, and constants. */
    public static final class Call {
        public final String function;
        public final List<Number> arguments;

        public Call(String function, List<Number> arguments) {
            this.function = function;
            this.arguments = List.copyOf(arguments);
        }
    }

    /** Which rows an update gives, and which of those leave. */
    public static final class Output {
        public final boolean rowPerGroup;
        public final List<Expr> having;

        /** "first" or "last" of each period, and its milliseconds. */
        public final Optional<Map.Entry<String, Long>> throttle;

        /** Whether rows carry their events as they were sent. */
        public final boolean verbatim;

        public Output(
                boolean rowPerGroup,
                List<Expr> having,
                Optional<Map.Entry<String, Long>> throttle,
                boolean verbatim) {
            this.rowPerGroup = rowPerGroup;
            this.having = List.copyOf(having);
            this.throttle = throttle;
            this.verbatim = verbatim;
        }
    }

    public final Optional<Window> window;

    /** An event for which this column is not true takes a place in the window, and no more. */
    public final Optional<Integer> condition;

    public final List<Integer> groups;
    public final List<Call> aggregates;
    public final List<Call> lookbacks;
    public final Output output;

    public Aggregation(
            Select input,
            Optional<Window> window,
            Optional<Integer> condition,
            List<Integer> groups,
            List<Call> aggregates,
            List<Call> lookbacks,
            Output output) {
        super(List.of(input));
        this.window = window;
        this.condition = condition;
        this.groups = List.copyOf(groups);
        this.aggregates = List.copyOf(aggregates);
        this.lookbacks = List.copyOf(lookbacks);
        this.output = output;
    }
}
