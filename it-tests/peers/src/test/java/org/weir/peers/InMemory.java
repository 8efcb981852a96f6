package org.weir.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Esper on events that are in memory already. Takes "filter" or "window", and the filter's limit.
 * For each number of seconds on standard input, it prints the events sent and the seconds taken.
 */
public final class InMemory {
    private static final int BATCH = 100;
    private static final int KEYS = 10_000;

    private final List<Object[]> events = new ArrayList<>();
    private final Consumer<Object[]> esper;
    private long rowsInRound;
    private long rowsOwed;

    private InMemory(boolean isWindow, int limit) throws Exception {
        Random dice = new Random(1);
        if (isWindow) {
            List<Long> keys = LongStream.range(0, KEYS).boxed().collect(toList());
            for (int round = 0; round < BATCH; round++) {
                Collections.shuffle(keys, dice);
                for (long key : keys) {
                    events.add(new Object[] {key, base(key) + round * 0.37, null});
                }
            }
            rowsInRound = KEYS;
            esper =
                    EsperQuery.start(
                            "select k, avg(v) from T#groupwin(k)#length_batch(100) group by k",
                            row ->
                                    take(
                                            Math.abs(
                                                            (double) row[1]
                                                                    - base((long) row[0])
                                                                    - 49.5 * 0.37)
                                                    < 1e-6));
        } else {
            for (int i = 0; i < 4 * KEYS; i++) {
                double value = (1000 + dice.nextInt(100_000)) / 100.0;
                events.add(new Object[] {(long) dice.nextInt(KEYS), value, null});
                rowsInRound += value > limit ? 1 : 0;
            }
            esper =
                    EsperQuery.start(
                            "select k, v from T(v > " + limit + ")",
                            row -> take((double) row[1] > limit));
        }
    }

    private static double base(long key) {
        return (double) (key % 800 + 100);
    }

    private void take(boolean isRight) {
        rowsOwed -= isRight ? 1 : Integer.MAX_VALUE;
    }

    private String run(double seconds) {
        long start = System.nanoTime();
        long sent = 0;
        for (; (double) (System.nanoTime() - start) < seconds * 1e9; sent += events.size()) {
            rowsOwed += rowsInRound;
            events.forEach(esper);
        }
        return rowsOwed == 0
                ? sent + " " + (double) (System.nanoTime() - start) / 1e9
                : "its rows are wrong";
    }

    public static void main(String[] arguments) throws Exception {
        InMemory peer = new InMemory(arguments[0].equals("window"), Integer.parseInt(arguments[1]));
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> System.out.println(peer.run(Double.parseDouble(line))));
    }
}
