package org.weir.language;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.weir.language.plan.Column;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Field;
import org.weir.language.plan.Format;
import org.weir.language.plan.Part;
import org.weir.language.plan.Receiver;
import org.weir.language.plan.Sink;
import org.weir.language.plan.Type;

/** Reads a {@code @Sink}, and gives each column its place in the sink's format. */
final class Sinks {
    private static final int MIN_MTU = 576;
    private static final int DEFAULT_MTU = 1500;
    private static final List<Format> FORMATS =
            Arrays.stream(Format.values())
                    .filter(each -> each != Format.BINARY && each != Format.PACKETS)
                    .collect(toList());

    private final Annotation sink;
    private final List<Column> row;

    Sinks(Annotation sink, List<Field> fields) {
        this.sink = sink;
        this.row = Column.reading(fields);
    }

    Sink read(boolean verbatim, String slice) {
        List<Receiver> receivers = Addressing.receivers(sink, slice);
        List<Expr> key = sink.key(row);
        if (receivers.size() > 1 && key.isEmpty()) {
            throw sink.error(
                    Addressing.ADDRESS, "several receivers need a 'key' that chooses among them");
        }
        Format format = sink.choice("format", FORMATS).orElse(verbatim ? null : Format.JSON);
        Sink result =
                new Sink(
                        sink.position(),
                        receivers,
                        key,
                        format,
                        format == null ? List.of() : columns(format),
                        format == Format.CSV ? sink.separator() : ',',
                        sink.integer("mtu", MIN_MTU, Limits.PAYLOAD).orElse(DEFAULT_MTU),
                        verbatim);
        sink.finish();
        return result;
    }

    private List<Column> columns(Format format) {
        if (format.isStatsd()) {
            return statsd(format);
        } else if (format == Format.INFLUX) {
            return influx();
        } else if (format == Format.CLASSIC
                && (row.size() != Sources.CLASSIC_FIELDS.size()
                        || row.get(0).value.type != Type.STRING
                        || !row.stream().skip(1).allMatch(each -> each.value.type.isInteger()))) {
            throw sink.error("format", "the classic format needs a string and three integers");
        }
        return row;
    }

    private List<Column> statsd(Format format) {
        Optional<String> value =
                sink.string("value").map(name -> sink.column("value", name, row).name);
        List<Column> columns =
                place(
                        format,
                        column ->
                                value.filter(column.name::equals).isPresent()
                                        ? Optional.of(Part.VALUE)
                                        : Part.named(column.name, format)
                                                .filter(
                                                        part ->
                                                                part != Part.VALUE
                                                                        || value.isEmpty()),
                        format == Format.DOGSTATSD ? Optional.of(Part.TAG) : Optional.empty());
        setConstant(columns, Part.NAME, sink.string("metric"));
        setConstant(columns, Part.TYPE, sink.string("type"));
        if (!has(columns, Part.TYPE)) {
            setConstant(columns, Part.TYPE, Optional.of("g"));
        }
        require(columns, Part.NAME, "'metric', or a column called 'name'");
        require(columns, Part.VALUE, "'value', or a column called 'value'");
        return columns;
    }

    private List<Column> influx() {
        List<Column> columns =
                place(
                        Format.INFLUX,
                        column -> Part.named(column.name, Format.INFLUX),
                        Optional.of(Part.FIELD));
        setConstant(columns, Part.NAME, sink.string("measurement"));
        require(columns, Part.NAME, "'measurement', or a column called 'measurement'");
        require(columns, Part.FIELD, "a column that is not a tag");
        return columns;
    }

    private List<Column> place(
            Format format, Function<Column, Optional<Part>> special, Optional<Part> rest) {
        Set<String> tags =
                sink.strings("tags").stream()
                        .map(name -> sink.column("tags", name, row).name)
                        .collect(toSet());
        List<Column> columns = new ArrayList<>();
        for (Column column : row) {
            Optional<Part> part =
                    tags.contains(column.name)
                            ? Optional.of(Part.TAG)
                            : special.apply(column).or(() -> rest);
            String name = Errors.quote(column.name);
            if (part.isEmpty()) {
                throw sink.error(
                        "format",
                        format
                                + " has no place for the column "
                                + name
                                + ": leave it out, or list it in 'tags'");
            } else if (!part.get().accepts(column.value.type)) {
                throw sink.error(
                        "format",
                        String.format(
                                "in %s, %s is the record's %s, and cannot be of type %s",
                                format, name, part.get(), column.value.type));
            }
            columns.add(new Column(column.name, column.value, part.get()));
        }
        return columns;
    }

    private static boolean has(List<Column> columns, Part part) {
        return columns.stream().anyMatch(each -> each.part == part);
    }

    private static void setConstant(List<Column> columns, Part part, Optional<String> text) {
        if (text.isPresent()) {
            columns.removeIf(each -> each.part == part);
            columns.add(new Column("", Expr.constant(Type.STRING, text.get()), part));
        }
    }

    private void require(List<Column> columns, Part part, String what) {
        if (!has(columns, part)) {
            throw sink.error("format", "this format needs " + what);
        }
    }
}
