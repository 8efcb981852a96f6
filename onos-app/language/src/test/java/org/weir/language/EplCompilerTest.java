package org.weir.language;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.weir.api.WeirException;
import org.weir.language.plan.Pipeline;
import org.weir.language.plan.Query;

class EplCompilerTest {
    private static final String SOURCE = "@Source(address = '10.0.0.1:1') ";
    private static final String SCHEMAS =
            SOURCE
                    + "create schema T(k string, v double, n int, ts long);"
                    + SOURCE
                    + "create schema U(k string, w double);\n";
    private static final String SINK = "@Sink(address = '10.0.0.2:1') ";

    private static Pipeline compile(String epl) {
        return EplCompiler.compile("p", epl, Map.of());
    }

    static List<List<String>> refusals() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/refusals.txt"));
        lines.removeIf(line -> line.isEmpty() || line.startsWith("#"));
        return Lists.partition(lines, 2);
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWithPlaceAndReason(List<String> example) {
        String marked = example.get(0);
        String sink = marked.matches("\\^?(select|@State|@Place).*") ? SINK : "";
        WeirException refusal =
                catchThrowableOfType(
                        WeirException.class,
                        () -> compile(SCHEMAS + sink + "\n" + marked.replace("^", "")));
        assertThat(refusal)
                .hasMessageContaining(example.get(1))
                .hasMessageStartingWith("line 3, column " + (marked.indexOf('^') + 1) + ":");
    }

    @Test
    void readsAFileAsAnEditorSavesIt() {
        String saved =
                "\ufeff/* Title */\r\n"
                        + SCHEMAS.replace("create schema", "CREATE Schema").replace("\n", "\r\n")
                        + "// Note\r\n"
                        + SINK
                        + "SELECT k, AVG(v) AS mean\r\nFROM T#time(1 MIN) GROUP BY k;;\r\n\r\n";
        Query query = Iterables.getOnlyElement(compile(saved).queries);
        assertThat(query.label).isEqualTo("line 4");
        assertThat(query.sinks.get(0).columns)
                .extracting(each -> each.name)
                .containsExactly("k", "mean");
    }

    @Test
    void aWindowThatNothingLooksIntoKeepsNoState() {
        assertThat(
                        compile(SCHEMAS + SINK + "select v from T#length(9) where v > 1")
                                .queries
                                .get(0)
                                .select
                                .stateful)
                .isNull();
    }

    @Test
    void readsLimitsOnState() {
        Query query =
                compile(
                                SCHEMAS
                                        + SINK
                                        + "@State(keys = 7, bytes = '2 mb', idle = '1 min 5sec') select sum(v) as s from T")
                        .queries
                        .get(0);
        assertThat(query.limits).isEqualTo(Map.of("keys", 7, "kilobytes", 2048L, "idle", 65_000L));
    }

    private static String repeat(int count, String separator, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining(separator));
    }

    private static void assertLimit(int most, String reason, IntFunction<String> epl) {
        compile(epl.apply(most));
        assertThatThrownBy(() -> compile(epl.apply(most + 1))).hasMessageContaining(reason);
    }

    @Test
    void eachLimitHoldsExactly() {
        String select = SCHEMAS + SINK + "select ";
        assertLimit(
                62,
                "at most 62 fields",
                n ->
                        SOURCE
                                + "@public create schema W("
                                + repeat(n, ",", i -> "f" + i + " int")
                                + ")");
        assertLimit(
                32,
                "nest more than 32",
                n -> select + "(".repeat(n) + "v" + ")".repeat(n) + " as x from T");
        assertLimit(
                127, "128 operations deep", n -> select + "v" + "+v".repeat(n) + " as x from T");
        assertLimit(
                300,
                "300 operations",
                n -> select + "v from T(" + repeat(n, ",", i -> "v > " + i) + ")");
        assertLimit(1024, "1024 bytes", n -> select + "'" + "x".repeat(n) + "' as x from T");
        assertLimit(
                16,
                "16 events",
                n -> select + "1 as x from pattern[" + repeat(n, "->", i -> "T") + "]");
        assertLimit(
                32,
                "at most 64 fields",
                n -> select + repeat(n, ",", i -> "sum(v + " + i + ") as s" + i) + " from T");
        assertLimit(
                12,
                "12 statements",
                n ->
                        SCHEMAS
                                + repeat(
                                        n,
                                        ";",
                                        i ->
                                                "insert into S"
                                                        + (i + 1)
                                                        + " select k from "
                                                        + (i == 0 ? "T" : "S" + i)));
        assertLimit(
                19_998, "20000 statements", n -> SCHEMAS + (SINK + "select v from T;").repeat(n));
    }

    @Test
    void anyCutOfAPipelineGetsARefusalOrCompiles() {
        String epl =
                SCHEMAS
                        + "@State(keys = 1) insert into X select k, max(v) as m from T(k like 'a%')#groupwin(k)#time(1 sec) group by k having count(*) > 1 output last every 1 sec;"
                        + SINK
                        + "select a.m from pattern[every a=X -> (timer:interval(1) and not U(k = a.k))]";
        compile(epl);
        for (int at = 0; at < epl.length(); at++) {
            for (String damaged :
                    List.of(epl.substring(0, at), epl.substring(0, at) + epl.substring(at + 1))) {
                try {
                    compile(damaged);
                } catch (WeirException refusal) {
                    assertThat(refusal.line).as(damaged).isPositive();
                }
            }
        }
    }
}
