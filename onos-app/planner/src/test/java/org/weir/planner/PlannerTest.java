package org.weir.planner;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.weir.api.Facilities;
import org.weir.planner.rule.RuleBook;

class PlannerTest {
    private static final String SCHEMA =
            "@Source(address = '10.0.0.100:1', virtual = true) create schema T(k string, v long, unused double);";
    private static final String SINK = "@Sink(address = '10.0.0.3:9000') ";
    private static final String FILTER = SINK + "select k from T(v > 1);";
    private static final String SUMS =
            SINK + "select k, sum(v) as s from T#length(3) group by k having count(*) > 1;";

    /** Plans for two linked switches, with all state on the first and receivers on the second. */
    private static Map<Long, Deployment> plan(Catalog catalog) {
        Situation situation = situation(catalog);
        var linked = Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation, ids -> true);
        Layout layout = linked.getValue().with(Maps.toMap(linked.getKey().stages, stage -> 1L));
        return Maps.toMap(
                situation.connected,
                new Plan(linked.getKey(), new RuleBook(List.of()), layout, situation, Set.of())
                        ::deployment);
    }

    private static Situation situation(Catalog catalog) {
        Network network =
                new Network(
                        Set.of(1L, 2L),
                        Set.of(),
                        List.of(new Network.Link(1, 2, 2, 2), new Network.Link(2, 2, 1, 2)),
                        Maps.toMap(catalog.nextHops(), hop -> new Network.Host(2, 1, 3, 0)),
                        Map.of(),
                        Set.of());
        return new Situation(network, Settings.DEFAULT, Load.UNKNOWN, network.switches);
    }

    private static List<String> kinds(long dpid, String... pipelines) {
        return Lists.transform(
                text(operators(dpid, pipelines)), each -> each.replaceAll("\\((\\w+).*", "$1"));
    }

    private static List<Stage> stages(String statements) {
        Catalog catalog = Catalog.EMPTY.with("p", SCHEMA + statements);
        return Placer.link(catalog, Courses.NONE, Layout.EMPTY, situation(catalog), ids -> false)
                .getKey()
                .stages;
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
                        "(encode (format json) (columns (key \"k\" (field 0 string))) (to \"10.0.0.3:9000\") (from \"169.254.87.69:9870\") (mtu 1500))",
                        "(select (where (> (field 1 long) (long 1))) (columns (field 0 string)))",
                        "(source (format csv) (table 202) (separator \",\"))");
        assertThat(operators(1, SCHEMA + FILTER)).isEqualTo(operators(2, SCHEMA + FILTER));
    }

    /** A switch resets state whose operator gets another id or definition, as in an upgrade. */
    @Test
    void stateKeepsItsIdAndDefinition() {
        assertThat(
                        Maps.transformValues(
                                Maps.filterValues(
                                        operators(1, SCHEMA + SUMS),
                                        each -> each.startsWith("(window")),
                                each -> text(Map.of(0L, each)).get(0)))
                .isEqualTo(
                        Map.of(
                                -3725850393845485490L,
                                "(window (takes (row string long)) (keep length 3) (group 0) (aggregates (sum 1) (count-all)) (row-per-group) (having (> (field 3 long) (long 1))))"));
    }

    @Test
    void stateIsOnOneSwitchAndItsEncoderAtTheReceivers() {
        assertThat(kinds(1, SCHEMA + SUMS))
                .contains("window", "send", "receive")
                .doesNotContain("encode");
        assertThat(kinds(2, SCHEMA + SUMS))
                .contains("encode", "send", "receive")
                .doesNotContain("window");
    }

    @Test
    void equalPartsOfPipelinesRunOnce() {
        assertThat(kinds(1, SCHEMA + SUMS, SCHEMA + SUMS.replace(":9000", ":1")))
                .containsOnlyOnce("decode", "window");
        assertThat(kinds(1, SCHEMA + FILTER, SCHEMA + FILTER.replace(":9000", ":1")))
                .containsExactly("decode", "encode", "encode", "select", "source");
        String timer = SCHEMA + SINK + "select 1 as x from pattern[every timer:interval(1) -> T]";
        assertThat(kinds(1, timer, timer)).filteredOn("pattern"::equals).hasSize(2);
    }

    @Test
    void onlyTimeBatchesOfMergeableAggregatesSplit() {
        String select = SCHEMA + SINK + "select k, ";
        assertThat(kinds(2, select + "stddev(v) as s from T#time_batch(1) group by k"))
                .contains("partial");
        for (String rest :
                List.of(
                        "sum(v) as s from T#time(1)",
                        "count(distinct v) as s from T#time_batch(1)",
                        "v, sum(v) as s from T#time_batch(1)",
                        "sum(v) as s from T#groupwin(k)#time_batch(1)")) {
            assertThat(kinds(2, select + rest + " group by k")).as(rest).doesNotContain("partial");
        }
    }

    @Test
    void onlyStateWhoseKeysAreIndependentCanBeSharded() {
        Predicate<String> shards =
                query ->
                        !((StateStep)
                                        stages(SINK + "select k, " + query)
                                                .get(0)
                                                .anchors
                                                .get(0)
                                                .step)
                                .shardKey.isEmpty();
        assertThat(
                        List.of(
                                "sum(v) as s from T group by k",
                                "prev(v) as p from T#groupwin(k)#length(2)",
                                "max(v) as s from T#groupwin(k)#time(1) group by k"))
                .allMatch(shards);
        assertThat(
                        List.of(
                                "sum(v) as s from T#length(5) group by k",
                                "sum(v) as s from T#groupwin(k)#length(2)",
                                "prior(1, v) as p from T#groupwin(k)#length_batch(2)",
                                "sum(v) as s from T group by k output last every 1 sec"))
                .noneMatch(shards);
    }

    @Test
    void waysThatMeetAgainShareAStage() {
        String sums = "insert into S select k, sum(v) as s from T group by k;" + SINK;
        assertThat(stages(sums + "select max(s) as m from S")).hasSize(2);
        assertThat(stages(sums + "select b.s from pattern[every T -> b=S]")).hasSize(1);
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
        Catalog loaded = Catalog.load(Map.of("a", SUMS, "z", owner), Facilities.NONE);
        for (long dpid : List.of(1L, 2L)) {
            assertThat(plan(loaded).get(dpid).operators)
                    .isEqualTo(plan(changed).get(dpid).operators);
            assertThat(plan(loaded).get(dpid).cookies())
                    .isEqualTo(plan(changed).get(dpid).cookies());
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
