package org.weir.language;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.weir.api.Endpoint;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Field;
import org.weir.language.plan.Format;
import org.weir.language.plan.Framing;
import org.weir.language.plan.Inlet;
import org.weir.language.plan.Part;
import org.weir.language.plan.Source;
import org.weir.language.plan.Type;

/** Reads a schema's {@code @Source} and {@code @Field} annotations. */
final class Sources {
    static final List<Field> CLASSIC_FIELDS =
            List.of(
                    new Field("type", Type.STRING),
                    new Field("attr1", Type.LONG),
                    new Field("attr2", Type.LONG),
                    new Field("timestamp", Type.LONG));

    private final Annotation source;
    private final Format format;
    private final List<Field> fields;
    private final Map<String, Annotation> details = new HashMap<>();
    private final List<Binding> bindings = new ArrayList<>();

    Sources(Annotation source, List<Annotation> fieldAnnotations, List<Field> declared) {
        this.source = source;
        this.format = source.choice("format", List.of(Format.values())).orElse(Format.CSV);
        this.fields =
                !declared.isEmpty()
                        ? declared
                        : format == Format.CLASSIC
                                ? CLASSIC_FIELDS
                                : format == Format.PACKETS ? PacketSources.FIELDS : declared;
        for (Annotation annotation : fieldAnnotations) {
            String name = annotation.requiredString("name");
            if (indexOf(name) < 0) {
                throw annotation.error("name", unknownField(name));
            } else if (details.put(name, annotation) != null) {
                throw annotation.error("name", Errors.quote(name) + " already has a @Field");
            }
        }
    }

    List<Field> fields() {
        return fields;
    }

    private int indexOf(String name) {
        return Lists.transform(fields, each -> each.name).indexOf(name);
    }

    private String unknownField(String name) {
        return "the schema has no field "
                + Errors.quote(name)
                + Names.suggestion(name, Lists.transform(fields, each -> each.name));
    }

    Source read(String slice) {
        if (format == Format.PACKETS) {
            details.values()
                    .forEach(
                            each -> {
                                throw Errors.at(each.node, "packets take no @Field");
                            });
            return PacketSources.read(source, fields, slice);
        }
        Endpoint address = Addressing.endpoint(source, source.requiredString(Addressing.ADDRESS));
        boolean virtual = source.flag("virtual");
        boolean mirror = source.flag("mirror");
        Optional<Integer> rate = source.integer("rate", 1, Integer.MAX_VALUE);
        if (virtual && mirror) {
            throw source.error("mirror", "a virtual address has no receiver for the originals");
        } else if (virtual && address.address.isMulticastAddress()) {
            throw source.error("virtual", "a multicast address cannot be virtual");
        }

        Map<String, Object> settings = Map.of();
        int size = 0;
        if (format == Format.BINARY) {
            BinaryLayout layout = new BinaryLayout(source);
            fields.forEach(field -> bindings.add(layout.place(field, details.get(field.name))));
            settings = layout.framing();
            size = layout.size();
        } else if (format == Format.CSV || format == Format.CLASSIC) {
            bindByPosition();
            settings = format == Format.CSV ? Map.of("separator", source.separator()) : settings;
            size = fields.size();
        } else {
            fields.forEach(this::bindByName);
        }
        requireName();
        requireType();
        source.finish();
        details.values().forEach(Annotation::finish);
        return new Source(
                source.position(),
                Inlet.at(slice, address, virtual, mirror),
                rate,
                new Framing(format, settings),
                bindings,
                size);
    }

    private void bindByPosition() {
        if (format == Format.CLASSIC
                && !Lists.transform(fields, each -> each.type)
                        .equals(Lists.transform(CLASSIC_FIELDS, each -> each.type))) {
            throw source.error(
                    "format", "a classic schema has no fields, or a string and three longs");
        }
        for (Field field : fields) {
            bindings.add(Binding.positioned(field.type, Map.of("at", bindings.size())));
        }
    }

    private Part keyedPart() {
        return format.isStatsd() ? Part.TAG : Part.KEY;
    }

    private void bindByName(Field field) {
        Binding binding =
                Part.named(field.name, format)
                        .map(part -> Binding.named(field.type, part, ""))
                        .orElse(Binding.named(field.type, keyedPart(), field.name));
        Annotation detail = details.get(field.name);
        if (detail != null) {
            binding = rebind(field, detail);
        }
        Annotation where = detail == null ? source : detail;
        if (!binding.part.accepts(field.type)) {
            throw Errors.at(
                    where.node,
                    String.format(
                            "in %s, %s is the record's %s, and cannot be of type %s",
                            format, Errors.quote(field.name), binding.part, field.type));
        } else if (bindings.stream().anyMatch(overlaps(binding))) {
            throw Errors.at(where.node, "two fields read " + Errors.quote(binding.key));
        }
        bindings.add(binding);
    }

    private static Predicate<Binding> overlaps(Binding binding) {
        return other ->
                other.key.equals(binding.key)
                        && (other.part == binding.part
                                || other.part == Part.KEY
                                || binding.part == Part.KEY);
    }

    private Binding rebind(Field field, Annotation detail) {
        List<Part> parts =
                format == Format.INFLUX ? List.of(Part.TAG, Part.FIELD) : List.of(keyedPart());
        List<Part> given =
                parts.stream().filter(part -> detail.has(part.toString())).collect(toList());
        detail.finish();
        if (given.size() != 1) {
            throw Errors.at(
                    detail.node,
                    "in "
                            + format
                            + ", @Field needs "
                            + parts.stream()
                                    .map(part -> "'" + part + "'")
                                    .collect(joining(" or ")));
        }
        return Binding.named(
                field.type, given.get(0), detail.requiredString(given.get(0).toString()));
    }

    /** Returns the index of the binding that reads the same, after adding this one if none does. */
    private int findOrAdd(Binding binding) {
        int index = Iterables.indexOf(bindings, overlaps(binding)::test);
        if (index < 0) {
            bindings.add(binding);
        }
        return index < 0 ? bindings.size() - 1 : index;
    }

    /** In the name of a metric or measurement, '*' stands for any text. */
    private void requireName() {
        String key = format.isStatsd() ? "metric" : "measurement";
        if ((format.isStatsd() || format == Format.INFLUX) && source.has(key)) {
            String glob = source.requiredString(key);
            String pattern = glob.replaceAll("[\\\\%_]", "\\\\$0").replace('*', '%');
            int index = findOrAdd(Binding.named(Type.STRING, Part.NAME, ""));
            bindings.set(
                    index,
                    glob.contains("*")
                            ? bindings.get(index)
                                    .like(Comparisons.checkPattern(source.node.getStart(), pattern))
                            : bindings.get(index).equalTo(Expr.constant(Type.STRING, glob)));
        }
    }

    private void requireType() {
        if (!source.has("typeField") && !source.has("typeValue")) {
            return;
        }
        String name = source.requiredString("typeField");
        Expr value = source.constant("typeValue").orElseThrow(() -> source.missing("typeValue"));
        int index = indexOf(name);
        if (index < 0 && Set.of(Format.CSV, Format.CLASSIC, Format.BINARY).contains(format)) {
            throw source.error("typeField", unknownField(name));
        } else if (index < 0) {
            Type type = value.type == Type.INT ? Type.LONG : value.type;
            index =
                    findOrAdd(
                            Part.named(name, format)
                                    .map(part -> Binding.named(type, part, ""))
                                    .orElse(Binding.named(type, keyedPart(), name)));
        }
        Binding binding = bindings.get(index);
        if (value.isNull()
                || !value.type.widensTo(binding.type)
                || !binding.part.accepts(binding.type)) {
            throw source.error("typeValue", Errors.quote(name) + " can never have this value");
        } else if (binding.required != null) {
            throw source.error("typeField", "the name is already required to have a value");
        }
        bindings.set(index, binding.equalTo(Typing.convert(value, binding.type)));
    }
}
