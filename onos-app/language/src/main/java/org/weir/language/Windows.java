package org.weir.language;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.weir.language.grammar.EplParser.ParameterContext;
import org.weir.language.grammar.EplParser.WindowContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;
import org.weir.language.plan.Window;

/** The windows after a stream: one that keeps events, and perhaps groupwin before it. */
final class Windows {
    private static final long ALL = 1L << 45;
    private static final Set<String> STANDARD =
            Set.of("groupwin", "unique", "firstunique", "lastevent");
    private static final Set<String> NAMES =
            Sets.union(
                    STANDARD,
                    Set.of(
                            "length",
                            "length_batch",
                            "time",
                            "time_batch",
                            "ext_timed",
                            "ext_timed_batch",
                            "keepall"));

    private final Expressions expressions;
    private final List<Expr> keys = new ArrayList<>();
    private Window.Kind kind = Window.Kind.LENGTH;
    private long size = 1;
    private Optional<Expr> timestamp = Optional.empty();
    private Optional<Long> origin = Optional.empty();
    private boolean hasOrder = true;

    private Windows(Expressions expressions) {
        this.expressions = expressions;
    }

    static Optional<Windows> read(List<WindowContext> nodes, Expressions expressions) {
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        nodes.forEach(Windows::checkName);
        Windows windows = new Windows(expressions);
        WindowContext last = Iterables.getLast(nodes);
        boolean grouped = nodes.get(0).kind.getText().equals("groupwin");
        if (last.kind.getText().equals("groupwin")) {
            throw Errors.at(
                    last, "groupwin goes before another window, as in '#groupwin(k)#length(10)'");
        } else if (nodes.size() > (grouped ? 2 : 1)) {
            throw Errors.at(last, "several windows on one stream are not supported");
        } else if (grouped) {
            windows.addKeys(nodes.get(0));
        }
        windows.keep(last);
        return Optional.of(windows);
    }

    private static void checkName(WindowContext node) {
        String name = node.kind.getText();
        String space = STANDARD.contains(name) ? "std" : "win";
        if (!NAMES.contains(name)) {
            throw Errors.at(
                    node.kind,
                    "the window "
                            + Errors.quote(name)
                            + " is not supported"
                            + Names.suggestion(name, NAMES));
        } else if (node.space != null && !node.space.getText().equals(space)) {
            throw Errors.at(
                    node.space, "this window is called " + Errors.quote(space + ":" + name));
        }
    }

    private void keep(WindowContext node) {
        String name = node.kind.getText();
        List<ParameterContext> parameters = node.parameter();
        if (name.endsWith("unique")) {
            kind = name.equals("unique") ? Window.Kind.LENGTH : Window.Kind.FIRST;
            hasOrder = false;
            addKeys(node);
        } else if (name.equals("lastevent") || name.equals("keepall")) {
            expect(node, 0, 0, "nothing");
            hasOrder = name.equals("keepall");
            size = hasOrder ? ALL : 1;
        } else {
            kind = Window.Kind.valueOf(name.toUpperCase(Locale.ROOT));
            if (name.startsWith("length")) {
                expect(node, 1, 1, "a number of events");
                size = whole(parameters.get(0), 1, Integer.MAX_VALUE);
            } else {
                readTimes(node, name.startsWith("ext") ? 1 : 0);
            }
        }
    }

    private void readTimes(WindowContext node, int period) {
        List<ParameterContext> parameters = node.parameter();
        expect(
                node,
                period + 1,
                period + (isBatch() ? 2 : 1),
                (period == 0 ? "" : "a timestamp and ")
                        + "a period"
                        + (isBatch() ? ", and perhaps a reference time" : ""));
        size = Periods.read(parameters.get(period));
        if (period > 0) {
            ParameterContext first = parameters.get(0);
            timestamp =
                    Optional.of(
                            Typing.convert(
                                    Typing.require(
                                            first.getStart(),
                                            value(first),
                                            Type::isInteger,
                                            "a timestamp in whole milliseconds"),
                                    Type.LONG));
        }
        if (parameters.size() > period + 1) {
            ParameterContext reference = parameters.get(period + 1);
            if (value(reference).type == Type.STRING) {
                throw Errors.at(reference, "flow control keywords are not supported");
            }
            origin = Optional.of(whole(reference, 0, ALL));
        }
    }

    private static void expect(WindowContext node, int least, int most, String what) {
        if (node.parameter().size() < least || node.parameter().size() > most) {
            throw Errors.at(node.kind, node.kind.getText() + " takes " + what);
        }
    }

    private Expr value(ParameterContext node) {
        if (node.expression() == null) {
            throw Errors.at(node, "did not expect a period here");
        }
        return expressions.stateless(node.expression(), "a window", false);
    }

    private long whole(ParameterContext node, long least, long most) {
        Expr value = value(node);
        long number =
                value.is(Expr.CONSTANT) && value.type.isInteger() && !value.isNull()
                        ? ((Number) requireNonNull(value.value)).longValue()
                        : -1;
        if (number < least || number > most) {
            throw Errors.at(node, "expected a whole number from " + least + " to " + most);
        }
        return number;
    }

    private void addKeys(WindowContext node) {
        expect(node, 1, Limits.STATE_COLUMNS / 2, "one or more keys");
        for (ParameterContext parameter : node.parameter()) {
            keys.add(Expressions.key(parameter, value(parameter)));
        }
    }

    boolean slides() {
        return kind.slides();
    }

    boolean isBatch() {
        return !slides() && kind != Window.Kind.FIRST;
    }

    /** Whether 'prev' can look back in it. */
    boolean hasOrder() {
        return hasOrder;
    }

    List<Expr> expressions() {
        return Stream.concat(keys.stream(), timestamp.stream()).collect(toList());
    }

    Window plan(Projection columns) {
        return new Window(kind, size, columns.addAll(keys), timestamp.map(columns::add), origin);
    }
}
