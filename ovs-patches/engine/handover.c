/* Hands running operators from one graph to another, in text. */

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>

#include "graph.h"

#define VERSION 1

/* A page of the journal fits in one chunk of a reply. */
#define PAGE_BYTES 40000

/* Some of a graph's operators, each after its inputs. */
struct stage {
    const struct weir_graph *graph;
    const struct weir_node **nodes;
    size_t n;
};

static void
add_node(struct stage *stage, const struct weir_node *node)
{
    for (size_t i = 0; i < stage->n; i++) {
        if (stage->nodes[i] == node) {
            return;
        }
    }
    stage->nodes[stage->n++] = node;
}

static struct stage
empty_stage(const struct weir_graph *graph)
{
    return (struct stage) {
        graph, weir_calloc(weir_graph_size(graph) + 1,
                           sizeof(struct weir_node *)), 0,
    };
}

/* The caller frees the stage's nodes, also on failure. */
static bool
find_stage(struct stage *stage, const uint64_t ids[], size_t n,
           struct weir_error *error)
{
    for (size_t i = 0; i < n; i++) {
        const struct weir_node *node = weir_graph_find(stage->graph, ids[i]);

        if (!node || (node->op->machine
                      && node->op->tuning.move != WEIR_LEAVING_SWITCH)) {
            return WEIR_FAIL(error, "no operator %#"PRIx64" is leaving",
                             ids[i]);
        }
        add_node(stage, node);
    }
    qsort(stage->nodes, stage->n, sizeof(struct weir_node *),
          weir_compare_depths);
    return n || WEIR_FAIL(error, "it names no operator");
}

/* With these, no row is on its way from one of the machines to another. */
static void
lock_stage(const struct stage *stage)
{
    pthread_mutex_lock(&((struct weir_graph *) stage->graph)->clock.mutex);
    for (size_t i = 0; i < stage->n; i++) {
        if (stage->nodes[i]->op->machine) {
            pthread_mutex_lock(&stage->nodes[i]->op->machine->mutex);
        }
    }
}

static void
unlock_stage(const struct stage *stage)
{
    for (size_t i = 0; i < stage->n; i++) {
        if (stage->nodes[i]->op->machine) {
            weir_machine_unlock(stage->nodes[i]->op->machine);
        }
    }
    pthread_mutex_unlock(&((struct weir_graph *) stage->graph)->clock.mutex);
}

/* Returns null for an operator that needs no journal. */
static struct weir_machine *
journaled(const struct weir_node *node)
{
    return node->op->kind == WEIR_RECEIVE ? NULL : node->op->machine;
}

static bool
check_journal(const struct weir_machine *m, struct weir_error *error)
{
    return (!m || m->journal.is_open
            || WEIR_FAIL(error, "events come faster than they can be copied"));
}

static void
write_heading(const struct weir_node *node, FILE *out)
{
    fputs("\noperator", out);
    weir_write_integer(out, (int64_t) node->op->id);
}

bool
weir_graph_journal(const struct weir_graph *graph, const uint64_t ids[],
                   size_t n, FILE *out, struct weir_error *error)
{
    struct stage stage = empty_stage(graph);
    bool ok = find_stage(&stage, ids, n, error);
    bool is_all = true;

    fprintf(out, "weir-journal %d", VERSION);
    for (size_t i = 0; ok && i < stage.n; i++) {
        struct weir_machine *m = journaled(stage.nodes[i]);

        if (m) {
            write_heading(stage.nodes[i], out);
            pthread_mutex_lock(&m->mutex);
            ok = check_journal(m, error);
            is_all &= weir_journal_write(m, out, PAGE_BYTES);
            weir_machine_unlock(m);
        }
    }
    fputs(is_all ? "\nend\n" : "\nmore\n", out);
    free(stage.nodes);
    return ok;
}

static enum weir_outcome
pause_stage(const struct stage *stage, uint64_t label,
            struct weir_error *error)
{
    for (size_t i = 0; i < stage->n; i++) {
        const struct weir_machine *m = stage->nodes[i]->op->machine;

        if (!check_journal(journaled(stage->nodes[i]), error)) {
            return WEIR_FAILED;
        } else if (m && !weir_machine_is_at_rest(m)) {
            return WEIR_BUSY;
        }
    }
    for (size_t i = 0; i < stage->n; i++) {
        struct weir_machine *m = stage->nodes[i]->op->machine;

        if (m) {
            m->is_paused = true;
            m->forwarding_label = label;
        }
    }
    return WEIR_DONE;
}

static void
write_last_words(const struct weir_graph *graph, const struct weir_node *node,
                 FILE *out)
{
    const struct weir_operator *op = node->op;
    struct weir_operator_info info;

    write_heading(node, out);
    if (op->machine) {
        pthread_mutex_lock(&op->machine->mutex);
        weir_journal_write(op->machine, out, LONG_MAX);
        fputs("\ntime", out);
        weir_write_integer(out, op->machine->now);
        if (op->kind == WEIR_RECEIVE) {
            op->machine->class->export(op->machine, out);
        }
        weir_machine_unlock(op->machine);
    } else if (op->kind == WEIR_SEND) {
        /* Another thread may be about to send the last rows. */
        while (atomic_load(&op->state->n_parcels)) {
            sched_yield();
        }
        fputs("\nposition", out);
        weir_write_integer(out, (int64_t) atomic_load(&op->state->series));
        weir_write_integer(out, (int64_t) atomic_load(&op->state->position));
    }

    weir_graph_describe(graph, node - graph->nodes, &info);
    for (int i = 0; i < WEIR_N_COUNTERS; i++) {
        if (info.counters[i]) {
            fprintf(out, "\n%s", weir_counter_name(i));
            weir_write_integer(out, (int64_t) info.counters[i]);
        }
    }
}

enum weir_outcome
weir_graph_seal(const struct weir_graph *graph, const uint64_t ids[], size_t n,
                uint64_t label, FILE *out, struct weir_error *error)
{
    struct stage stage = empty_stage(graph);
    enum weir_outcome outcome = WEIR_FAILED;

    if (find_stage(&stage, ids, n, error)) {
        lock_stage(&stage);
        outcome = pause_stage(&stage, label, error);
        unlock_stage(&stage);
    }
    if (outcome == WEIR_DONE) {
        fprintf(out, "weir-journal %d", VERSION);
        for (size_t i = 0; i < stage.n; i++) {
            write_last_words(graph, stage.nodes[i], out);
        }
        fputs("\nresume\n", out);
    }
    free(stage.nodes);
    return outcome;
}

static void
replay_machine(const struct weir_operator *op, struct weir_reader *r)
{
    struct weir_machine *m = op->machine;
    bool is_receive = op->kind == WEIR_RECEIVE;

    pthread_mutex_lock(&m->mutex);
    if (weir_read_check(r, m->is_paused && m->started != is_receive
                           && op->tuning.move == WEIR_ARRIVING_AT_SWITCH,
                        "its operator is not waiting for it")) {
        if (is_receive) {
            weir_read_check(r, weir_read_line(r, "time"), "a line is wrong");
            m->now = weir_read_time(r);
            m->started = true;
            m->class->import(m, r);
        } else {
            weir_journal_replay(m, r);
        }
    }
    weir_machine_unlock(m);
}

static void
replay_operator(const struct weir_operator *op, struct weir_reader *r)
{
    struct weir_state *state = op->state;

    if (op->machine) {
        replay_machine(op, r);
    } else if (weir_read_line(r, "position")) {
        atomic_store(&state->series,
                     weir_read_integer(r, INT64_MIN, INT64_MAX));
        atomic_store(&state->position,
                     weir_read_integer(r, INT64_MIN, INT64_MAX));
    }
    for (int i = 0; i < WEIR_N_COUNTERS; i++) {
        if (weir_read_line(r, weir_counter_name(i))) {
            atomic_store(&state->counters.values[i],
                         weir_read_integer(r, 0, INT64_MAX));
        }
    }
}

static void
resume_stage(struct stage *stage)
{
    qsort(stage->nodes, stage->n, sizeof(struct weir_node *),
          weir_compare_depths);
    lock_stage(stage);
    for (size_t i = 0; i < stage->n; i++) {
        if (stage->nodes[i]->op->machine) {
            stage->nodes[i]->op->machine->is_paused = false;
        }
    }
    unlock_stage(stage);
}

bool
weir_graph_replay(const struct weir_graph *graph, const char *text,
                  struct weir_error *error)
{
    struct stage stage = empty_stage(graph);
    struct weir_reader r;

    weir_reader_open(&r, text, "weir-journal", VERSION);
    while (weir_read_line(&r, "operator")) {
        const struct weir_node *node = weir_graph_find(
            graph, weir_read_integer(&r, INT64_MIN, INT64_MAX));

        if (weir_read_check(&r, node, "its operator does not exist") && node) {
            add_node(&stage, node);
            replay_operator(node->op, &r);
        }
    }
    if (stage.n && weir_read_line(&r, "resume")) {
        resume_stage(&stage);
    } else {
        weir_read_check(&r, weir_read_line(&r, "end")
                            || weir_read_line(&r, "more"),
                        "a line is wrong or missing");
    }
    free(stage.nodes);
    return weir_reader_close(&r, "journal", error);
}

void
weir_graph_positions(const struct weir_graph *graph, const uint64_t ids[],
                     size_t n, FILE *out)
{
    for (size_t i = 0; i < n; i++) {
        const struct weir_node *node = weir_graph_find(graph, ids[i]);
        const struct weir_operator *op = node ? node->op : NULL;

        if (op && op->kind == WEIR_SEND && atomic_load(&op->state->series)) {
            fprintf(out, "sent 0x%"PRIx64" 0x%"PRIx64" %"PRIu32"\n",
                    op->send.channel, atomic_load(&op->state->series),
                    (uint32_t) atomic_load(&op->state->position));
        } else if (op && op->kind == WEIR_RECEIVE) {
            pthread_mutex_lock(&op->machine->mutex);
            fprintf(out, "%s 0x%"PRIx64"\n",
                    op->machine->is_paused ? "paused" : "running", op->id);
            weir_receive_write_positions(op->machine, op->id, out);
            weir_machine_unlock(op->machine);
        }
    }
}
