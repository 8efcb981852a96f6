#ifndef WEIR_INTERVALS_H
#define WEIR_INTERVALS_H 1

/* A fixed set of closed intervals, which finds those that hold a number.
 *
 * The ends of the intervals cut the number line into pieces: each end, and
 * each gap around them.  The pieces are the leaves of a segment tree. */

#include "support.h"

struct weir_interval {
    double low, high;
    const void *owner;
};

struct weir_segment {
    const void **owners;
    uint32_t n_owners;
    uint32_t above;             /* The nearest ancestor with owners, or 0. */
};

struct weir_intervals {
    double *ends;               /* Sorted and distinct. */
    size_t n_ends;
    struct weir_segment *tree;  /* Node I has the children 2I and 2I + 1. */
    size_t n_leaves;

    /* Equal slices of the number line from 'origin' on, one for each end.  A
     * search looks only at 'span' ends, from the start for its slice.  That is
     * few if the ends are spread out, and at worst all. */
    double origin, scale;
    uint32_t *starts;
    size_t span;
};

void weir_intervals_init(struct weir_intervals *, const struct weir_interval[],
                         size_t n, struct weir_pool *);

/* Never decreases as 'x' grows.  NaN is in the first slice. */
static inline size_t
weir_intervals_slice(const struct weir_intervals *set, double x)
{
    double slice = (x - set->origin) * set->scale;
    double last = (double) (uint32_t) (set->n_ends - 1);

    slice = slice > 0 ? slice : 0;
    return (uint32_t) (slice < last ? slice : last);
}

/* Returns the leaf that holds 'x'.  The intervals that hold it are those of
 * that leaf and of the segments above it. */
static inline size_t
weir_intervals_find(const struct weir_intervals *set, double x)
{
    const double *end = set->ends + set->starts[weir_intervals_slice(set, x)];

    /* Has no branch on 'x', which would be mispredicted at every step. */
    for (size_t n = set->span; n > 1; n -= n / 2) {
        end += (end[n / 2] <= x) * (n / 2);
    }
    return set->n_leaves + 2 * (end - set->ends) + (*end <= x) + (*end < x);
}

#endif /* intervals.h */
