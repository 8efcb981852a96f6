#ifndef WEIR_COUNTERS_H
#define WEIR_COUNTERS_H 1

#include <stdatomic.h>

#include "weir.h"

struct weir_counters {
    _Atomic uint64_t values[WEIR_N_COUNTERS];
};

static inline void
weir_count(struct weir_counters *counters, enum weir_counter which, uint64_t n)
{
    if (n) {
        atomic_fetch_add_explicit(&counters->values[which], n,
                                  memory_order_relaxed);
    }
}

static inline void
weir_lower(_Atomic int64_t *time, int64_t at_most)
{
    int64_t old = atomic_load(time);

    while (at_most < old) {
        if (atomic_compare_exchange_weak(time, &old, at_most)) {
            break;
        }
    }
}

void weir_counters_read(const struct weir_counters *,
                        uint64_t values[WEIR_N_COUNTERS]);

#endif /* counters.h */
