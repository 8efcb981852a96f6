#ifndef WEIR_SKETCH_H
#define WEIR_SKETCH_H 1

/* Summaries of any number of values, in bounded memory.
 *
 * A sketch is a sorted array of cells, each a key and an amount.  Putting the
 * cells of one sketch into another merges the two: the result is the sketch
 * that all of their values would have made.  All zeros is an empty sketch. */

#include "arena.h"
#include "value.h"

enum weir_sketch_kind {
    /* Counts values rounded to 7 significant bits, so that a percentile is off
     * by at most 1/128 of its size, for sizes from 2**-64 to 2**64. */
    WEIR_SKETCH_HISTOGRAM,

    /* HyperLogLog with 4096 registers: a standard error of 1.6%. */
    WEIR_SKETCH_DISTINCT,
};

struct weir_sketch {
    uint64_t *cells;
    size_t n_cells;
    double weight;              /* The sum that an estimate needs. */
};

/* The most that putting one cell allocates. */
#define WEIR_SKETCH_GROWTH (((size_t) 256 << 10) + WEIR_ARENA_OVERHEAD)

/* Returns the cell that stands for one value.  A histogram takes a finite
 * double. */
uint64_t weir_sketch_cell(enum weir_sketch_kind, enum weir_type,
                          const struct weir_value *);

uint64_t weir_sketch_amount(uint64_t cell);

/* Returns false for what is no cell of this kind. */
bool weir_sketch_put(struct weir_sketch *, enum weir_sketch_kind,
                     struct weir_arena *, uint64_t cell);

/* Returns the value that has 'rank' others below it. */
double weir_sketch_at(const struct weir_sketch *, uint64_t rank);
int64_t weir_sketch_distinct(const struct weir_sketch *);

#endif /* sketch.h */
