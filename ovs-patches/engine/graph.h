#ifndef WEIR_GRAPH_H
#define WEIR_GRAPH_H 1

/* Operators, linked. */

#include "operator.h"

#define WEIR_MAX_MACHINES 16384
#define WEIR_MAX_DEPTH 96       /* Operators from a source to a sink. */
#define WEIR_MAX_COLUMNS 4096   /* Of scratch space, from source to sink. */

/* How many operators one event can visit, counting each visit. */
#define WEIR_MAX_VISITS ((size_t) 2 * WEIR_MAX_OPERATORS)

struct weir_clock {
    _Atomic int64_t alarm;

    /* Held to run timers, and to take rows through the queue. */
    pthread_mutex_t mutex;

    const struct weir_node **machines;  /* Each after its inputs. */
    size_t n_machines;
};

#define WEIR_MAX_SAMPLES 100    /* Rows of one operator, for one request. */

/* Lines about rows, until they are taken. */
struct weir_samples {
    struct weir_node *nodes;    /* The graph's. */
    pthread_mutex_t mutex;
    size_t size;
    char text[256 << 10];
};

struct weir_node {
    struct weir_operator *op;

    _Atomic int n_wanted;       /* Rows that are still to be sampled. */
    struct weir_samples *samples;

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

    /* See link-order.c. */
    size_t least_inserts, most_inserts;
    bool is_ordered;
    struct weir_clock *clock;   /* Null if the graph needs none. */
};

struct weir_graph {
    struct weir_pool pool;
    struct weir_node *nodes;    /* Sorted by id. */
    size_t n_nodes;
    struct weir_clock clock;
    struct weir_samples *samples;
};

/* The graph may be null. */
struct weir_node *weir_graph_find(const struct weir_graph *, uint64_t id);

/* Returns 'old' with this operator in place of the one with its id. */
struct weir_graph *weir_graph_replace(const struct weir_graph *old,
                                      struct weir_operator *,
                                      struct weir_error *);

/* For sorting pointers to nodes, so that each comes after its inputs. */
int weir_compare_depths(const void *, const void *);

/* Fills in all of each node but its operator. */
bool weir_graph_link(struct weir_graph *, struct weir_error *);
bool weir_graph_order(struct weir_graph *, struct weir_error *);

#endif /* graph.h */
