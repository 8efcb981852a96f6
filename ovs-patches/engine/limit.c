/* The operator "limit": a token bucket for frames, without a lock.
 *
 * Its one number is the time until which the frames so far have been paid for.
 * That may run ahead of the clock by the length of a burst. */

#include "run.h"

#define NANOS_IN_A_MILLI 1000000
#define BURST_NANOS (100 * NANOS_IN_A_MILLI)

bool
weir_verify_limit(struct weir_operator *op, const struct weir_sexp *sexp,
                  struct weir_verifier *v)
{
    return (weir_verify_inbox(op, sexp, v)
            && weir_clause_atom(sexp, "kilobits", v->error)
            && weir_clause_integer(sexp, "kilobits", 1, INT32_MAX,
                                   &op->source.kilobits, v->error));
}

/* A frame passes while any of the burst is left, so even at the lowest rate
 * the longest one can. */
static int64_t
admit(const struct weir_run *run, size_t n, int64_t paid_until,
      size_t *n_passed)
{
    const int64_t now = run->now * NANOS_IN_A_MILLI;
    const double nanos_a_byte = (8.0 * NANOS_IN_A_MILLI
                                 / run->source->op->source.kilobits);
    double ahead = paid_until > now ? (double) (paid_until - now) : 0;
    size_t i = 0;

    for (; i < n && ahead < BURST_NANOS; i++) {
        ahead += (double) run->datagrams[i].size * nanos_a_byte;
    }
    *n_passed = i;
    return now + (int64_t) ahead;
}

void
weir_run_limit(struct weir_run *run, size_t n)
{
    struct weir_state *state = run->source->op->state;
    int64_t before = atomic_load(&state->paid_until);
    size_t n_passed;
    int64_t after;

    do {
        after = admit(run, n, before, &n_passed);
    } while (n_passed && !atomic_compare_exchange_weak(&state->paid_until,
                                                       &before, after));
    for (size_t i = 0; i < n; i++) {
        run->datagrams[i].consumed = i >= n_passed;
    }
    weir_count(&state->counters, WEIR_IN, n);
    weir_count(&state->counters, WEIR_PASSED, n_passed);
    weir_count(&state->counters, WEIR_RATE_LIMIT, n - n_passed);
    weir_send_rest(run);
}
