/* Prepares a linked graph for time and order.
 *
 * Rows normally go depth first.  But Esper lets every statement see an event
 * before any sees what "insert into" made of it.  That shows only where ways
 * of unequal length meet, so only above such a place do inserted rows wait in
 * a queue. */

#include "graph.h"

#include <stdlib.h>

int
weir_compare_depths(const void *a_, const void *b_)
{
    const struct weir_node *a = *(struct weir_node *const *) a_;
    const struct weir_node *b = *(struct weir_node *const *) b_;

    return (a->depth != b->depth ? (a->depth > b->depth ? 1 : -1)
            : (a > b) - (a < b));
}

static void
mark_ordered(const struct weir_graph *graph, const struct weir_node *below)
{
    for (size_t i = 0; i < below->op->n_inputs; i++) {
        struct weir_node *input = weir_graph_find(graph, below->op->inputs[i]);

        if (!input->is_ordered) {
            input->is_ordered = true;
            mark_ordered(graph, input);
        }
    }
}

static bool
sources_agree(const struct weir_graph *graph, struct weir_error *error)
{
    const struct weir_node *first = NULL;

    for (size_t i = 0; i < graph->n_nodes; i++) {
        const struct weir_node *node = &graph->nodes[i];

        if (weir_is_entrance(node->op)) {
            first = first ? first : node;
            if (weir_source_table(node) != weir_source_table(first)) {
                return WEIR_FAIL(error, "beside operators with state, all "
                                 "sources need the same table");
            }
        }
    }
    return true;
}

bool
weir_graph_order(struct weir_graph *graph, struct weir_error *error)
{
    struct weir_clock *clock = &graph->clock;
    bool needs_clock = false;

    for (size_t i = 0; i < graph->n_nodes; i++) {
        const struct weir_node *node = &graph->nodes[i];

        clock->n_machines += node->op->machine != NULL;
        if (node->op->kind != WEIR_ENCODE
            && node->least_inserts != node->most_inserts) {
            mark_ordered(graph, node);
            needs_clock = true;
        }
    }
    if (!needs_clock && !clock->n_machines) {
        return true;
    } else if (clock->n_machines > WEIR_MAX_MACHINES) {
        return WEIR_FAIL(error, "more than %d operators with state",
                         WEIR_MAX_MACHINES);
    }

    clock->machines = weir_pool_alloc(&graph->pool, clock->n_machines,
                                      sizeof(struct weir_node *));
    for (size_t i = 0, n = 0; i < graph->n_nodes; i++) {
        graph->nodes[i].clock = clock;
        if (graph->nodes[i].op->machine) {
            clock->machines[n++] = &graph->nodes[i];
        }
    }
    qsort(clock->machines, clock->n_machines, sizeof(struct weir_node *),
          weir_compare_depths);
    return !clock->n_machines || sources_agree(graph, error);
}
