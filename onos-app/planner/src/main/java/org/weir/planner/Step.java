package org.weir.planner;

import java.util.BitSet;
import java.util.List;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Place;
import org.weir.language.plan.Type;

/** What an operator does, whatever its id and its inputs are. */
abstract class Step {
    final String kind;

    /** What users call it. */
    final String name;

    /** The fields of its input that it looks at. */
    final BitSet reads = new BitSet();

    Step(String kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    /** Returns the part of its definition that says what it means. */
    abstract String clauses();

    /** Returns the part that depends on the network. */
    String route(Reach reach) {
        return "";
    }

    /** Returns what users see as its kind. */
    String role() {
        return kind;
    }

    List<Type> types() {
        return List.of();
    }

    /** Whether it needs each row's record as it was sent. */
    boolean needsOriginals() {
        return false;
    }

    Place place() {
        return Place.ANYWHERE;
    }

    /** Guesses the rows a second that it gives. */
    double rate(double inputRate) {
        return inputRate;
    }

    final void read(List<Expr> expressions) {
        expressions.forEach(each -> each.collectFields(reads));
    }
}
