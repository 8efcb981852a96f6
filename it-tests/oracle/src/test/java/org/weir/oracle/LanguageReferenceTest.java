package org.weir.oracle;

/** Runs each example of the language reference on the sample data. */
class LanguageReferenceTest {
    private static List<String> blocks() throws IOException {
        String page = Files.readString(Path.of("../../docs/language.md"));
        return Pattern.compile("(?s)```sql\n(.*?)```").matcher(page).results().map(each -> each.group(1)).collect(toList());
    }

    static List<String> examples() throws IOException {
        return blocks().stream().skip(1).collect(toList());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void givesEspersRows(String example) throws Exception {
        String schemas = Engine.source("Reading") + blocks().get(0).replace("\ncreate", "\n" + (example.contains("into Setting") ? "" : Engine.source("Setting")) + "create");
        int last = example.lastIndexOf(';') + 1;
        String epl = schemas + example.substring(0, last) + Engine.SINK + example.substring(last);
        List<Map<String, Object>> events = new ArrayList<>();
        for (String line : Iterables.skip(Files.readAllLines(Path.of("../../examples/readings.csv")), 1)) {
            List<String> cells = Splitter.on(',').splitToList(line);
            events.add(Map.of("sensor", cells.get(0), "timestamp", events.size() * 2000L, "value", Double.valueOf(cells.get(2))));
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
            result.add(Maps.transformValues(columns, value -> value instanceof Number ? String.format("%.9g", ((Number) value).doubleValue()) : value));
        }
        return result;
    }
}
