/* The tests of single rules. */

#include "classic.h"

#include <pthread.h>
#include <stdlib.h>

#include "counters.h"
#include "expr.h"

#define N_SLOTS ((size_t) 2 * WEIR_TEST_MAX_TYPES)
#define N_ATTRIBUTES 2
#define MAX_SCRATCH 4

_Static_assert(WEIR_TEST_MAX_EVENTS <= WEIR_MAX_ROWS, "events fit a column");

struct threshold {
    char type[WEIR_CLASSIC_TYPE_LEN];   /* All zeros in a free slot. */
    int64_t value;
};

struct maximum {
    int64_t start;
    uint64_t seed;              /* So that senders cannot pick collisions. */

    pthread_mutex_t mutex;      /* Guards the rest. */
    uint64_t window;            /* Events that may still raise a threshold. */
    size_t n_types;
    struct threshold slots[N_SLOTS];
};

struct weir_test {
    struct weir_counters counters;
    struct weir_pool pool;
    struct weir_expr condition;
    struct maximum *maximum;    /* If set, takes the condition's place. */
};

static bool
compile_condition(struct weir_test *test, const char *text,
                  struct weir_error *error)
{
    struct weir_verifier v = { &test->pool, error };
    struct weir_scope scope = {
        .fields_used = weir_first_rows(N_ATTRIBUTES),
        .field_types = { WEIR_LONG, WEIR_LONG },
    };
    const struct weir_sexp *sexp = weir_sexp_parse(
        weir_text(text, text + strlen(text)), &test->pool, error);

    return (sexp && weir_expr_compile(sexp, &scope, &test->condition, &v)
            && ((test->condition.result.type == WEIR_BOOLEAN
                 && !(scope.fields_used >> N_ATTRIBUTES)
                 && scope.n_columns <= MAX_SCRATCH)
                || WEIR_FAIL(error, "not a short test of the attributes")));
}

struct weir_test *
weir_test_create(const char *condition, struct weir_error *error)
{
    struct weir_test *test = weir_calloc(1, sizeof *test);

    if (!compile_condition(test, condition, error)) {
        weir_test_destroy(test);
        return NULL;
    }
    return test;
}

struct weir_test *
weir_test_create_maximum(int64_t start, uint64_t window, uint64_t seed)
{
    struct weir_test *test = weir_calloc(1, sizeof *test);

    test->maximum = weir_pool_alloc(&test->pool, 1, sizeof *test->maximum);
    test->maximum->start = start;
    test->maximum->seed = seed;
    test->maximum->window = window;
    pthread_mutex_init(&test->maximum->mutex, NULL);
    return test;
}

void
weir_test_destroy(struct weir_test *test)
{
    if (test) {
        if (test->maximum) {
            pthread_mutex_destroy(&test->maximum->mutex);
        }
        weir_pool_clear(&test->pool);
        free(test);
    }
}

/* Returns the slot of 'type', or the free one where it belongs. */
static struct threshold *
find_slot(struct maximum *m, const char type[WEIR_CLASSIC_TYPE_LEN])
{
    uint64_t words[2];

    memcpy(words, type, sizeof words);
    for (size_t i = weir_hash_mix(weir_hash_mix(words[0] + m->seed)
                                  + words[1]); ; i++) {
        struct threshold *slot = &m->slots[i % N_SLOTS];

        if (!slot->type[0] || !memcmp(slot->type, type, sizeof slot->type)) {
            return slot;
        }
    }
}

static enum weir_counter
judge(struct maximum *m, const struct weir_classic_event *event)
{
    bool may_raise = m->window > 0;

    m->window -= may_raise && m->window != WEIR_TEST_NO_WINDOW;

    struct threshold *slot = find_slot(m, event->type);
    bool known = slot->type[0];
    int64_t threshold = known ? slot->value : m->start;

    if (event->attr1 < threshold) {
        return WEIR_FILTERED;
    }
    if (may_raise && event->attr1 > threshold) {
        if (!known && m->n_types == WEIR_TEST_MAX_TYPES) {
            return WEIR_STATE_FULL;
        }
        m->n_types += !known;
        memcpy(slot->type, event->type, sizeof slot->type);
        slot->value = event->attr1;
    }
    return WEIR_PASSED;
}

static weir_rows
run_maximum(struct maximum *m, const struct weir_classic_event events[],
            size_t n, size_t *n_refused)
{
    weir_rows passed = 0;

    pthread_mutex_lock(&m->mutex);
    for (size_t i = 0; i < n; i++) {
        enum weir_counter verdict = judge(m, &events[i]);

        passed |= (weir_rows) (verdict == WEIR_PASSED) << i;
        *n_refused += verdict == WEIR_STATE_FULL;
    }
    pthread_mutex_unlock(&m->mutex);
    return passed;
}

static weir_rows
run_condition(const struct weir_expr *condition,
              const struct weir_classic_event events[], size_t n)
{
    struct weir_column attr1, attr2, scratch[MAX_SCRATCH];

    for (size_t i = 0; i < n; i++) {
        attr1.values[i] = weir_integer(events[i].attr1);
        attr2.values[i] = weir_integer(events[i].attr2);
    }

    const struct weir_vector fields[N_ATTRIBUTES] = {
        { attr1.values, SIZE_MAX }, { attr2.values, SIZE_MAX },
    };

    return weir_expr_filter(condition,
                            &(struct weir_frame) { fields, scratch },
                            weir_first_rows(n));
}

uint64_t
weir_test_run(struct weir_test *test, const struct weir_classic_event events[],
              size_t n)
{
    size_t n_refused = 0;
    weir_rows passed = (test->maximum
                        ? run_maximum(test->maximum, events, n, &n_refused)
                        : run_condition(&test->condition, events, n));
    size_t n_passed = weir_rows_count(passed);

    weir_count(&test->counters, WEIR_IN, n);
    weir_count(&test->counters, WEIR_PASSED, n_passed);
    weir_count(&test->counters, WEIR_FILTERED, n - n_passed - n_refused);
    weir_count(&test->counters, WEIR_STATE_FULL, n_refused);
    return passed;
}

void
weir_test_drop(struct weir_test *test, enum weir_counter reason)
{
    weir_count(&test->counters, WEIR_IN, 1);
    weir_count(&test->counters, reason, 1);
}

void
weir_test_read(const struct weir_test *test, uint64_t values[WEIR_N_COUNTERS])
{
    weir_counters_read(&test->counters, values);
}
