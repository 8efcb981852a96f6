package org.weir.language.plan;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.stream.IntStream;

/** A named value of a row. */
public final class Column {
    public final String name;
    public final Expr value;

    /** Where a sink writes it. */
    public final Part part;

    public Column(String name, Expr value) {
        this(name, value, Part.KEY);
    }

    public Column(String name, Expr value, Part part) {
        this.name = name;
        this.value = value;
        this.part = part;
    }

    /** Returns a column for each field, which reads that field. */
    public static List<Column> reading(List<Field> fields) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Column(fields.get(i).name, Expr.field(i, fields.get(i).type)))
                .collect(toList());
    }

    public static List<Field> fields(List<Column> columns) {
        return columns.stream()
                .map(each -> new Field(each.name, each.value.type))
                .collect(toList());
    }
}
