/* Measures how long one call of the engine can take while state grows to a
 * million keys, is flushed and expires.  Prints a line for each case: its
 * name, a tab, and the longest call in microseconds of this thread's time.
 *
 * Each case runs several times, with the same calls.  A call counts with its
 * shortest time, so what the machine adds by chance drops out, and what the
 * engine does every time stays. */

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "state-rig.h"

#define N_KEYS 1000000
#define BATCH 32
#define N_RUNS 3
#define MAX_CALLS (1 << 18)

static double shortest[MAX_CALLS];
static size_t n_calls;

static bool
discard(void *aux WEIR_UNUSED, const struct weir_result *result WEIR_UNUSED)
{
    return true;
}

static double
microseconds(void)
{
    struct timespec t;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return (double) t.tv_sec * 1e6 + (double) t.tv_nsec / 1e3;
}

/* Sends a batch of keys from 'first' on, or with a negative one nothing. */
static void
call(int first)
{
    const struct weir_node *source = rig_describe(1).source;
    struct weir_datagram datagrams[BATCH];
    char payloads[BATCH][16];

    for (int i = 0; i < BATCH; i++) {
        rig_print(payloads[i], sizeof *payloads, "%d,%d", first + i, i);
        datagrams[i] = (struct weir_datagram) {
            .payload = payloads[i], .size = strlen(payloads[i]),
        };
    }

    double start = microseconds();

    weir_source_run(source, datagrams, first < 0 ? 0 : BATCH, rig.now,
                    rig.workspace, discard, NULL);
    RIG_REQUIRE(n_calls < MAX_CALLS);
    shortest[n_calls] = fmin(shortest[n_calls], microseconds() - start);
    n_calls++;
}

static double
longest(size_t from, size_t to)
{
    double most = 0;

    for (size_t i = from; i < to; i++) {
        most = fmax(most, shortest[i]);
    }
    return most;
}

static void
measure(const char *growing, const char *ending, const char *definition)
{
    for (size_t i = 0; i < MAX_CALLS; i++) {
        shortest[i] = INFINITY;
    }
    for (int run = 0; run < N_RUNS; run++) {
        rig_keep(definition, KEY_AND(1, long));
        n_calls = 0;
        for (int key = 0; key < N_KEYS; key += BATCH) {
            call(key);
        }
        RIG_REQUIRE(rig_describe(STATE).keys == N_KEYS);

        /* Events go on arriving for a while, as the work is done. */
        rig.now += 1000;
        for (int key = 0; key < N_KEYS / 100; key += BATCH) {
            call(key);
        }
        while (weir_source_deadline(rig_describe(1).source) <= rig.now) {
            call(-1);
        }
        RIG_REQUIRE(rig_count(STATE, WEIR_ROWS)
                    + rig_count(STATE, WEIR_EXPIRED)
                    >= N_KEYS);
    }
    printf("%s\t%.0f\n", growing, longest(0, N_KEYS / BATCH));
    printf("%s\t%.0f\n", ending, longest(N_KEYS / BATCH, n_calls));
}

int
main(void)
{
    measure("adding groups", "flushing a batch",
            SUM_BY_KEY("(keep time_batch 1000)"));
    measure("adding windows", "expiring idle keys",
            SUM_BY_KEY("(keep length 5 (by 0)) (limits (idle 1000))"));
    measure("filling a time window", "emptying a time window",
            SUM_BY_KEY("(keep time 1000)"));
    measure("adding partial matches", "timing out partial matches",
            UNANSWERED(""));
    rig_reset();
    return 0;
}
