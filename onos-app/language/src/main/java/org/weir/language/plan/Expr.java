package org.weir.language.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** A typed expression, in the engine's operations. Every conversion is an explicit cast. */
public final class Expr {
    public static final String FIELD = "field";
    public static final String CONSTANT = "constant";

    /** The engine keeps the text of a number in this many columns, beside the step's own. */
    private static final int TEXT_COLUMNS = 2;

    public final String operation;
    public final Type type;
    public final List<Expr> operands;

    /** A field's index, or a constant's value. */
    public final @Nullable Object value;

    /** How much of an operator's budget it takes. */
    public final int steps;

    public final int depth;

    private Expr(String operation, Type type, List<Expr> operands, @Nullable Object value) {
        this.operation = operation;
        this.type = type;
        this.operands = List.copyOf(operands);
        this.value = value;
        this.steps = ownSteps() + this.operands.stream().mapToInt(each -> each.steps).sum();
        this.depth = 1 + this.operands.stream().mapToInt(each -> each.depth).max().orElse(0);
    }

    private int ownSteps() {
        switch (operation) {
            case FIELD:
            case CONSTANT:
                return 0;
            case "and":
            case "or":
            case "coalesce":
                return operands.size() - 1;
            case "cast":
                return type == Type.STRING ? 1 + TEXT_COLUMNS : 1;
            default:
                return 1;
        }
    }

    public static Expr field(int index, Type type) {
        return new Expr(FIELD, type, List.of(), index);
    }

    public static Expr constant(Type type, @Nullable Object value) {
        return new Expr(CONSTANT, type, List.of(), value);
    }

    public static Expr of(String operation, Type type, List<Expr> operands) {
        return new Expr(operation, type, operands, null);
    }

    public static Expr of(String operation, Type type, Expr... operands) {
        return of(operation, type, List.of(operands));
    }

    public boolean is(String name) {
        return operation.equals(name);
    }

    public boolean isNull() {
        return is(CONSTANT) && value == null;
    }

    /** Adds the indexes of the fields that it reads. */
    public void collectFields(BitSet fields) {
        if (is(FIELD)) {
            fields.set(fieldIndex());
        }
        operands.forEach(each -> each.collectFields(fields));
    }

    public int fieldIndex() {
        return (Integer) requireNonNull(value);
    }

    public boolean contains(Predicate<Expr> test) {
        return test.test(this) || operands.stream().anyMatch(each -> each.contains(test));
    }

    /** Adds the outermost parts that pass a test. */
    public void collect(Predicate<Expr> test, Collection<Expr> found) {
        if (test.test(this)) {
            found.add(this);
        } else {
            operands.forEach(each -> each.collect(test, found));
        }
    }

    /** Gives a part's replacement, or null to look within it. */
    public interface Rewriter {
        @Nullable
        Expr replace(Expr part);
    }

    public Expr rewrite(Rewriter rewriter) {
        Expr replacement = rewriter.replace(this);
        return replacement != null
                ? replacement
                : new Expr(
                        operation,
                        type,
                        operands.stream().map(each -> each.rewrite(rewriter)).collect(toList()),
                        value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expr
                && operation.equals(((Expr) other).operation)
                && type == ((Expr) other).type
                && Objects.equals(value, ((Expr) other).value)
                && operands.equals(((Expr) other).operands);
    }

    @Override
    public int hashCode() {
        return Objects.hash(operation, type, value, operands);
    }
}
