#include "intervals.h"

#include <math.h>
#include <stdlib.h>

static int
compare_doubles(const void *a_, const void *b_)
{
    const double *a = a_;
    const double *b = b_;

    return (*a > *b) - (*a < *b);
}

static void
collect_ends(struct weir_intervals *set,
             const struct weir_interval intervals[], size_t n,
             struct weir_pool *pool)
{
    double *ends = weir_pool_alloc(pool, 2 * n, sizeof *ends);

    for (size_t i = 0; i < n; i++) {
        ends[2 * i] = intervals[i].low;
        ends[2 * i + 1] = intervals[i].high;
    }
    qsort(ends, 2 * n, sizeof *ends, compare_doubles);

    set->ends = ends;
    set->n_ends = 1;
    for (size_t i = 1; i < 2 * n; i++) {
        if (ends[i] != ends[set->n_ends - 1]) {
            ends[set->n_ends++] = ends[i];
        }
    }
}

static void
choose_slices(struct weir_intervals *set)
{
    const double *first = set->ends;
    const double *last = &set->ends[set->n_ends - 1];

    first += first < last && isinf(*first);
    last -= first < last && isinf(*last);

    double scale = (double) set->n_ends / (*last - *first);

    /* With a scale of 0, there is only the first slice. */
    set->origin = *first;
    set->scale = isfinite(scale) ? scale : 0;
}

/* A slice's search covers its own ends and the one before them. */
static void
find_starts(struct weir_intervals *set, struct weir_pool *pool)
{
    size_t n = set->n_ends;
    size_t next = 0;

    set->starts = weir_pool_alloc(pool, n, sizeof *set->starts);
    set->span = 1;
    for (size_t slice = 0; slice < n; slice++) {
        size_t start = next ? next - 1 : 0;

        while (next < n
               && weir_intervals_slice(set, set->ends[next]) == slice) {
            next++;
        }
        set->starts[slice] = start;
        set->span = next - start > set->span ? next - start : set->span;
    }
    for (size_t slice = 0; slice < n; slice++) {
        if (set->starts[slice] > n - set->span) {
            set->starts[slice] = n - set->span;
        }
    }
}

/* Before the segments have room for their owners, this only counts them. */
static void
add_owner(struct weir_segment *segment, const void *owner)
{
    if (segment->owners) {
        segment->owners[segment->n_owners] = owner;
    }
    segment->n_owners++;
}

static void
insert_all(struct weir_intervals *set, const struct weir_interval intervals[],
           size_t n)
{
    for (size_t i = 0; i < n; i++) {
        size_t left = weir_intervals_find(set, intervals[i].low);
        size_t right = weir_intervals_find(set, intervals[i].high) + 1;

        for (; left < right; left /= 2, right /= 2) {
            if (left % 2) {
                add_owner(&set->tree[left++], intervals[i].owner);
            }
            if (right % 2) {
                add_owner(&set->tree[--right], intervals[i].owner);
            }
        }
    }
}

void
weir_intervals_init(struct weir_intervals *set,
                    const struct weir_interval intervals[], size_t n,
                    struct weir_pool *pool)
{
    collect_ends(set, intervals, n, pool);
    choose_slices(set);
    find_starts(set, pool);
    set->n_leaves = 2 * set->n_ends + 1;

    size_t n_segments = 2 * set->n_leaves;
    size_t n_owners = 0;

    set->tree = weir_pool_alloc(pool, n_segments, sizeof *set->tree);
    insert_all(set, intervals, n);
    for (size_t i = 1; i < n_segments; i++) {
        const struct weir_segment *parent = &set->tree[i / 2];

        set->tree[i].above = parent->n_owners ? i / 2 : parent->above;
        n_owners += set->tree[i].n_owners;
    }

    const void **owners = weir_pool_alloc(pool, n_owners, sizeof *owners);

    for (size_t i = 1; i < n_segments; i++) {
        set->tree[i].owners = owners;
        owners += set->tree[i].n_owners;
        set->tree[i].n_owners = 0;
    }
    insert_all(set, intervals, n);
}
