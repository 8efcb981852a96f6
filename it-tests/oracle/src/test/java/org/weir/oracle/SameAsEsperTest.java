package org.weir.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.espertech.esper.common.client.EPCompiled;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.runtime.client.EPDeployException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.weir.api.WeirException;

/** Random queries on random events. A failure names its seed, which -Dweir.seed runs again. */
@Timeout(7200)
class SameAsEsperTest {
    private static final int EVENTS = 60;
    private static final int MOST_FAILURES = 200;

    private final List<String> failures = new ArrayList<>();
    private final Map<String, Integer> refusals = new TreeMap<>();
    private int compared;
    private int withRows;
    private int withoutNulls;
    private int crashes;
    private long rows;

    @Test
    void randomQueriesGiveEspersRows() throws Exception {
        int wanted = Integer.getInteger("weir.queries", 400);
        try (Engine engine = new Engine()) {
            for (long seed = Long.getLong("weir.seed", 1);
                    compared < wanted && failures.size() < MOST_FAILURES;
                    seed++) {
                check(engine, seed);
            }
        }
        int refused = refusals.values().stream().mapToInt(each -> each).sum();
        System.out.printf(
                "Compared %d queries and %d rows with Esper; %d differ. %d had to do without nulls. Esper crashed on %d more, and Weir refused %d: %s%n",
                compared, rows, failures.size(), withoutNulls, crashes, refused, refusals);
        failures.forEach(System.out::println);
        assertThat(failures.size()).as("queries that differ").isZero();
        assertThat(refused).as("refused queries").isLessThanOrEqualTo(wanted / 5 + 5);
        assertThat(crashes)
                .as("queries that Esper crashed on")
                .isLessThanOrEqualTo(wanted / 20 + 1);
        assertThat(withRows).as("queries that gave rows").isGreaterThanOrEqualTo(wanted * 3 / 4);
    }

    private void check(Engine engine, long seed) throws IOException {
        Dice dice = new Dice(seed);
        RandomQuery query = new RandomQuery(dice);
        try {
            engine.deploy(query.epl);
        } catch (WeirException refusal) {
            refusals.merge(Ascii.truncate(refusal.reason, 32, ""), 1, Integer::sum);
            return;
        }
        String difference;
        try {
            EPCompiled compiled = Esper.compile(query.epl);
            try {
                difference = play(dice, query, compiled, engine, 10);
            } catch (RuntimeException e) {
                if (!(Throwables.getRootCause(e) instanceof NullPointerException)) {
                    throw e;
                }
                // Esper crashes where it widens a null, in 'case', in a join or in a pattern's
                // filter.
                withoutNulls++;
                engine.deploy(query.epl);
                difference = play(dice, query, compiled, engine, 0);
            }
        } catch (EPCompileException | EPDeployException | RuntimeException e) {
            Throwable cause = Throwables.getRootCause(e);
            if (cause instanceof NullPointerException
                    || cause instanceof IllegalStateException
                    || cause instanceof IllegalArgumentException
                    || cause instanceof ClassCastException
                    || cause.getClass().getName().startsWith("org.codehaus")) {
                crashes++;
                return;
            }
            difference = "Esper fails: " + cause;
        }
        compared++;
        if (!difference.isEmpty()) {
            failures.add(
                    "Seed "
                            + seed
                            + ": "
                            + query.epl.replaceAll("@S.*\n|create.*\n", "")
                            + "\n  "
                            + difference);
        }
    }

    private String play(Dice dice, RandomQuery query, EPCompiled compiled, Engine engine, int nulls)
            throws IOException, EPDeployException {
        try (Esper esper = new Esper(compiled)) {
            return play(dice, query, new RandomEvents(dice, query.wild, nulls), esper, engine);
        }
    }

    private String play(
            Dice dice, RandomQuery query, RandomEvents events, Esper esper, Engine engine)
            throws IOException {
        Comparison comparison = new Comparison(query.unordered);
        long time = 0;
        for (int i = 0; i <= EVENTS; i++) {
            time += i == EVENTS ? 2500 : dice.of(List.of(0, 0, 0, 1, 5, 5, 5, 10, 10, 70));
            List<List<Map<String, Object>>> expected =
                    new ArrayList<>(esper.waitUntil(Esper.EPOCH + time));
            List<JsonNode> actual = engine.waitUntil(Esper.EPOCH + time);
            if (dice.percent(25)) {
                engine.moveState();
            }
            String schema =
                    query.epl.matches("(?s).*(=|from |, |join )B.*") && dice.percent(50)
                            ? "B"
                            : "A";
            Map<String, Object> event = events.next();
            comparison.note(event);
            expected.add(esper.send(schema, event));
            actual.addAll(engine.send(schema, event));
            if (!comparison.agree(expected, actual)) {
                return String.format(
                        "at %d ms, event %d %s%s%n  Esper: %s%n  Weir:  %s",
                        time, i, schema, event, expected, actual);
            }
        }
        rows += comparison.rows;
        withRows += comparison.rows > 0 ? 1 : 0;
        return "";
    }
}
