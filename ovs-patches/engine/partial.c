/* The "partial" operator tallies events near their producers, for a window of
 * time batches elsewhere.  To that window it is only a delay on the way.
 *
 * A row that it sends is a group's key and a summary, in the shape of its
 * input.  Without a period, it passes events as they are. */

#include "machine.h"
#include "summary.h"
#include "table.h"

/* How long before the end of a batch its summaries leave, at most. */
#define MAX_LEAD 50

/* This bounds what is lost with a switch. */
#define MAX_DELAY 10000

struct group {
    struct weir_entry entry;
    struct weir_tally tallies[];
};

struct partial {
    struct weir_machine up;
    struct weir_aggregate aggregates[WEIR_MAX_FIELDS];
    size_t n_aggregates;

    struct weir_table groups;
    struct weir_timer timer;
    int64_t last_flush;
    bool is_flushing;
    uint8_t flags;              /* For the next summary. */
};

static struct partial *
partial_of(const struct weir_machine *m)
{
    return WEIR_OWNER(m, struct partial, up);
}

static void
begin_flush(struct weir_machine *m, struct weir_timer *timer)
{
    struct partial *p = partial_of(m);

    weir_timer_stop(m, timer);
    p->is_flushing = true;
    p->flags = WEIR_SUMMARY_FIRST;
    p->last_flush = m->now;
}

/* Until it is told when batches end, it flushes often.  The first event goes
 * at once, since it is what starts the batches. */
static int64_t
next_flush(const struct partial *p)
{
    const struct weir_tuning *tuning = &p->up.tuning;
    int64_t step = tuning->period / 10;
    int64_t now = p->up.now;
    int64_t due = (!tuning->has_phase ? p->last_flush + step
                   : weir_next_multiple(
                         tuning->phase - (step < MAX_LEAD ? step : MAX_LEAD),
                         tuning->period, now));

    return due < now ? now : due < now + MAX_DELAY ? due : now + MAX_DELAY;
}

static void
retune(struct weir_machine *m)
{
    struct partial *p = partial_of(m);

    if (p->groups.n_entries && !p->is_flushing) {
        weir_timer_start(m, &p->timer, m->tuning.period ? next_flush(p)
                                                        : m->now, begin_flush);
    }
}

static enum weir_counter
accept(struct weir_machine *m, struct weir_event *event)
{
    struct partial *p = partial_of(m);
    struct weir_value key[WEIR_MAX_FIELDS];

    if (!m->tuning.period) {
        weir_machine_emit(m, event->values, NULL);
        return WEIR_PASSED;
    }
    weir_key_gather(&p->groups.key, event->values, key);

    struct group *group = weir_table_find(&p->groups, key);

    if (!group) {
        if (!weir_machine_has_room(m, weir_table_growth(&p->groups))) {
            return WEIR_STATE_FULL;
        }
        group = weir_table_add(&p->groups, &m->arena, key, 0);
    }
    for (size_t i = 0; i < p->n_aggregates; i++) {
        weir_tally_enter(&group->tallies[i], &p->aggregates[i], event->values,
                         NULL, &m->arena);
    }
    if (!weir_machine_may_add_key(m, p->groups.n_entries)) {
        begin_flush(m, &p->timer);
    } else if (!weir_timer_is_running(&p->timer)) {
        retune(m);
    }
    return WEIR_ABSORBED;
}

static bool
resume(struct weir_machine *m)
{
    struct partial *p = partial_of(m);
    struct group *group = weir_entry_of(p->groups.by_age.first);

    p->is_flushing &= group != NULL;
    if (!group || !p->is_flushing) {
        return false;
    }

    struct weir_value row[WEIR_MAX_FIELDS];
    char summary[WEIR_MAX_SUMMARY];
    struct weir_writer w = { summary + 1, summary + sizeof summary, false };
    bool is_done = weir_summary_write(&w, group->tallies, p->aggregates,
                                      p->n_aggregates, &m->arena);

    summary[0] = (char) (p->flags | (is_done && p->groups.n_entries == 1
                                     ? WEIR_SUMMARY_LAST : 0));
    p->flags = 0;
    for (size_t i = 0; i < m->output.n; i++) {
        row[i] = WEIR_NULL;
    }
    for (size_t i = 0; i < p->groups.key.type.n; i++) {
        row[p->groups.key.fields[i]] = group->entry.key[i];
    }
    row[m->output.n - 1] = weir_string(weir_text(summary, w.pos));
    weir_machine_emit(m, row, NULL);
    if (is_done) {
        weir_table_remove(&p->groups, &m->arena, &group->entry);
    }
    return true;
}

static bool
verify(struct weir_machine *m, const struct weir_sexp *sexp,
       struct weir_verifier *v)
{
    const struct weir_sexp *list = weir_clause(sexp, "aggregates");
    struct partial *p = partial_of(m);

    if (m->n_inputs != 1 || (list && list->n_args > WEIR_MAX_FIELDS)) {
        return WEIR_FAIL(v->error, "it takes one row, and up to %d aggregates",
                         WEIR_MAX_FIELDS);
    }
    for (const struct weir_sexp *arg = list ? list->args : NULL; arg;
         arg = arg->next) {
        struct weir_aggregate *a = &p->aggregates[p->n_aggregates++];

        if (!weir_aggregate_verify(a, arg, m->inputs, v)) {
            return false;
        }
        a->takes_nulls = a->function == WEIR_FIRST || a->function == WEIR_LAST;
        m->growth += weir_aggregate_growth(a);
    }
    if (!weir_summary_verify(p->aggregates, p->n_aggregates, m->inputs, v)
        || !weir_read_key(weir_clause(sexp, "group"), m->inputs,
                          &p->groups.key, v)) {
        return false;
    }
    m->output = *m->inputs;
    weir_table_init(&p->groups, sizeof(struct group)
                    + p->n_aggregates * sizeof(struct weir_tally));
    m->growth += weir_table_entry_growth(&p->groups);
    return true;
}

static size_t
count_keys(const struct weir_machine *m)
{
    return partial_of(m)->groups.n_entries;
}

/* It never moves, and is in no checkpoint. */
const struct weir_machine_class weir_partial_class = {
    .size = sizeof(struct partial),
    .verify = verify,
    .retune = retune,
    .accept = accept,
    .resume = resume,
    .count_keys = count_keys,
};
