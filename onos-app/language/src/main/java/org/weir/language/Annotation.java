package org.weir.language;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.Nullable;
import org.weir.api.WeirException;
import org.weir.language.grammar.EplParser.AnnotationContext;
import org.weir.language.grammar.EplParser.ArgumentContext;
import org.weir.language.grammar.EplParser.StatementContext;
import org.weir.language.plan.Column;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Position;

/** One annotation's arguments. It refuses those that nobody reads. */
final class Annotation {
    private static final String UNNAMED = "value";

    final AnnotationContext node;
    final String name;
    private final Map<String, ArgumentContext> arguments = new LinkedHashMap<>();
    private final Set<String> asked = new TreeSet<>();

    private Annotation(AnnotationContext node, String name) {
        this.node = node;
        this.name = name;
        for (ArgumentContext argument : node.argument()) {
            String key = argument.word() == null ? UNNAMED : argument.word().getText();
            if (arguments.put(key.toLowerCase(Locale.ROOT), argument) != null) {
                throw Errors.at(argument, Errors.quote(key) + " is given twice");
            }
        }
    }

    /**
     * Reads a statement's annotations, by name. Any statement may have a name and a description.
     */
    static ListMultimap<String, Annotation> readAll(StatementContext statement) {
        List<String> known =
                List.of(
                        "Name",
                        "Description",
                        "public",
                        "Source",
                        "Field",
                        "Sink",
                        "State",
                        "Place",
                        "Process",
                        "Act");
        Set<String> misplaced =
                statement.schema() == null
                        ? Set.of("Source", "Field")
                        : Set.of("Sink", "State", "Place", "Process", "Act");
        ListMultimap<String, Annotation> found = LinkedListMultimap.create();
        for (AnnotationContext node : statement.annotation()) {
            String written = node.word().getText();
            String name = known.stream().filter(written::equalsIgnoreCase).findAny().orElse("");
            if (name.isEmpty()) {
                throw Errors.at(
                        node,
                        "unknown annotation "
                                + Errors.quote(written)
                                + Names.suggestion(written, known));
            } else if (misplaced.contains(name)) {
                throw Errors.at(
                        node,
                        "@"
                                + name
                                + " belongs before "
                                + (statement.schema() != null ? "a select" : "'create schema'"));
            } else if (found.containsKey(name)
                    && !Set.of("Field", "Sink", "Process").contains(name)) {
                throw Errors.at(node, "@" + name + " is given twice");
            }
            Annotation annotation = new Annotation(node, name);
            if (Set.of("Name", "Description").contains(name)) {
                annotation.requiredString(UNNAMED);
                annotation.finish();
            } else if (name.equals("public")) {
                annotation.finish();
            }
            found.put(name, annotation);
        }
        return found;
    }

    private @Nullable ArgumentContext find(String key) {
        asked.add(key);
        return arguments.get(key.toLowerCase(Locale.ROOT));
    }

    Position position() {
        return Errors.position(node.getStart());
    }

    boolean has(String key) {
        return find(key) != null;
    }

    /** Returns an error at the argument, or at the annotation if the argument is not given. */
    WeirException error(String key, String reason) {
        ArgumentContext argument = find(key);
        return Errors.at(argument == null ? node : argument, reason);
    }

    Optional<Expr> constant(String key) {
        ArgumentContext argument = find(key);
        if (argument != null && argument.literal().size() != 1) {
            throw error(key, key + " takes one value");
        }
        return Optional.ofNullable(argument).map(given -> Literals.read(given.literal(0)));
    }

    private <T> T as(Class<T> type, Expr constant, String key, String what) {
        if (!type.isInstance(constant.value)) {
            throw error(key, key + " must be " + what);
        }
        return type.cast(requireNonNull(constant.value));
    }

    Optional<String> string(String key) {
        return constant(key).map(value -> as(String.class, value, key, "a string in quotes"));
    }

    String requiredString(String key) {
        return string(key).orElseThrow(() -> missing(key));
    }

    WeirException missing(String key) {
        for (String given : arguments.keySet()) {
            if (!Names.suggestion(given, Set.of(key)).isEmpty()) {
                return unknown(given, Set.of(key));
            }
        }
        return error(key, "@" + name + " needs " + Errors.quote(key));
    }

    /** Reads one string, or several in braces. */
    List<String> strings(String key) {
        ArgumentContext argument = find(key);
        return argument == null
                ? List.of()
                : argument.literal().stream()
                        .map(
                                each ->
                                        as(
                                                String.class,
                                                Literals.read(each),
                                                key,
                                                "strings in quotes"))
                        .collect(toList());
    }

    boolean flag(String key) {
        return constant(key)
                .map(value -> as(Boolean.class, value, key, "true or false"))
                .orElse(false);
    }

    Optional<Integer> integer(String key, int least, int most) {
        String what = "a whole number from " + least + " to " + most;
        Optional<Integer> number = constant(key).map(value -> as(Integer.class, value, key, what));
        if (number.isPresent() && (number.get() < least || number.get() > most)) {
            throw error(key, key + " must be " + what);
        }
        return number;
    }

    /** Returns its milliseconds. */
    Optional<Long> period(String key) {
        return string(key)
                .map(
                        text ->
                                Periods.read(
                                        node.getStart(),
                                        Splitter.onPattern("\\s+|(?<=[0-9])(?=[a-zA-Z])")
                                                .splitToList(text.strip())));
    }

    /** Finds the column that an argument has named. */
    Column column(String key, String name, List<Column> row) {
        List<String> names = Lists.transform(row, each -> each.name);
        if (!names.contains(name)) {
            throw error(
                    key,
                    "the statement has no column "
                            + Errors.quote(name)
                            + Names.suggestion(name, names));
        }
        return row.get(names.indexOf(name));
    }

    /** Reads the columns that choose among several receivers. */
    List<Expr> key(List<Column> row) {
        if (strings("key").size() > Limits.FIELDS) {
            throw error("key", "a key has at most " + Limits.FIELDS + " columns");
        }
        return strings("key").stream()
                .map(name -> column("key", name, row).value)
                .collect(toList());
    }

    <T> Optional<T> choice(String key, List<T> options) {
        return string(key).map(text -> choose(key, text, options));
    }

    private <T> T choose(String key, String text, List<T> options) {
        for (T option : options) {
            if (option.toString().equalsIgnoreCase(text)) {
                return option;
            }
        }
        String list = options.stream().map(Object::toString).collect(joining(", "));
        throw error(key, key + " must be one of " + list + ", not " + Errors.quote(text));
    }

    /** Reads the separator of the csv format. A tab can be written '\t', which is otherwise 't'. */
    char separator() {
        String key = "separator";
        ArgumentContext argument = find(key);
        String text = string(key).orElse(",");
        if (argument != null && argument.literal(0).getText().matches(".\\\\t.")) {
            return '\t';
        } else if (text.length() != 1 || text.charAt(0) > '~' || "\"\r\n\0".contains(text)) {
            throw error(key, "the separator must be one ASCII character, and no quote or line end");
        }
        return text.charAt(0);
    }

    /** Call after reading every argument that applies. */
    void finish() {
        for (String given : arguments.keySet()) {
            if (asked.stream().noneMatch(given::equalsIgnoreCase)) {
                throw unknown(given, asked);
            }
        }
    }

    private WeirException unknown(String given, Set<String> known) {
        ArgumentContext argument = requireNonNull(arguments.get(given));
        String written = argument.word() == null ? given : argument.word().getText();
        String hint = Names.suggestion(given, known);
        return Errors.at(
                argument,
                "this @"
                        + name
                        + " takes no "
                        + Errors.quote(written)
                        + (hint.isEmpty() && !known.isEmpty()
                                ? ", only " + String.join(", ", known)
                                : hint));
    }
}
