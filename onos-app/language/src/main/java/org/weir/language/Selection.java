package org.weir.language;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.weir.language.grammar.EplParser.NameContext;
import org.weir.language.grammar.EplParser.QueryContext;
import org.weir.language.grammar.EplParser.SelectionContext;
import org.weir.language.plan.Column;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Field;
import org.weir.language.plan.Type;

/** The columns of one select statement. */
final class Selection {
    private final QueryContext query;
    private final Scope scope;
    private final Expressions expressions;
    private final Map<String, ParserRuleContext> places = new HashMap<>();
    private List<Column> columns = new ArrayList<>();

    Selection(QueryContext query, Scope scope) {
        this.query = query;
        this.scope = scope;
        this.expressions = new Expressions(scope);
        query.selection().forEach(this::select);
        if (!query.targetColumns.isEmpty()) {
            rename(query.targetColumns);
        }
    }

    List<Column> columns() {
        return columns;
    }

    List<Expr> values() {
        return Lists.transform(columns, each -> each.value);
    }

    boolean hasStar() {
        return query.selection().stream().anyMatch(each -> each.STAR() != null);
    }

    /** Whether a row leaves as it came. */
    boolean isWildcard(Origin origin) {
        return origin instanceof StreamOrigin
                && query.selection().size() == 1
                && hasStar()
                && Column.fields(columns).equals(origin.streams().get(0).fields);
    }

    private void select(SelectionContext node) {
        if (node.STAR() != null) {
            Scope.Relation relation =
                    node.owner == null ? scope.only(node) : scope.named(node.owner);
            relation.columns().forEach(column -> add(node, column));
            return;
        }
        if (node.alias != null && node.AS() == null) {
            Unsupported.refuseFeature(node.getStart());
        }
        Expr value = expressions.compile(node.expression());
        add(
                node,
                new Column(
                        node.alias == null ? defaultName(node, value) : Names.used(node.alias),
                        value));
    }

    /** Esper names a column by its expression, without the spaces that it does not need. */
    private static String defaultName(SelectionContext node, Expr value) {
        String text = Syntax.text(node);
        if (Utf8.encodedLength(text) > Limits.STRING_BYTES) {
            throw Errors.at(node, "this column needs a name: add one with 'as'");
        }
        return value.is(Expr.FIELD) || !Pattern.compile("['\"`]").matcher(text).find()
                ? text.replace("`", "")
                        .replaceAll("\\s*([-+*/%<>=!,])\\s*", "$1")
                        .replaceAll("\\s+", " ")
                : text;
    }

    private void add(ParserRuleContext where, Column column) {
        if (places.put(column.name, where) != null) {
            throw Errors.at(where, "two columns are called " + Errors.quote(column.name));
        } else if (columns.size() == Limits.FIELDS) {
            throw Errors.at(where, "a statement has at most " + Limits.FIELDS + " columns");
        }
        columns.add(column);
    }

    private void rename(List<NameContext> names) {
        if (names.size() != columns.size() || hasStar()) {
            throw Errors.at(names.get(0), "give one name for each selected column, and no '*'");
        }
        List<Column> unnamed = columns;
        columns = new ArrayList<>();
        places.clear();
        for (int i = 0; i < names.size(); i++) {
            add(names.get(i), new Column(Names.declared(names.get(i)), unnamed.get(i).value));
        }
    }

    /** For columns that define their own row: the literal null has no type that could be sent. */
    void settleTypes() {
        columns.replaceAll(
                each ->
                        each.value.type == Type.NULL
                                ? new Column(each.name, Typing.convert(each.value, Type.STRING))
                                : each);
    }

    /** Fits the columns to an existing stream: by name, widened, and null where one is missing. */
    void fitTo(String stream, List<Field> fields) {
        Map<String, Expr> values = new HashMap<>();
        List<String> names = Lists.transform(fields, each -> each.name);
        for (Column column : columns) {
            ParserRuleContext where = requireNonNull(places.get(column.name));
            int index = names.indexOf(column.name);
            if (index < 0) {
                throw Errors.at(
                        where,
                        stream
                                + " has no field "
                                + Errors.quote(column.name)
                                + Names.suggestion(column.name, names));
            } else if (!column.value.type.widensTo(fields.get(index).type)) {
                throw Errors.at(
                        where,
                        String.format(
                                "%s is of type %s in %s, but this is of type %s",
                                Errors.quote(column.name),
                                fields.get(index).type,
                                stream,
                                column.value.type));
            }
            values.put(column.name, column.value);
        }
        columns = new ArrayList<>();
        for (Field field : fields) {
            Expr value = values.getOrDefault(field.name, Expr.constant(Type.NULL, null));
            columns.add(new Column(field.name, Typing.convert(value, field.type)));
        }
    }
}
