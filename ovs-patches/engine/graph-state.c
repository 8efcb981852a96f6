/* Copies the state of one of a graph's operators, out and in. */

#include <inttypes.h>

#include "graph.h"

static const struct weir_operator *
find_stateful(const struct weir_graph *graph, uint64_t id,
              struct weir_error *error)
{
    const struct weir_node *node = weir_graph_find(graph, id);

    if (!node || !node->op->machine || !node->op->machine->class->export) {
        weir_error_set(error, "no operator %#"PRIx64" keeps state", id);
        return NULL;
    }
    return node->op;
}

bool
weir_graph_export(const struct weir_graph *graph, uint64_t id, FILE *out,
                  struct weir_error *error)
{
    const struct weir_operator *op = find_stateful(graph, id, error);

    return op && weir_machine_export(op->machine, out, error);
}

enum weir_outcome
weir_graph_snapshot(const struct weir_graph *graph, uint64_t id,
                    weir_copy_func *copy, void *aux, struct weir_error *error)
{
    const struct weir_operator *op = find_stateful(graph, id, error);
    enum weir_outcome outcome = WEIR_BUSY;

    if (!op) {
        return WEIR_FAILED;
    }

    struct weir_machine *m = op->machine;

    pthread_mutex_lock(&m->mutex);
    if (weir_machine_is_at_rest(m)) {
        weir_arena_set_inherited(&m->arena, true);
        outcome = (((op->tuning.move != WEIR_LEAVING_SWITCH
                     || weir_journal_start(m)) && copy(m, aux))
                   || WEIR_FAIL(error, "there is no memory for a snapshot")
                   ? WEIR_DONE : WEIR_FAILED);
        weir_arena_set_inherited(&m->arena, false);
    }
    weir_machine_unlock(m);
    return outcome;
}

struct weir_operator *
weir_import_start(const struct weir_graph *graph, uint64_t id,
                  struct weir_error *error)
{
    const struct weir_operator *op = find_stateful(graph, id, error);

    return op ? weir_operator_create(
        id, weir_text(op->definition, strchr(op->definition, 0)), error)
              : NULL;
}

bool
weir_import_read(struct weir_operator *op, const char *state,
                 struct weir_error *error)
{
    return weir_machine_import(op->machine, state, error);
}

struct weir_graph *
weir_import_finish(const struct weir_graph *old, struct weir_operator *op,
                   struct weir_error *error)
{
    const struct weir_operator *now = find_stateful(old, op->id, error);

    if (now && strcmp(now->definition, op->definition) != 0) {
        weir_error_set(error, "the operator has changed meanwhile");
        return NULL;
    }
    return now ? weir_graph_replace(old, op, error) : NULL;
}

struct weir_graph *
weir_graph_import(const struct weir_graph *old, uint64_t id, const char *state,
                  struct weir_error *error)
{
    struct weir_operator *op = weir_import_start(old, id, error);
    struct weir_graph *graph = (op && weir_import_read(op, state, error)
                                ? weir_import_finish(old, op, error) : NULL);

    weir_operator_unref(op);
    return graph;
}
