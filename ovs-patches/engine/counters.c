#include "counters.h"

const char *
weir_counter_name(enum weir_counter counter)
{
    static const char *const names[] = {
#define WEIR_COUNTER(ENUM, NAME) NAME,
        WEIR_COUNTERS
#undef WEIR_COUNTER
    };

    return names[counter];
}

void
weir_counters_read(const struct weir_counters *counters,
                   uint64_t values[WEIR_N_COUNTERS])
{
    for (int i = 0; i < WEIR_N_COUNTERS; i++) {
        values[i] = atomic_load_explicit(&counters->values[i],
                                         memory_order_relaxed);
    }
}
