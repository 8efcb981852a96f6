package org.weir.language.plan;

import java.util.List;
import java.util.Optional;

/** Pairs the events of two streams. A row has the left input's columns, then the right one's. */
public final class Join extends Stateful {
    public static final class Side {
        public final Select input;

        /** Without one, the side is unidirectional: only its events cause rows. */
        public final Optional<Window> window;

        public final List<Integer> key;

        public Side(Select input, Optional<Window> window, List<Integer> key) {
            this.input = input;
            this.window = window;
            this.key = List.copyOf(key);
        }
    }

    public final Side left;
    public final Side right;

    public Join(Side left, Side right) {
        super(List.of(left.input, right.input));
        this.left = left;
        this.right = right;
    }
}
