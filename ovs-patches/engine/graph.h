#ifndef WEIR_GRAPH_H
#define WEIR_GRAPH_H 1

/* Operators, linked. */

#include "operator.h"

#define WEIR_MAX_DEPTH 32       /* Operators from a source to a sink. */
#define WEIR_MAX_COLUMNS 4096   /* Of scratch space, from source to sink. */

/* How many operators one event can visit, counting each visit. */
#define WEIR_MAX_VISITS ((size_t) 2 * WEIR_MAX_OPERATORS)

struct weir_node {
    struct weir_operator *op;

    /* The readers that see every row, and an index of the others. */
    const struct weir_node **readers;
    size_t n_readers;
    const struct weir_index *index;

    /* Rows that went to the index, and are not yet in its members' counters.
     * Counting them once, here, is what keeps the members off the hot path. */
    _Atomic uint64_t *n_offered;
    _Atomic uint64_t *n_offered_to_me;  /* The input's, for a member. */

    /* The types of its rows. */
    const uint8_t *types;
    size_t n_types;

    /* The worst case of the ways from the sources to here. */
    size_t depth;
    size_t n_columns;
    size_t n_ways;
};

struct weir_graph {
    struct weir_pool pool;
    struct weir_node *nodes;    /* Sorted by id. */
    size_t n_nodes;
};

/* Fills in all of each node but its operator. */
bool weir_graph_link(struct weir_graph *, struct weir_error *);

#endif /* graph.h */
