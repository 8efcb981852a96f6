package org.weir.karaf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.karaf.shell.support.table.ShellTable;
import org.onosproject.cli.AbstractShellCommand;
import org.weir.api.Configuration;
import org.weir.api.Json;
import org.weir.api.PipelineStatus;
import org.weir.api.Text;
import org.weir.api.WeirException;
import org.weir.api.WeirService;

/** What the commands share: the service, and output as text or, with -j, as JSON. */
abstract class WeirCommand extends AbstractShellCommand {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}]");

    static WeirService weir() {
        return get(WeirService.class);
    }

    abstract void run() throws InterruptedException;

    @Override
    protected final void doExecute() {
        try {
            run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (WeirException e) {
            throw new WeirException(e.kind, printable(e.reason), e.line, e.column);
        }
    }

    /** Spells out control characters, so that no name or event can steer the terminal. */
    static String printable(Object text) {
        return UNPRINTABLE
                .matcher(text.toString())
                .replaceAll(
                        each ->
                                each.group().equals("\n")
                                        ? "\\\\n"
                                        : String.format("\\\\u%04x", each.group().codePointAt(0)));
    }

    void show(Object value, Runnable asText) {
        if (outputJson()) {
            print("%s", Json.write(value));
        } else {
            asText.run();
        }
    }

    void line(String text) {
        print("%s", printable(text));
    }

    /**
     * The header's columns have commas between them, and so do the items of a cell that is a list.
     */
    <T> void table(String header, Collection<T> items, Function<T, List<Object>> cells) {
        ShellTable table = new ShellTable().separator("  ");
        Splitter.on(", ").split(header.toUpperCase(Locale.ROOT)).forEach(table::column);
        for (T item : items) {
            table.addRow()
                    .addContent(
                            cells.apply(item).stream()
                                    .map(
                                            cell ->
                                                    printable(
                                                            cell instanceof Iterable
                                                                    ? Joiner.on(", ")
                                                                            .join(
                                                                                    (Iterable<?>)
                                                                                            cell)
                                                                    : cell))
                                    .toArray());
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        table.print(new PrintStream(text, true, UTF_8));
        text.toString(UTF_8)
                .lines()
                .filter(line -> !line.matches("[-+ \u2500\u253c]*"))
                .forEach(line -> print("%s", line.stripTrailing()));
    }

    /** Takes the text itself if it looks like one, and otherwise a file on the controller. */
    static String read(String argument, String looks, int limit) {
        if (Pattern.compile(looks).matcher(argument).find()) {
            return argument;
        }
        try (InputStream in = Files.newInputStream(Path.of(argument))) {
            return Text.read(in, limit);
        } catch (IOException | InvalidPathException e) {
            throw WeirException.invalid("cannot read the file " + argument + " on the controller");
        }
    }

    static String readEpl(String argument) {
        return read(argument, "(?i)\\b(select|create)\\s", WeirService.MAX_EPL_BYTES);
    }

    static String readJson(String argument) {
        return read(argument, "^\\s*\\{", Configuration.MAX_BYTES);
    }

    static String state(PipelineStatus pipeline) {
        return pipeline.state + (pipeline.detail.isEmpty() ? "" : ": " + pipeline.detail);
    }
}
