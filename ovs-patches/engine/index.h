#ifndef WEIR_INDEX_H
#define WEIR_INDEX_H 1

/* Finds, among many "select" operators with one input, the few that a row can
 * pass.
 *
 * A member goes into a hash table for each of its equalities in turn, and last
 * into a set of intervals.  The index may name a member that then rejects the
 * row, but never misses one and never names one twice. */

#include "graph.h"

#define WEIR_INDEX_MIN_MEMBERS 8

const struct weir_index *weir_index_create(const struct weir_node *members[],
                                           size_t n, struct weir_pool *);

typedef void weir_visit_func(const struct weir_node *member, void *aux);
void weir_index_search(const struct weir_index *,
                       const struct weir_vector fields[], size_t row,
                       weir_visit_func *, void *aux);

/* Returns the rows for which a search may find something.  Starts to load what
 * those searches will read first, so that their cache misses overlap. */
weir_rows weir_index_screen(const struct weir_index *,
                            const struct weir_vector fields[], weir_rows);

/* Adds 'n_rows' to the input of each member. */
void weir_index_credit(const struct weir_index *, uint64_t n_rows);

#endif /* index.h */
