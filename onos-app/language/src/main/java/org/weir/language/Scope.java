package org.weir.language;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.plan.Column;
import org.weir.language.plan.Expr;

/**
 * The fields that an expression can name. Where a statement reads several streams, the fields of
 * each have a range of indexes of their own.
 */
final class Scope {
    private static final int RANGE = 64;

    /** One stream, under the name by which the statement knows it. */
    static final class Relation {
        final int number;
        final String alias;
        final StreamGraph.Draft stream;

        Relation(int number, String alias, StreamGraph.Draft stream) {
            this.number = number;
            this.alias = alias;
            this.stream = stream;
        }

        List<String> names() {
            return Lists.transform(stream.fields, each -> each.name);
        }

        List<Column> columns() {
            return Lists.transform(
                    Column.reading(stream.fields),
                    each ->
                            new Column(
                                    each.name,
                                    Expr.field(
                                            number * RANGE + each.value.fieldIndex(),
                                            each.value.type)));
        }
    }

    private final List<Relation> relations;

    /** Those whose fields need no prefix. */
    private final List<Relation> implicit;

    Scope(List<Relation> relations, List<Relation> implicit) {
        this.relations = List.copyOf(relations);
        this.implicit = List.copyOf(implicit);
    }

    static Scope of(Relation... relations) {
        return new Scope(List.of(relations), List.of(relations));
    }

    /** Returns the numbers of the relations that an expression reads. */
    static Set<Integer> readBy(Expr expr) {
        BitSet fields = new BitSet();
        expr.collectFields(fields);
        return fields.stream().mapToObj(index -> index / RANGE).collect(toSet());
    }

    /** Rewrites an expression that reads one relation, for a row of that relation alone. */
    static Expr local(Expr expr) {
        return expr.rewrite(
                each ->
                        each.is(Expr.FIELD)
                                ? Expr.field(each.fieldIndex() % RANGE, each.type)
                                : null);
    }

    Relation named(NameContext owner) {
        String name = Names.used(owner);
        List<String> aliases = Lists.transform(relations, each -> each.alias);
        if (!aliases.contains(name)) {
            throw Errors.at(
                    owner,
                    Errors.quote(name)
                            + " is no stream's name here, and fields do not nest"
                            + Names.suggestion(name, aliases));
        }
        return relations.get(aliases.indexOf(name));
    }

    /** Returns the relation that '*' stands for. */
    Relation only(ParserRuleContext star) {
        if (implicit.size() != 1) {
            throw Errors.at(star, "'*' of a join or a pattern is not supported: name the columns");
        }
        return implicit.get(0);
    }

    Expr field(List<NameContext> path) {
        if (path.size() > 2) {
            throw Errors.at(path.get(0), "nested fields are not supported");
        }
        List<Relation> candidates = path.size() == 2 ? List.of(named(path.get(0))) : implicit;
        NameContext last = Iterables.getLast(path);
        if (last.getText().equalsIgnoreCase("current_timestamp")) {
            Unsupported.refuseFeature(last.getStart());
        }
        String name = Names.used(last);
        List<Relation> owners =
                candidates.stream().filter(each -> each.names().contains(name)).collect(toList());
        if (owners.size() == 1) {
            return owners.get(0).columns().get(owners.get(0).names().indexOf(name)).value;
        }
        Unsupported.refuseFeature(last.getStart());
        if (owners.size() > 1 || candidates.isEmpty()) {
            String prefix = relations.isEmpty() ? "a" : relations.get(0).alias;
            throw Errors.at(
                    last, "say whose field this is, as in " + Errors.quote(prefix + "." + name));
        }
        List<String> known =
                candidates.stream().flatMap(each -> each.names().stream()).collect(toList());
        throw Errors.at(
                last,
                candidates.stream().map(each -> each.stream.name).collect(joining(" or "))
                        + " has no field "
                        + Errors.quote(name)
                        + Names.suggestion(name, known));
    }

    boolean readsOwnFields(Expr expr) {
        return implicit.stream().anyMatch(each -> readBy(expr).contains(each.number));
    }
}
