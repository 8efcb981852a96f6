#ifndef WEIR_AGGREGATE_H
#define WEIR_AGGREGATE_H 1

/* Aggregate functions.
 *
 * Where events can leave again, the functions that need an order keep a tree,
 * whose branches are part of the events.  Entering and leaving then allocate
 * nothing, and the approximate functions are exact.  Where events never leave,
 * a tally keeps only what its result needs. */

#include "sketch.h"
#include "snapshot.h"
#include "tree.h"

enum weir_function {
    WEIR_COUNT_ALL,
    WEIR_COUNT,
    WEIR_SUM,
    WEIR_AVG,
    WEIR_STDDEV,

    /* These need an order. */
    WEIR_MIN,
    WEIR_MAX,
    WEIR_FIRST,
    WEIR_LAST,
    WEIR_DISTINCT,
    WEIR_APPROX_DISTINCT,
    WEIR_APPROX_PERCENTILE,
};

struct weir_aggregate {
    enum weir_function function;
    size_t field;
    enum weir_type type;        /* The field's. */
    enum weir_type result;
    double fraction;            /* For a percentile. */

    bool takes_nulls;
    bool has_tree;
    size_t branch;              /* Which of an event's branches it uses. */
};

/* A sum of two doubles, with twice the precision, so that it does not drift as
 * values come and go. */
struct weir_wide {
    double high, low;
};

/* One aggregate's state for one group.  All zeros is the state of no event. */
struct weir_tally {
    int64_t count;
    union {
        uint64_t total;
        struct {
            struct weir_wide sum, squares;
        };
        struct {
            struct weir_branch *tree;
            int64_t n_distinct;
        };
        struct weir_value chosen;
        struct weir_sketch sketch;
    };
};

/* Reads (FUNCTION [FIELD [FRACTION]]). */
bool weir_aggregate_verify(struct weir_aggregate *, const struct weir_sexp *,
                           const struct weir_row_type *,
                           struct weir_verifier *);

/* The most that entering one event allocates. */
size_t weir_aggregate_growth(const struct weir_aggregate *);

/* 'branches' are the event's, each with its serial number set. */
void weir_tally_enter(struct weir_tally *, const struct weir_aggregate *,
                      const struct weir_value row[],
                      struct weir_branch branches[], struct weir_arena *);
void weir_tally_leave(struct weir_tally *, const struct weir_aggregate *,
                      const struct weir_value row[],
                      struct weir_branch branches[]);
struct weir_value weir_tally_result(const struct weir_tally *,
                                    const struct weir_aggregate *);

/* The rest is for tallies whose events never leave. */

/* Whether it keeps no string, no distinct values and no sketch. */
bool weir_aggregate_is_plain(const struct weir_aggregate *);

/* Enters each row's value into that row's tally 'index', which is plain. */
void weir_tallies_enter(struct weir_tally *const[], size_t index,
                        const struct weir_aggregate *, struct weir_vector,
                        weir_rows);

/* For those that keep no string and no distinct values. */
void weir_tally_merge(struct weir_tally *, const struct weir_aggregate *,
                      const struct weir_tally *later);
void weir_tally_merge_cell(struct weir_tally *, const struct weir_aggregate *,
                           uint64_t cell, struct weir_arena *);

/* Moves what is too much to free at once to 'garbage', for
 * weir_garbage_free_one(). */
void weir_tally_clear(struct weir_tally *, const struct weir_aggregate *,
                      struct weir_arena *, struct weir_branch **garbage);
void weir_garbage_free_one(struct weir_branch **garbage, struct weir_arena *);

void weir_tally_export(const struct weir_tally *,
                       const struct weir_aggregate *, FILE *);
void weir_tally_import(struct weir_tally *, const struct weir_aggregate *,
                       struct weir_reader *, struct weir_arena *);

#endif /* aggregate.h */
