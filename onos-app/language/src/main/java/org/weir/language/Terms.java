package org.weir.language;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.weir.language.grammar.EplParser.BothContext;
import org.weir.language.grammar.EplParser.GuardedContext;
import org.weir.language.grammar.EplParser.PatternContext;
import org.weir.language.grammar.EplParser.QualifiedContext;
import org.weir.language.grammar.EplParser.TimerContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Matching;

/** Reads the text between a pattern's brackets. */
final class Terms {
    /** One for each filter. That of a filter without a tag has an empty alias. */
    final List<Scope.Relation> relations = new ArrayList<>();

    final List<List<Expr>> conditions = new ArrayList<>();
    final Matching.Term root;

    private final StreamGraph graph;
    private int size;

    Terms(PatternContext pattern, StreamGraph graph) {
        this.graph = graph;
        this.root = positive(pattern, sequence(pattern));
        if (relations.isEmpty()) {
            throw Errors.at(pattern, "a pattern without any event is not supported");
        }
    }

    List<Scope.Relation> tagged() {
        return relations.stream().filter(each -> !each.alias.isEmpty()).collect(toList());
    }

    private Matching.Term term(
            ParserRuleContext where, Matching.Kind kind, long value, List<Matching.Term> children) {
        if (++size > Limits.PATTERN_TERMS) {
            throw Errors.at(where, "a pattern has at most " + Limits.PATTERN_TERMS + " parts");
        }
        return new Matching.Term(kind, value, children);
    }

    private static Matching.Term positive(ParserRuleContext where, Matching.Term term) {
        if (term.kind == Matching.Kind.NOT) {
            throw Errors.at(
                    where,
                    "'not' is supported only beside something that happens, as in 'timer:interval(5 sec) and not B'");
        }
        return term;
    }

    private <T extends ParserRuleContext> Matching.Term combine(
            Matching.Kind kind, List<T> nodes, Function<T, Matching.Term> reader) {
        if (nodes.size() == 1) {
            return reader.apply(nodes.get(0));
        }
        List<Matching.Term> children = new ArrayList<>();
        for (T node : nodes) {
            Matching.Term child = reader.apply(node);
            children.add(kind == Matching.Kind.AND ? child : positive(node, child));
        }
        return term(nodes.get(0), kind, 0, children);
    }

    private Matching.Term sequence(PatternContext node) {
        return combine(
                Matching.Kind.THEN,
                node.either(),
                either -> combine(Matching.Kind.OR, either.both(), this::both));
    }

    private Matching.Term both(BothContext node) {
        Matching.Term term = combine(Matching.Kind.AND, node.qualified(), this::qualified);
        if (node.qualified().size() > 1) {
            List<Matching.Term> awaited =
                    term.children.stream()
                            .filter(each -> each.kind != Matching.Kind.NOT)
                            .collect(toList());
            positive(node, awaited.isEmpty() ? term.children.get(0) : awaited.get(0));
            if (awaited.size() > 1 && term.contains(Matching.Kind.EVERY)) {
                throw Errors.at(
                        node, "'every' within 'and' is not supported: write 'every (A and B)'");
            }
        }
        return term;
    }

    private Matching.Term qualified(QualifiedContext node) {
        Matching.Term inner = guarded(node.guarded());
        if (node.qualifier == null) {
            return inner;
        } else if (inner.contains(Matching.Kind.EVERY)) {
            throw Errors.at(
                    node,
                    "'every' within "
                            + Errors.quote(node.qualifier.getText())
                            + " is not supported");
        }
        return term(
                node,
                node.EVERY() == null ? Matching.Kind.NOT : Matching.Kind.EVERY,
                0,
                List.of(positive(node, inner)));
    }

    private Matching.Term guarded(GuardedContext node) {
        Matching.Term inner =
                node.pattern() != null
                        ? sequence(node.pattern())
                        : node.observer != null
                                ? term(
                                        node,
                                        Matching.Kind.INTERVAL,
                                        timer(node.observer, "interval"),
                                        List.of())
                                : filter(node);
        return node.guard == null
                ? inner
                : term(
                        node,
                        Matching.Kind.WITHIN,
                        timer(node.guard, "within"),
                        List.of(positive(node, inner)));
    }

    private static long timer(TimerContext node, String expected) {
        String name = node.space.getText() + ":" + node.kind.getText();
        if (!name.equals("timer:" + expected)) {
            throw Errors.at(
                    node,
                    Errors.quote(name) + " is not supported here, only 'timer:" + expected + "'");
        } else if (node.parameter().size() != 1) {
            throw Errors.at(node, name + " takes one period");
        }
        return Periods.read(node.parameter(0));
    }

    private Matching.Term filter(GuardedContext node) {
        String tag = node.tag == null ? "" : Names.declared(node.tag);
        if (tagged().stream().anyMatch(each -> each.alias.equals(tag))) {
            throw Errors.at(node, "two events are called " + Errors.quote(tag));
        } else if (relations.size() == Limits.PATTERN_EVENTS) {
            throw Errors.at(node, "a pattern has at most " + Limits.PATTERN_EVENTS + " events");
        }
        Scope.Relation relation =
                new Scope.Relation(relations.size(), tag, graph.find(node.stream));
        relations.add(relation);
        conditions.add(
                new Expressions(new Scope(tagged(), List.of(relation))).filters(node.filter()));
        return term(node, Matching.Kind.FILTER, relation.number, List.of());
    }
}
