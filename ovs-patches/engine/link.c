/* Connects a graph's operators, and checks that they fit together. */

#include "graph.h"

#include <inttypes.h>
#include <stdlib.h>

#include "index.h"

#define MAX(A, B) ((A) > (B) ? (A) : (B))

static int
compare_id_to_node(const void *id_, const void *node_)
{
    const struct weir_node *node = node_;
    const uint64_t *id = id_;

    return (*id > node->op->id) - (*id < node->op->id);
}

struct weir_node *
weir_graph_find(const struct weir_graph *graph, uint64_t id)
{
    return graph ? bsearch(&id, graph->nodes, graph->n_nodes,
                           sizeof *graph->nodes, compare_id_to_node) : NULL;
}

static bool
passes_rows_through(const struct weir_operator *op)
{
    return op->kind == WEIR_SELECT && !op->select.columns.n;
}

static bool
may_follow(enum weir_kind kind, enum weir_kind input)
{
    return (input != WEIR_ENCODE && input != WEIR_SEND && input != WEIR_LIMIT
            && (kind == WEIR_DECODE) == (input == WEIR_SOURCE)
            && (kind == WEIR_RECEIVE) == (input == WEIR_INBOX)
            && (kind == WEIR_LANE) == (input == WEIR_RECEIVE));
}

static bool
takes_row(const struct weir_operator *op, size_t index,
          const struct weir_node *input)
{
    const struct weir_row_type *taken
        = (op->kind == WEIR_SEND ? &op->send.lanes[index].type
           : op->machine && op->kind != WEIR_RECEIVE
           ? &op->machine->inputs[index] : NULL);

    for (size_t i = 0; taken && i < taken->n; i++) {
        if (taken->types[i] != WEIR_NO_TYPE
            && (i >= input->n_types || taken->types[i] != input->types[i])) {
            return false;
        }
    }
    return true;
}

/* A lane may leave out fields that the same rows have on another switch. */
static bool
agree(struct weir_graph *graph, struct weir_node *node,
      const struct weir_node *input)
{
    uint8_t *types = weir_pool_alloc(&graph->pool, node->n_types, 1);

    if (input->n_types < node->n_types) {
        node->n_types = input->n_types;
    }
    for (size_t i = 0; i < node->n_types; i++) {
        types[i] = (node->types[i] == input->types[i] ? input->types[i]
                    : WEIR_NO_TYPE);
        if (types[i] == WEIR_NO_TYPE && node->types[i] != WEIR_NO_TYPE
            && input->types[i] != WEIR_NO_TYPE) {
            return false;
        }
    }
    node->types = types;
    return true;
}

static bool
check_input(struct weir_graph *graph, struct weir_node *node, size_t index,
            const struct weir_node *input, struct weir_error *error)
{
    const struct weir_operator *op = node->op;

    if (!may_follow(op->kind, input->op->kind)) {
        return WEIR_FAIL(error, "\"%s\" cannot follow \"%s\"",
                         weir_kind_name(op->kind),
                         weir_kind_name(input->op->kind));
    }
    if (op->kind == WEIR_DECODE && op->format != input->op->format) {
        return WEIR_FAIL(error, "its source has another format");
    }
    if (!takes_row(op, index, input)) {
        return WEIR_FAIL(error, "its input's row is not the one it takes");
    }
    WEIR_FOR_EACH_BIT (i, op->scope.fields_used) {
        if (i >= input->n_types
            || input->types[i] != op->scope.field_types[i]) {
            return WEIR_FAIL(error, "its input has no field %d of that type",
                             (int) i);
        }
    }
    if (passes_rows_through(op) && !index) {
        node->types = input->types;
        node->n_types = input->n_types;
        return true;
    }
    return (!passes_rows_through(op) || agree(graph, node, input)
            || WEIR_FAIL(error, "its inputs differ in their types"));
}

static void
set_types(struct weir_graph *graph, struct weir_node *node)
{
    const struct weir_operator *op = node->op;
    uint8_t *types;

    if (op->kind == WEIR_DECODE) {
        node->n_types = op->scope.n_columns;
        node->types = types = weir_pool_alloc(&graph->pool, node->n_types, 1);
        memset(types, WEIR_NO_TYPE, node->n_types);
        for (size_t i = 0; i < op->schema.n_fields; i++) {
            types[op->schema.fields[i].index] = op->schema.fields[i].type;
        }
    } else if (op->kind == WEIR_LANE) {
        node->n_types = op->lane->type.n;
        node->types = op->lane->type.types;
    } else if (op->machine) {
        node->n_types = op->machine->output.n;
        node->types = op->machine->output.types;
    } else if (op->kind == WEIR_SELECT && op->select.columns.n) {
        node->n_types = op->select.columns.n;
        node->types = types = weir_pool_alloc(&graph->pool, node->n_types, 1);
        for (size_t i = 0; i < node->n_types; i++) {
            types[i] = op->select.columns.items[i].result.type;
        }
    }
}

static void
follow_input(struct weir_node *node, struct weir_node *input)
{
    size_t inserts = (input->op->kind == WEIR_SELECT
                      && input->op->select.inserts);

    /* Rows from another switch were put in order there. */
    if (!node->n_ways || input->op->kind != WEIR_LANE) {
        size_t least = input->least_inserts + inserts;

        if (!node->n_ways || least < node->least_inserts) {
            node->least_inserts = least;
        }
        node->most_inserts = MAX(node->most_inserts,
                                 input->most_inserts + inserts);
    }
    node->n_columns = MAX(node->n_columns, input->n_columns);
    node->n_ways += input->n_ways;
    input->n_readers++;
}

/* Checks 'node', after its inputs.  'n_below' operators wait for it.  A cycle
 * shows as a chain that is too long. */
static bool
check_node(struct weir_graph *graph, struct weir_node *node, size_t n_below,
           struct weir_error *error)
{
    const struct weir_operator *op = node->op;
    size_t depth = 0;

    if (n_below + MAX(node->depth, 1) > WEIR_MAX_DEPTH) {
        return WEIR_FAIL(error, "a cycle, or a chain of more than %d",
                         WEIR_MAX_DEPTH);
    }
    if (node->depth) {
        return true;
    }

    set_types(graph, node);
    node->n_ways = weir_is_entrance(op);
    for (size_t i = 0; i < op->n_inputs; i++) {
        struct weir_node *input = weir_graph_find(graph, op->inputs[i]);

        if (!input) {
            return WEIR_FAIL(error, "input %#"PRIx64" does not exist",
                             op->inputs[i]);
        }
        if (!check_node(graph, input, n_below + 1, error)
            || !check_input(graph, node, i, input, error)) {
            return false;
        }
        follow_input(node, input);
        depth = MAX(depth, input->depth);
    }
    node->depth = depth + 1;
    node->n_columns += op->scope.n_columns;
    return ((node->n_columns <= WEIR_MAX_COLUMNS
             && node->n_ways <= WEIR_MAX_VISITS)
            || WEIR_FAIL(error, "too much work for one event"));
}

static void
list_readers(struct weir_graph *graph)
{
    size_t n_edges = 0;

    for (size_t i = 0; i < graph->n_nodes; i++) {
        n_edges += graph->nodes[i].n_readers;
    }

    const struct weir_node **edges = weir_pool_alloc(
        &graph->pool, n_edges, sizeof(struct weir_node *));

    for (size_t i = 0; i < graph->n_nodes; i++) {
        graph->nodes[i].readers = edges;
        edges += graph->nodes[i].n_readers;
        graph->nodes[i].n_readers = 0;
    }
    for (size_t i = 0; i < graph->n_nodes; i++) {
        const struct weir_node *node = &graph->nodes[i];

        for (size_t j = 0; j < node->op->n_inputs; j++) {
            struct weir_node *input = weir_graph_find(graph,
                                                      node->op->inputs[j]);

            input->readers[input->n_readers++] = node;
        }
    }
}

/* Moves the readers that an index can serve into one. */
static void
index_readers(struct weir_graph *graph, struct weir_node *node)
{
    const struct weir_node **members = weir_calloc(node->n_readers,
                                                   sizeof(struct weir_node *));
    size_t n_members = 0;
    size_t n_others = 0;

    node->n_offered = weir_pool_alloc(&graph->pool, 1,
                                      sizeof *node->n_offered);
    for (size_t i = 0; i < node->n_readers; i++) {
        const struct weir_node *reader = node->readers[i];

        if (reader->op->kind == WEIR_SELECT && reader->op->n_inputs == 1) {
            graph->nodes[reader - graph->nodes].n_offered_to_me
                = node->n_offered;
            members[n_members++] = reader;
        } else {
            node->readers[n_others++] = reader;
        }
    }
    node->n_readers = n_others;
    node->index = weir_index_create(members, n_members, &graph->pool);
    free(members);
}

bool
weir_graph_link(struct weir_graph *graph, struct weir_error *error)
{
    size_t n_visits = 0;

    if (graph->n_nodes > WEIR_MAX_OPERATORS) {
        return WEIR_FAIL(error, "more than %d operators", WEIR_MAX_OPERATORS);
    }
    for (size_t i = 0; i < graph->n_nodes; i++) {
        struct weir_node *node = &graph->nodes[i];

        if (!check_node(graph, node, 0, error)) {
            return WEIR_FAIL(error, "operator %#"PRIx64": %s",
                             node->op->id, error->text);
        }
        n_visits += node->n_ways;
    }
    if (n_visits > WEIR_MAX_VISITS) {
        return WEIR_FAIL(error, "too much work for one event");
    }

    list_readers(graph);
    for (size_t i = 0; i < graph->n_nodes; i++) {
        if (graph->nodes[i].n_readers >= WEIR_INDEX_MIN_MEMBERS) {
            index_readers(graph, &graph->nodes[i]);
        }
    }
    return weir_graph_order(graph, error);
}
