package org.weir.oracle;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Seeded choices. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        // Random's first numbers hardly differ between neighboring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    String word(String words) {
        return of(Splitter.on('|').splitToList(words));
    }

    String maybe(int chance, Supplier<String> text) {
        return percent(chance) ? text.get() : "";
    }

    @SafeVarargs
    final String one(Supplier<String>... options) {
        return options[below(options.length)].get();
    }

    String some(int most, String separator, Supplier<String> text) {
        return IntStream.rangeClosed(0, below(most))
                .mapToObj(unused -> text.get())
                .collect(joining(separator));
    }
}
