/* Takes rows to the operators that keep state, and runs their timers. */

#include "run.h"

/* An event takes about five steps, so a backlog shrinks as more arrive. */
#define STEPS_PER_EVENT 10

static const struct weir_original no_original;

struct outlet {
    struct weir_outlet up;
    const struct weir_node *node;
    struct weir_run *run;
    size_t row;                 /* In the chunk: the one that set it going. */
};

void
weir_deliver_row(const struct weir_node *node, struct weir_delivery d,
                 const struct weir_value row[])
{
    struct weir_vector fields[WEIR_MAX_FIELDS];

    for (size_t i = 0; i < node->n_types; i++) {
        fields[i] = (struct weir_vector) { &row[i], 0 };
    }
    d.frame.fields = fields;
    weir_deliver(node, &d);
}

static void
emit_row(struct weir_outlet *outlet_, const struct weir_machine *m,
         const struct weir_value row[], const struct weir_original *original)
{
    struct outlet *outlet = WEIR_OWNER(outlet_, struct outlet, up);

    weir_deliver_row(outlet->node, (struct weir_delivery) {
        .run = outlet->run,
        .frame.scratch = outlet->up.scratch + m->scope.n_columns,
        .rows = weir_row_bit(outlet->row),
        .time = m->now,
        .original = original ? original : &no_original,
    }, row);

    /* Each row from another switch is an event of its own. */
    if (WEIR_UNLIKELY(outlet->node->is_ordered)
        && outlet->node->op->kind == WEIR_RECEIVE) {
        weir_run_queue(outlet->run);
    } else if (outlet->run->workspace->queue_end > WEIR_QUEUE_BYTES / 2) {
        outlet->up.n_steps = 0;
    }
}

void
weir_advance(const struct weir_node *node, const struct weir_delivery *d,
             size_t row, size_t n_steps)
{
    struct weir_run *run = d->run;
    struct outlet outlet = {
        { emit_row, d->frame.scratch, n_steps + run->spare_steps },
        node, run, row,
    };

    weir_machine_advance(node->op->machine, d->time, &outlet.up);
    if (outlet.up.n_steps < run->spare_steps) {
        run->spare_steps = outlet.up.n_steps;
    }
}

const struct weir_original *
weir_find_original(const struct weir_delivery *d, size_t row,
                   struct weir_original *room)
{
    if (d->original) {
        return d->original;
    }

    struct weir_workspace *workspace = d->run->workspace;
    const struct weir_framing *framing = &d->run->source->op->source.framing;
    const struct weir_datagram *origin
        = &d->run->datagrams[workspace->chunk.origins[row]];

    memcpy(workspace->header, origin->payload, framing->header_size);
    weir_framing_set_count(framing, workspace->header, 1);
    *room = (struct weir_original) {
        origin->producer,
        weir_text(workspace->header, workspace->header + framing->header_size),
        workspace->chunk.records[row].raw,
    };
    return room;
}

static void
gather_row(const struct weir_delivery *d, size_t row, size_t n,
           struct weir_value values[])
{
    for (size_t i = 0; i < n; i++) {
        values[i] = *weir_vector_at(d->frame.fields[i], row);
    }
}

void
weir_run_machine(const struct weir_node *node, const struct weir_delivery *in)
{
    const struct weir_operator *op = node->op;
    struct weir_machine *m = op->machine;
    struct weir_lookups lookups;
    size_t input = 0;

    if (WEIR_UNLIKELY(!weir_lock(&m->mutex))) {
        weir_count(&op->state->counters, WEIR_IN, weir_rows_count(in->rows));
        weir_count(&op->state->counters, WEIR_NO_BUFFER,
                   weir_rows_count(in->rows));
        return;
    }
    while (op->inputs[input] != in->from->op->id) {
        input++;
    }
    lookups.are_made = false;
    for (weir_rows left = in->rows; left; left &= left - 1) {
        left = weir_machine_absorb(m, in->time, in->frame.fields, left,
                                   &lookups);
        if (!left) {
            break;
        }

        size_t row = __builtin_ctzll(left);
        struct weir_value values[WEIR_MAX_FIELDS];
        struct weir_original room;

        gather_row(in, row, m->inputs[input].n, values);
        weir_machine_offer(m, input, in->time, values,
                           m->keeps_originals
                           ? weir_find_original(in, row, &room) : NULL);
        weir_advance(node, in, row, STEPS_PER_EVENT);
    }
    weir_machine_unlock(m);
}

/* The queue. */

struct queued {
    const struct weir_node *node;
    size_t row;
    size_t size;                /* With the event, which follows. */
};

void
weir_queue_rows(const struct weir_node *node, const struct weir_delivery *d)
{
    struct weir_workspace *workspace = d->run->workspace;
    struct weir_row_type type = { .n = node->n_types };

    memcpy(type.types, node->types, type.n);
    WEIR_FOR_EACH_BIT (row, d->rows) {
        struct weir_value values[WEIR_MAX_FIELDS];

        gather_row(d, row, type.n, values);

        struct queued *queued
            = (void *) &workspace->queue[workspace->queue_end];
        size_t size = (sizeof *queued
                       + weir_event_size(&type, values, d->original));

        if (size > WEIR_QUEUE_BYTES - workspace->queue_end) {
            weir_count(&node->op->state->counters, WEIR_LOST_TO_LIMIT, 1);
            continue;
        }

        struct weir_event *event = (void *) (queued + 1);

        *queued = (struct queued) { node, row, size };
        weir_event_fill(event, &type, values, d->original);
        event->time = d->time;
        workspace->queue_end += size;
    }
}

void
weir_run_queue(struct weir_run *run)
{
    struct weir_workspace *workspace = run->workspace;

    for (size_t at = 0; at < workspace->queue_end;) {
        const struct queued *queued = (const void *) &workspace->queue[at];
        const struct weir_event *event = (const void *) (queued + 1);

        at += queued->size;
        weir_deliver_row(queued->node, (struct weir_delivery) {
            .run = run,
            .frame.scratch = workspace->columns,
            .rows = weir_row_bit(queued->row),
            .time = event->time,
            .original = event->original,
        }, event->values);
    }
    workspace->queue_end = 0;
}

/* Timers. */

static int64_t
deadline_of(const struct weir_node *node)
{
    return atomic_load(&node->op->machine->deadline);
}

static int64_t
earliest_deadline(const struct weir_clock *clock)
{
    int64_t earliest = WEIR_NEVER;

    for (size_t i = 0; i < clock->n_machines; i++) {
        int64_t deadline = deadline_of(clock->machines[i]);

        earliest = deadline < earliest ? deadline : earliest;
    }
    return earliest;
}

/* A machine that has not started has the deadline 0, and starts now. */
static void
run_due_machines(struct weir_run *run, int64_t due)
{
    const struct weir_clock *clock = run->source->clock;
    const struct weir_delivery d = {
        .run = run, .frame.scratch = run->workspace->columns,
        .time = due ? due : run->now,
    };

    for (size_t i = 0; i < clock->n_machines && run->spare_steps; i++) {
        const struct weir_node *node = clock->machines[i];

        if (deadline_of(node) <= due && weir_lock(&node->op->machine->mutex)) {
            weir_advance(node, &d, 0, 0);
            weir_machine_unlock(node->op->machine);
        }
    }
    weir_run_queue(run);
}

/* Goes from one millisecond to the next, so that rows which timers cause reach
 * other operators in the order of their times. */
void
weir_run_timers(struct weir_run *run)
{
    struct weir_clock *clock = run->source->clock;

    if (pthread_mutex_trylock(&clock->mutex)) {
        return;
    }
    run->workspace->chunk.origins[0] = WEIR_NO_ORIGIN;
    for (;; run->spare_steps -= run->spare_steps != 0) {
        atomic_store(&clock->alarm, WEIR_NEVER);

        int64_t due = earliest_deadline(clock);

        if (due > run->now || !run->spare_steps) {
            weir_lower(&clock->alarm, due);
            break;
        }
        run_due_machines(run, due);
    }
    pthread_mutex_unlock(&clock->mutex);
}

int64_t
weir_source_deadline(const struct weir_node *source)
{
    return (source->clock ? atomic_load_explicit(&source->clock->alarm,
                                                 memory_order_relaxed)
            : WEIR_NEVER);
}
