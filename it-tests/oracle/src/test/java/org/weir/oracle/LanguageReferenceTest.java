package org.weir.oracle;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each example of the language reference on the sample data. */
@Timeout(7200)
class LanguageReferenceTest {
    private static List<String> blocks() throws IOException {
        String page = Files.readString(Path.of("../../docs/language.md"));
        return Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(page)
                .results()
                .map(each -> each.group(1))
                .collect(toList());
    }

    static List<String> examples() throws IOException {
        return blocks().stream().skip(1).collect(toList());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesEspersRows(String example) throws Exception {
        String schemas =
                Engine.source("Reading")
                        + blocks().get(0)
                                .replace(
                                        "\ncreate",
                                        "\n"
                                                + (example.contains("into Setting")
                                                        ? ""
                                                        : Engine.source("Setting"))
                                                + "create");
        int last = example.lastIndexOf(';') + 1;
        String epl = schemas + example.substring(0, last) + Engine.SINK + example.substring(last);
        List<Map<String, Object>> events = new ArrayList<>();
        for (String line :
                Iterables.skip(Files.readAllLines(Path.of("../../examples/readings.csv")), 1)) {
            List<String> cells = Splitter.on(',').splitToList(line);
            events.add(
                    Map.of(
                            "sensor",
                            cells.get(0),
                            "timestamp",
                            events.size() * 2000L,
                            "value",
                            Double.valueOf(cells.get(2))));
        }

        List<JsonNode> actual = new ArrayList<>();
        try (Engine engine = new Engine()) {
            engine.deploy(epl);
            for (Map<String, Object> event : events) {
                actual.addAll(engine.send("Reading", event));
            }
            actual.addAll(engine.waitUntil(Esper.EPOCH + 3000));
        }
        assertThat(actual).isNotEmpty();
        if (example.contains("approx_")) {
            return; // Esper has no such functions.
        }

        List<Map<String, Object>> expected = new ArrayList<>();
        try (Esper esper = new Esper(Esper.compile(epl))) {
            events.forEach(event -> expected.addAll(esper.send("Reading", event)));
            esper.waitUntil(Esper.EPOCH + 3000).forEach(expected::addAll);
        }
        assertThat(rounded(actual)).containsExactlyInAnyOrderElementsOf(rounded(expected));
    }

    private static List<Map<?, ?>> rounded(List<?> rows) {
        List<Map<?, ?>> result = new ArrayList<>();
        for (Object row : rows) {
            Map<?, ?> columns = new ObjectMapper().convertValue(row, Map.class);
            result.add(
                    Maps.transformValues(
                            columns,
                            value ->
                                    value instanceof Number
                                            ? String.format("%.9g", ((Number) value).doubleValue())
                                            : value));
        }
        return result;
    }
}
