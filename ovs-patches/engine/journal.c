/* The events that a machine has taken since its snapshot.  A machine's state
 * follows from its events and their times alone, so a copy that is given them
 * catches up without the original ever having to wait. */

#include <stdlib.h>

#include "machine.h"

#define JOURNAL_BYTES ((size_t) 256 << 20)

bool
weir_journal_start(struct weir_machine *m)
{
    weir_journal_stop(m);
    m->journal.is_open = weir_arena_reserve(&m->journal.arena, JOURNAL_BYTES);
    return m->journal.is_open;
}

void
weir_journal_stop(struct weir_machine *m)
{
    weir_arena_destroy(&m->journal.arena);
    m->journal = (struct weir_journal) { .is_open = false };
}

void
weir_journal_add(struct weir_machine *m, const struct weir_event *event)
{
    const struct weir_row_type *type = &m->inputs[event->input];
    size_t size = weir_event_size(type, event->values, event->original);
    struct weir_journal *journal = &m->journal;

    journal->is_open = weir_arena_has_room(&journal->arena,
                                           size + WEIR_ARENA_OVERHEAD);
    if (journal->is_open) {
        struct weir_event *copy = weir_arena_alloc(&journal->arena, size);

        weir_event_fill(copy, type, event->values, event->original);
        copy->time = event->time;
        copy->input = event->input;
        weir_list_append(&journal->events, &copy->link);
    }
}

bool
weir_journal_write(struct weir_machine *m, FILE *out, long limit)
{
    struct weir_journal *journal = &m->journal;

    while (journal->events.first && ftell(out) < limit) {
        struct weir_event *event
            = weir_event_of(weir_list_pop(&journal->events));

        fputs("\nevent", out);
        weir_write_integer(out, event->input);
        weir_write_event(out, &m->inputs[event->input], event);
        weir_arena_free(&journal->arena, event);
    }
    return !journal->events.first;
}

static void
discard_row(struct weir_outlet *outlet WEIR_UNUSED,
            const struct weir_machine *m WEIR_UNUSED,
            const struct weir_value row[] WEIR_UNUSED,
            const struct weir_original *original WEIR_UNUSED)
{
}

/* The original has sent the rows. */
void
weir_journal_replay(struct weir_machine *m, struct weir_reader *r)
{
    struct weir_outlet outlet = {
        discard_row,
        weir_calloc(m->scope.n_columns + 1, sizeof(struct weir_column)),
        SIZE_MAX,
    };

    m->is_paused = false;
    while (weir_read_line(r, "event")) {
        size_t input = weir_read_integer(r, 0, (int64_t) m->n_inputs - 1);
        int64_t time = weir_read_time(r);
        struct weir_value row[WEIR_MAX_FIELDS];
        struct weir_original room;

        weir_read_values(r, &m->inputs[input], row);

        const struct weir_original *original = weir_read_original(r, &room);

        if (!r->fault) {
            weir_machine_offer(m, input, time, row, original);
            weir_machine_advance(m, time, &outlet);
        }
    }
    if (weir_read_line(r, "time")) {
        weir_machine_advance(m, weir_read_time(r), &outlet);
    }
    m->is_paused = true;
    free(outlet.scratch);
}
