package org.weir.language;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.Nullable;
import org.weir.language.plan.Binding;
import org.weir.language.plan.Field;
import org.weir.language.plan.Type;

/** Places the fields of a binary record. One that has no offset follows the field before it. */
final class BinaryLayout {
    private static final List<String> ORDERS = List.of("big", "little");
    private static final List<String> LAYOUTS = List.of("signed", "unsigned", "float", "text");
    private static final Map<Type, Integer> WIDTHS =
            Map.of(Type.BOOLEAN, 1, Type.INT, 4, Type.LONG, 8, Type.FLOAT, 4, Type.DOUBLE, 8);
    private static final int MAX_SCALE = 18;
    private static final int MAX_PREFIX = 4;

    private final Annotation source;
    private final String order;
    private int next;
    private int size;

    BinaryLayout(Annotation source) {
        this.source = source;
        this.order = source.choice("order", ORDERS).orElse("big");
    }

    int size() {
        return size;
    }

    Binding place(Field field, @Nullable Annotation annotation) {
        Optional<Annotation> detail = Optional.ofNullable(annotation);
        int offset = detail.flatMap(it -> it.integer("offset", 0, Limits.PAYLOAD)).orElse(next);
        int width =
                detail.flatMap(it -> it.integer("width", 1, Limits.PAYLOAD))
                        .orElse(WIDTHS.getOrDefault(field.type, 0));
        int scale = detail.flatMap(it -> it.integer("scale", 0, MAX_SCALE)).orElse(0);
        String usual =
                field.type == Type.STRING
                        ? "text"
                        : field.type.isReal() && scale == 0 ? "float" : "signed";
        String layout = detail.flatMap(it -> it.choice("layout", LAYOUTS)).orElse(usual);
        String fieldOrder = detail.flatMap(it -> it.choice("order", ORDERS)).orElse(order);

        next = offset + width;
        size = Math.max(size, next);
        String fault =
                size > Limits.PAYLOAD
                        ? "ends past " + Limits.PAYLOAD + " bytes"
                        : fault(field.type, layout, width, scale);
        if (!fault.isEmpty()) {
            throw Errors.at(
                    detail.orElse(source).node,
                    "the field " + Errors.quote(field.name) + " " + fault);
        }
        return Binding.positioned(
                field.type,
                ImmutableMap.of(
                        "at",
                        offset,
                        "width",
                        width,
                        "layout",
                        layout,
                        "order",
                        fieldOrder,
                        "scale",
                        scale));
    }

    private static String fault(Type type, String layout, int width, int scale) {
        if (width == 0) {
            return "needs a @Field that gives its width";
        } else if (scale != 0 && (!type.isReal() || layout.equals("text"))) {
            return "can have a scale only as a float or a double that is not text";
        } else if (layout.equals("text")) {
            return "";
        } else if (type == Type.STRING) {
            return "is a string, so its layout is 'text'";
        } else if (layout.equals("float")) {
            return type.isReal() && (width == Float.BYTES || width == Double.BYTES)
                    ? ""
                    : "can have the layout 'float' only as a float or a double of width 4 or 8";
        }
        return width <= Long.BYTES ? "" : "is an integer, so its width is at most 8";
    }

    /** Call after placing the fields. */
    Map<String, Object> framing() {
        Map<String, Object> settings = new LinkedHashMap<>();
        int header = source.integer("header", 0, Limits.PAYLOAD).orElse(0);
        settings.put("header", header);
        settings.put("order", order);
        if (source.has("length")) {
            settings.put("length", source.integer("length", 1, MAX_PREFIX).orElseThrow());
            settings.put("length-includes-prefix", source.flag("lengthIncludesPrefix"));
        } else {
            settings.put("record", source.integer("record", size, Limits.PAYLOAD).orElse(size));
        }
        if (source.has("countAt")) {
            int width = source.integer("countWidth", 1, MAX_PREFIX).orElse(2);
            int offset = source.integer("countAt", 0, Limits.PAYLOAD).orElseThrow();
            if (offset + width > header) {
                throw source.error("countAt", "the count must lie within the header");
            }
            settings.put("count-at", offset);
            settings.put("count-width", width);
        }
        return settings;
    }
}
