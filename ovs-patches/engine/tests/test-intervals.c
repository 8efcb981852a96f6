#include "test.h"

#include <float.h>
#include <math.h>

#include "intervals.h"

#define MAX_INTERVALS 200

/* The styles are spread out, bunched, and extreme. */
static double
random_number(int style)
{
    static const double extremes[] = {
        -INFINITY, -DBL_MAX, -1, -0.0, 0, DBL_TRUE_MIN, DBL_MAX, INFINITY,
    };

    if (style == 2 || (style == 3 && !rig_below(10))) {
        return extremes[rig_below(WEIR_ARRAY_SIZE(extremes))];
    }
    return (style == 1 ? ldexp(1, (int) rig_below(60))
            : (double) rig_below(1000) / 3 - 100);
}

static void
check_search(const struct weir_intervals *set,
             const struct weir_interval intervals[], size_t n, double x)
{
    int found[MAX_INTERVALS] = { 0 };

    for (size_t i = weir_intervals_find(set, x); i; i = set->tree[i].above) {
        for (size_t j = 0; j < set->tree[i].n_owners; j++) {
            const struct weir_interval *owner = set->tree[i].owners[j];

            found[owner - intervals]++;
        }
    }
    for (size_t i = 0; i < n; i++) {
        assert_int_equal(found[i],
                         intervals[i].low <= x && x <= intervals[i].high);
    }
}

TEST(intervals_equal_a_scan)
{
    for (int trial = 0; trial < 800; trial++) {
        size_t n = 1 + rig_below(rig_below(2) ? 4 : MAX_INTERVALS);
        struct weir_interval intervals[MAX_INTERVALS];
        struct weir_pool pool = { NULL };
        struct weir_intervals set;

        for (size_t i = 0; i < n; i++) {
            double a = random_number(trial % 4);
            double b = random_number(trial % 4);

            intervals[i] = (struct weir_interval) {
                fmin(a, b), fmax(a, b), &intervals[i],
            };
        }
        weir_intervals_init(&set, intervals, n, &pool);

        check_search(&set, intervals, n, NAN);
        for (int i = 0; i < 100; i++) {
            double x = random_number(i % 2 ? trial % 4 : 3);

            check_search(&set, intervals, n, x);
            check_search(&set, intervals, n, nextafter(x, INFINITY));
            check_search(&set, intervals, n, nextafter(x, -INFINITY));
        }
        weir_pool_clear(&pool);
    }
}
