/* The "join" operator: pairs each new event with the events in the other
 * side's window that have an equal key.  A row is the left event's fields, and
 * then the right one's. */

#include "pane.h"

#define N_SIDES 2

/* The events that have one key. */
struct bucket {
    struct weir_entry entry;
    struct weir_list events[N_SIDES];
};

/* Precedes each event. */
struct member {
    struct weir_link link;
    struct bucket *bucket;      /* Null if its key has a null. */
};

struct side {
    struct weir_panes panes;
    struct weir_key key;
    bool is_quiet;              /* Its own events cause no rows. */
};

struct join {
    struct weir_machine up;
    struct side sides[N_SIDES];
    struct weir_table buckets;

    /* The work in progress. */
    struct weir_pane *evicting, *discarding;
    struct weir_event *event;
    struct weir_link *partner;
};

static struct join *
join_of(const struct weir_machine *m)
{
    return WEIR_OWNER(m, struct join, up);
}

static struct weir_event *
event_of_member(const struct weir_link *link)
{
    return (void *) (WEIR_OWNER(link, struct member, link) + 1);
}

static void
on_time(struct weir_machine *m, struct weir_pane *pane)
{
    join_of(m)->evicting = pane;
}

static void
on_idle(struct weir_machine *m, struct weir_pane *pane)
{
    join_of(m)->discarding = pane;
}

/* (left CLAUSE...) or (right CLAUSE...) */
static bool
verify_side(struct join *join, size_t index, const struct weir_sexp *sexp,
            struct weir_verifier *v)
{
    const struct weir_row_type *row = &join->up.inputs[index];
    struct side *side = &join->sides[index];

    if (!sexp) {
        return WEIR_FAIL(v->error, "a join needs \"left\" and \"right\"");
    }
    if (!weir_clauses_check(sexp, "keep key quiet ", v->error)
        || !weir_panes_verify(&side->panes, weir_clause(sexp, "keep"), row, v)
        || !weir_read_key(weir_clause(sexp, "key"), row, &side->key, v)) {
        return false;
    }
    for (size_t i = 0; i < row->n; i++) {
        if (!weir_add_output(&join->up, row->types[i], v)) {
            return false;
        }
    }
    side->is_quiet = weir_clause(sexp, "quiet");
    side->panes.on_time = on_time;
    side->panes.on_idle = on_idle;
    join->up.growth += weir_table_entry_growth(&side->panes.table);
    return (!weir_panes_are_batches(&side->panes)
            || WEIR_FAIL(v->error, "a join takes no batches"));
}

static bool
verify(struct weir_machine *m, const struct weir_sexp *sexp,
       struct weir_verifier *v)
{
    struct join *join = join_of(m);
    const struct weir_row_type *left = &join->sides[0].key.type;
    const struct weir_row_type *right = &join->sides[1].key.type;

    if (!verify_side(join, 0, weir_clause(sexp, "left"), v)
        || !verify_side(join, 1, weir_clause(sexp, "right"), v)) {
        return false;
    }
    join->buckets.key = join->sides[0].key;
    weir_table_init(&join->buckets, sizeof(struct bucket));
    m->prefix = sizeof(struct member);
    m->growth += weir_table_entry_growth(&join->buckets);
    return ((m->n_inputs == N_SIDES && left->n == right->n
             && !memcmp(left->types, right->types, left->n))
            || WEIR_FAIL(v->error, "a join takes two rows with like keys"));
}

/* Returns false if the key has a null, which equals nothing. */
static bool
gather_key(const struct join *join, const struct weir_event *event,
           struct weir_value key[])
{
    weir_key_gather(&join->sides[event->input].key, event->values, key);
    return !weir_values_have_null(&join->buckets.key.type, key);
}

static void
keep(struct join *join, struct weir_pane *pane, struct weir_event *event)
{
    struct member *member = weir_event_prefix(&join->up, event);
    struct weir_value key[WEIR_MAX_FIELDS];

    weir_pane_append(pane, event);
    if (gather_key(join, event, key)) {
        member->bucket = weir_table_find(&join->buckets, key);
        if (!member->bucket) {
            member->bucket = weir_table_add(&join->buckets, &join->up.arena,
                                            key, 0);
        }
        weir_list_append(&member->bucket->events[event->input], &member->link);
    }
}

static void
forget(struct join *join, struct weir_event *event)
{
    struct member *member = weir_event_prefix(&join->up, event);
    struct bucket *bucket = member->bucket;

    if (bucket) {
        weir_list_remove(&bucket->events[event->input], &member->link);
        if (!bucket->events[0].first && !bucket->events[1].first) {
            weir_table_remove(&join->buckets, &join->up.arena, &bucket->entry);
        }
    }
    weir_event_unref(&join->up, event);
}

static enum weir_counter
accept(struct weir_machine *m, struct weir_event *event)
{
    struct join *join = join_of(m);
    struct side *side = &join->sides[event->input];
    struct weir_value key[WEIR_MAX_FIELDS];
    bool has_key = gather_key(join, event, key);
    struct bucket *bucket = (has_key ? weir_table_find(&join->buckets, key)
                             : NULL);

    if (side->panes.keep != WEIR_KEEP_NONE) {
        struct weir_pane *pane;
        enum weir_counter fate = weir_panes_admit(m, &side->panes, event,
                                                  &pane);

        if (fate != WEIR_ABSORBED) {
            return fate;
        } else if (has_key && !bucket
                   && (!weir_machine_may_add_key(m, join->buckets.n_entries)
                       || !weir_machine_has_room(
                           m, weir_table_growth(&join->buckets)
                              + weir_table_growth(&side->panes.table)))) {
            return WEIR_STATE_FULL;
        }
        join->evicting = (pane ? pane
                          : weir_pane_create(m, &side->panes, event));
        keep(join, join->evicting, event);
    }
    if (bucket && !side->is_quiet) {
        join->event = weir_event_ref(event);
        join->partner = bucket->events[!event->input].first;
    }
    return WEIR_ABSORBED;
}

static void
emit_pair(struct join *join, const struct weir_event *a,
          const struct weir_event *b)
{
    const struct weir_row_type *inputs = join->up.inputs;
    struct weir_value row[WEIR_MAX_FIELDS];

    memcpy(row, (a->input ? b : a)->values, inputs[0].n * sizeof *row);
    memcpy(row + inputs[0].n, (a->input ? a : b)->values,
           inputs[1].n * sizeof *row);
    weir_machine_emit(&join->up, row, NULL);
}

static bool
resume(struct weir_machine *m)
{
    struct join *join = join_of(m);
    struct weir_event *old = NULL;

    if (join->partner) {
        emit_pair(join, join->event, event_of_member(join->partner));
        join->partner = join->partner->next;
        return true;
    }
    weir_event_unref(m, join->event);
    join->event = NULL;

    if (join->evicting) {
        old = weir_pane_evict(m, join->evicting);
    } else if (join->discarding) {
        old = weir_event_of(weir_list_pop(&join->discarding->events));
        if (!old) {
            weir_pane_remove(m, join->discarding);
        }
    }
    if (old) {
        forget(join, old);
    } else {
        join->evicting = join->discarding = NULL;
    }
    return old;
}

static size_t
count_keys(const struct weir_machine *m)
{
    const struct join *join = join_of(m);
    size_t most = join->buckets.n_entries;

    for (size_t i = 0; i < N_SIDES; i++) {
        size_t n = join->sides[i].panes.table.n_entries;

        most = n > most ? n : most;
    }
    return most;
}

static void
export(const struct weir_machine *m, FILE *out)
{
    for (size_t i = 0; i < N_SIDES; i++) {
        const struct weir_table *panes = &join_of(m)->sides[i].panes.table;

        fputs("\nside", out);
        for (const struct weir_link *p = panes->by_age.first; p; p = p->next) {
            const struct weir_pane *pane = weir_entry_of(p);

            weir_pane_export(pane, out);
            for (const struct weir_link *e = pane->events.first; e;
                 e = e->next) {
                fputs("\nevent", out);
                weir_write_event(out, &m->inputs[i], weir_event_of(e));
            }
        }
    }
}

static void
import(struct weir_machine *m, struct weir_reader *r)
{
    struct join *join = join_of(m);

    for (size_t i = 0; i < N_SIDES && weir_read_line(r, "side"); i++) {
        struct weir_panes *panes = &join->sides[i].panes;

        for (struct weir_pane *pane = weir_pane_import(m, panes, r); pane;
             pane = weir_pane_import(m, panes, r)) {
            while (weir_read_line(r, "event")) {
                struct weir_event *event
                    = weir_read_event(m, r, &m->inputs[i]);

                if (weir_read_has_room(m, r, weir_table_growth(&join->buckets))
                    && event) {
                    event->input = i;
                    keep(join, pane, event);
                }
                weir_event_unref(m, event);
            }
        }
    }
}

const struct weir_machine_class weir_join_class = {
    .size = sizeof(struct join),
    .verify = verify,
    .accept = accept,
    .resume = resume,
    .count_keys = count_keys,
    .export = export,
    .import = import,
};
