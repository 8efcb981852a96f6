package org.weir.planner;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.weir.planner.rule.RuleBook;

class PlannerTest {
    private static final String SCHEMA =
            "@Source(address = '10.0.0.100:1', virtual = true) create schema T(k string, v long, unused double);";
    private static final String SINK = "@Sink(address = '10.0.0.3:9000') ";
    private static final String FILTER = SINK + "select k from T(v > 1);";
    private static final String SUMS =
            SINK + "select k, sum(v) as s from T#length(3) group by k having count(*) > 1;";

    /** Plans for two linked switches, with every receiver on the second. */
    private static Map<Long, Deployment> plan(Catalog catalog) {
        Network network =
                new Network(
                        Set.of(1L, 2L),
                        List.of(
                                new Network.Link(1, 2, 2, 2, true),
                                new Network.Link(2, 2, 1, 2, true)),
                        Maps.toMap(catalog.nextHops(), hop -> new Network.Host(2, 1, 3, 0)),
                        Optional.empty());
        return Planner.plan(catalog, new RuleBook(List.of()), network, Settings.DEFAULT);
    }

    private static Map<Long, String> operators(long dpid, String... pipelines) {
        Catalog catalog = Catalog.EMPTY;
        for (int i = 0; i < pipelines.length; i++) {
            catalog = catalog.with("p" + i, pipelines[i]);
        }
        return plan(catalog).get(dpid).operators;
    }

    private static List<String> text(Map<Long, String> operators) {
        return operators.values().stream()
                .map(each -> each.replaceAll(" \\(input[^)]*\\)", ""))
                .sorted()
                .collect(toList());
    }

    @Test
    void aFilterRunsOnEverySwitchAndDecodesOnlyWhatItUses() {
        assertThat(text(operators(2, SCHEMA + FILTER)))
                .containsExactly(
                        "(decode (format csv) (size 3) (fields (string (at 0)) (long (at 1)) -))",
                        "(encode (format json) (columns (key \"k\" (field 0 string))) (to \"10.0.0.3:9000\") (mtu 1500) (from \"169.254.87.69:9870\"))",
                        "(select (where (> (field 1 long) (long 1))) (columns (field 0 string)))",
                        "(source (format csv) (table 202) (separator \",\"))");
        assertThat(operators(1, SCHEMA + FILTER)).isEqualTo(operators(2, SCHEMA + FILTER));
    }

    /** A switch resets state whose operator gets another id or definition, as in an upgrade. */
    @Test
    void stateKeepsItsIdAndDefinition() {
        assertThat(
                        Maps.filterValues(
                                operators(1, SCHEMA + SUMS), each -> each.startsWith("(window")))
                .isEqualTo(
                        Map.of(
                                -3725850393845485490L,
                                "(window (input 0x31dfc25782d2dac9) (takes (row string long)) (keep length 3) (group 0) (aggregates (sum 1) (count-all)) (row-per-group) (having (> (field 3 long) (long 1))))"));
    }

    @Test
    void stateIsOnOneSwitchWithAllThatSharesItsAddress() {
        assertThat(text(operators(2, SCHEMA + SUMS, SCHEMA + FILTER)))
                .noneMatch(each -> each.matches("\\((select|window|encode).*"));
        assertThat(text(operators(2, SCHEMA + SUMS, SCHEMA.replace(":1'", ":2'") + FILTER)))
                .anyMatch(each -> each.startsWith("(select"));
    }

    @Test
    void aNewStatementChangesNoOtherOperator() {
        assertThat(
                        operators(
                                1,
                                SCHEMA
                                        + "insert into X select v from T;"
                                        + FILTER
                                        + SUMS.replace(":9000", ":1")))
                .containsAllEntriesOf(operators(1, SCHEMA + SUMS.replace(":9000", ":1")));
    }

    @Test
    void loadingGivesThePlanThatTheChangesGave() {
        String owner = "@public " + SCHEMA;
        Catalog changed =
                Catalog.EMPTY
                        .with("z", owner.replace("unused", "other"))
                        .with("a", SUMS)
                        .with("gone", FILTER)
                        .with("z", owner)
                        .without("gone");
        Catalog loaded = Catalog.load(Map.of("a", SUMS, "z", owner));
        for (long dpid : List.of(1L, 2L)) {
            assertThat(plan(loaded).get(dpid).operators)
                    .isEqualTo(plan(changed).get(dpid).operators);
            assertThat(plan(loaded).get(dpid).flows.keySet())
                    .isEqualTo(plan(changed).get(dpid).flows.keySet());
        }
    }

    @Test
    void refusesWhatWouldBreakAnotherPipeline() {
        Catalog catalog = Catalog.EMPTY.with("owner", "@public " + SCHEMA).with("reader", FILTER);
        assertThatThrownBy(
                        () ->
                                catalog.with(
                                        "owner", "@public " + SCHEMA.replace("v long", "w long")))
                .hasMessageContaining("would break the pipeline 'reader'");
        assertThatThrownBy(
                        () ->
                                catalog.with(
                                        "other",
                                        SCHEMA.replace("true", "true, format = 'json'") + FILTER))
                .hasMessageContaining("in another format");
    }

    @Test
    void aStringCannotLeaveItsQuotes() {
        assertThat(text(operators(1, SCHEMA + SINK + "select v from T(k = '\")\\u000adelete 1')")))
                .anyMatch(each -> each.contains("(string \"\\22)\\0adelete 1\")"));
    }
}
