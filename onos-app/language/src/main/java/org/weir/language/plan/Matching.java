package org.weir.language.plan;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A pattern. Its filters are numbered from left to right. */
public final class Matching extends Stateful {
    public enum Kind {
        FILTER,
        INTERVAL,
        WITHIN,
        EVERY,
        NOT,
        THEN,
        AND,
        OR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final class Term {
        public final Kind kind;

        /** A filter's number, or a timer's milliseconds. */
        public final long value;

        public final List<Term> children;

        public Term(Kind kind, long value, List<Term> children) {
            this.kind = kind;
            this.value = value;
            this.children = List.copyOf(children);
        }

        public boolean contains(Kind wanted) {
            return kind == wanted || children.stream().anyMatch(each -> each.contains(wanted));
        }
    }

    public static final class Filter {
        public final int input;

        /** A column of the input that must be true. */
        public final Optional<Integer> condition;

        /** Columns of the input, and the columns of the row so far that they must equal. */
        public final List<Integer> key;

        public final List<Integer> equalTo;

        /** Further conditions, on the row so far with this event in it. */
        public final List<Expr> where;

        public Filter(
                int input,
                Optional<Integer> condition,
                List<Integer> key,
                List<Integer> equalTo,
                List<Expr> where) {
            this.input = input;
            this.condition = condition;
            this.key = List.copyOf(key);
            this.equalTo = List.copyOf(equalTo);
            this.where = List.copyOf(where);
        }
    }

    public final Term root;
    public final List<Filter> filters;

    /** For each column of a row, a filter and a column of that filter's input. */
    public final List<Map.Entry<Integer, Integer>> columns;

    public Matching(
            List<Select> inputs,
            Term root,
            List<Filter> filters,
            List<Map.Entry<Integer, Integer>> columns) {
        super(inputs);
        this.root = root;
        this.filters = List.copyOf(filters);
        this.columns = List.copyOf(columns);
    }
}
