/* Makes a new graph from an old one and a list of changes. */

#include "graph.h"

#include <inttypes.h>
#include <stdlib.h>

#include "index.h"

struct change {
    uint64_t id;
    struct weir_operator *op;   /* Null to delete. */
};

/* Returns the first word of 'line', and takes it off. */
static char *
take_word(struct weir_text *line, struct weir_pool *pool)
{
    const char *start = line->start;
    const char *end = weir_find(start, line->end, ' ');

    *line = weir_text_trim(weir_text(end, line->end));
    return weir_pool_strndup(pool, start, end - start);
}

/* "add ID DEFINITION" or "delete ID". */
static bool
read_change(struct weir_text line, struct change *change,
            struct weir_pool *pool, struct weir_error *error)
{
    const char *verb = take_word(&line, pool);
    bool add = !strcmp(verb, "add");

    if (!add && strcmp(verb, "delete") != 0) {
        return WEIR_FAIL(error, "\"%s\" is neither \"add\" nor \"delete\"",
                         verb);
    }
    if (!weir_parse_id(take_word(&line, pool), &change->id, error)) {
        return false;
    }
    if (!add) {
        return !weir_text_len(line) || WEIR_FAIL(error, "text after an id");
    }
    change->op = weir_operator_create(change->id, line, error);
    return change->op || WEIR_FAIL(error, "operator %#"PRIx64": %s",
                                   change->id, error->text);
}

static int
compare_changes(const void *a_, const void *b_)
{
    const struct change *a = a_;
    const struct change *b = b_;

    return (a->id > b->id) - (a->id < b->id);
}

/* Returns the changes sorted by id.  The caller owns their operators, also on
 * failure. */
static bool
read_changes(const char *text, struct change **changes, size_t *n,
             struct weir_pool *pool, struct weir_error *error)
{
    const char *end = text + strlen(text);
    size_t n_lines = 1;

    for (const char *p = text; p < end; p++) {
        n_lines += *p == '\n';
    }
    if (n_lines > (size_t) 2 * WEIR_MAX_OPERATORS + 1) {
        return WEIR_FAIL(error, "too many changes");
    }

    *changes = weir_pool_alloc(pool, n_lines, sizeof **changes);
    while (text < end) {
        struct weir_text line = weir_text(text, weir_find(text, end, '\n'));

        text = line.end + (line.end < end);
        line = weir_text_trim(line);
        if (weir_text_len(line)
            && !read_change(line, &(*changes)[(*n)++], pool, error)) {
            return false;
        }
    }

    qsort(*changes, *n, sizeof **changes, compare_changes);
    for (size_t i = 1; i < *n; i++) {
        if ((*changes)[i].id == (*changes)[i - 1].id) {
            return WEIR_FAIL(error, "operator %#"PRIx64" is changed twice",
                             (*changes)[i].id);
        }
    }
    return true;
}

static void
merge(struct weir_graph *graph, const struct weir_graph *old,
      const struct change changes[], size_t n_changes)
{
    size_t n_old = weir_graph_size(old);
    size_t i = 0;
    size_t j = 0;

    graph->nodes = weir_pool_alloc(&graph->pool, n_old + n_changes,
                                   sizeof *graph->nodes);
    while (i < n_old || j < n_changes) {
        struct weir_operator *op = i < n_old ? old->nodes[i].op : NULL;

        if (j == n_changes || (op && op->id < changes[j].id)) {
            i++;
        } else {
            if (op && op->id == changes[j].id) {
                if (changes[j].op) {
                    weir_operator_inherit(changes[j].op, op);
                }
                i++;
            }
            op = changes[j++].op;
        }
        if (op) {
            graph->nodes[graph->n_nodes].samples = graph->samples;
            graph->nodes[graph->n_nodes++].op = weir_operator_ref(op);
        }
    }
}

/* Moves what each index has counted into the counters of its members. */
static void
settle_indexes(const struct weir_graph *graph)
{
    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        const struct weir_node *node = &graph->nodes[i];

        if (node->index) {
            weir_index_credit(node->index,
                              atomic_exchange(node->n_offered, 0));
        }
    }
}

static struct weir_graph *
make_graph(const struct weir_graph *old, const struct change changes[],
           size_t n_changes, struct weir_error *error)
{
    struct weir_graph *graph = weir_calloc(1, sizeof *graph);

    atomic_init(&graph->clock.alarm, WEIR_NEVER);
    weir_lock_init(&graph->clock.mutex);
    graph->samples = weir_pool_alloc(&graph->pool, 1, sizeof *graph->samples);
    weir_lock_init(&graph->samples->mutex);
    merge(graph, old, changes, n_changes);
    graph->samples->nodes = graph->nodes;
    if (!weir_graph_link(graph, error)) {
        weir_graph_destroy(graph);
        return NULL;
    }
    settle_indexes(old);
    for (size_t i = 0; i < graph->clock.n_machines; i++) {
        struct weir_operator *op = graph->clock.machines[i]->op;

        weir_machine_deploy(op->machine, &op->limits, &op->tuning,
                            &op->state->counters, &graph->clock.alarm);
    }
    return graph;
}

struct weir_graph *
weir_graph_apply(const struct weir_graph *old, const char *text,
                 struct weir_error *error)
{
    struct weir_pool pool = { NULL };
    struct change *changes = NULL;
    size_t n_changes = 0;
    struct weir_graph *graph
        = (read_changes(text, &changes, &n_changes, &pool, error)
           ? make_graph(old, changes, n_changes, error) : NULL);

    for (size_t i = 0; i < n_changes; i++) {
        weir_operator_unref(changes[i].op);
    }
    weir_pool_clear(&pool);
    return graph;
}

struct weir_graph *
weir_graph_replace(const struct weir_graph *old, struct weir_operator *op,
                   struct weir_error *error)
{
    return make_graph(old, &(struct change) { op->id, op }, 1, error);
}

void
weir_graph_destroy(struct weir_graph *graph)
{
    if (graph) {
        settle_indexes(graph);
        for (size_t i = 0; i < graph->n_nodes; i++) {
            weir_operator_unref(graph->nodes[i].op);
        }
        pthread_mutex_destroy(&graph->clock.mutex);
        pthread_mutex_destroy(&graph->samples->mutex);
        weir_pool_clear(&graph->pool);
        free(graph);
    }
}

bool
weir_graph_has_state(const struct weir_graph *graph)
{
    return graph && graph->clock.n_machines;
}

size_t
weir_graph_size(const struct weir_graph *graph)
{
    return graph ? graph->n_nodes : 0;
}

void
weir_graph_describe(const struct weir_graph *graph, size_t index,
                    struct weir_operator_info *info)
{
    const struct weir_node *node = &graph->nodes[index];
    const struct weir_operator *op = node->op;

    *info = (struct weir_operator_info) {
        .id = op->id,
        .kind = weir_kind_name(op->kind),
        .definition = op->definition,
        .source = weir_is_entrance(op) ? node : NULL,
    };
    weir_counters_read(&op->state->counters, info->counters);
    if (op->machine) {
        info->keys = atomic_load(&op->machine->n_keys);
        info->bytes = atomic_load(&op->machine->n_bytes);
        info->last_refusal = atomic_load(&op->machine->last_refusal);
        info->batch_end = atomic_load(&op->machine->batch_end);
        info->max_keys = op->limits.keys;
        info->max_bytes = op->limits.bytes;
    }

    /* A "select" drops nothing, and the index keeps most rows from it. */
    if (op->kind == WEIR_SELECT) {
        uint64_t *counters = info->counters;

        if (node->n_offered_to_me) {
            counters[WEIR_IN] += atomic_load(node->n_offered_to_me);
        }
        if (counters[WEIR_IN] < counters[WEIR_PASSED]) {
            counters[WEIR_IN] = counters[WEIR_PASSED];  /* In mid-batch. */
        }
        counters[WEIR_FILTERED] = counters[WEIR_IN] - counters[WEIR_PASSED];
    }
}

bool
weir_graph_describe_id(const struct weir_graph *graph, uint64_t id,
                       struct weir_operator_info *info)
{
    const struct weir_node *node = weir_graph_find(graph, id);

    if (node) {
        weir_graph_describe(graph, node - graph->nodes, info);
    }
    return node;
}

uint8_t
weir_source_table(const struct weir_node *source)
{
    return source->op->source.table;
}

bool
weir_source_takes_frames(const struct weir_node *source)
{
    return (source->op->kind == WEIR_LIMIT
            || source->op->format == &weir_format_packets);
}

bool
weir_source_is_inbox(const struct weir_node *source)
{
    return source->op->kind == WEIR_INBOX;
}
