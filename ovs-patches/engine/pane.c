#include "pane.h"

#define KEEP_NAMES \
    "none first length time ext_timed length_batch time_batch ext_timed_batch "

static bool
has_timestamps(const struct weir_panes *window)
{
    return (window->keep == WEIR_KEEP_EXT_TIMED
            || window->keep == WEIR_KEEP_EXT_TIMED_BATCH);
}

bool
weir_panes_verify(struct weir_panes *window, const struct weir_sexp *keep,
                  const struct weir_row_type *row, struct weir_verifier *v)
{
    struct weir_key timestamp = { .type.n = 0 };
    struct weir_value origin = { .i = 0 };

    weir_table_init(&window->table, sizeof(struct weir_pane));
    window->idle_timer.branch.serial = UINT64_MAX;
    if (!keep) {
        return true;
    }

    int kind = keep->args ? weir_word_index(KEEP_NAMES, keep->args->text) : -1;
    const struct weir_sexp *given = weir_clause(keep, "origin");

    if (kind <= WEIR_KEEP_NONE) {
        return WEIR_FAIL(v->error, "\"keep\" needs a kind of window");
    }
    if (!weir_read_period(keep->args->next, &window->size, v)
        || !weir_read_key(weir_clause(keep, "by"), row, &window->table.key, v)
        || !weir_read_key(weir_clause(keep, "timestamp"), row, &timestamp, v)
        || (given && given->args
            && !weir_value_from_sexp(WEIR_LONG, given->args, &origin, v))) {
        return false;
    }
    window->keep = kind;
    window->timestamp = timestamp.fields[0];
    window->has_origin = given;
    window->origin = origin.i;
    return (!has_timestamps(window)
            || (timestamp.type.n == 1 && timestamp.type.types[0] == WEIR_LONG)
            || WEIR_FAIL(v->error, "this window needs a long timestamp"));
}

void
weir_watch_idle(struct weir_machine *m, struct weir_timer *timer,
                const struct weir_table *table,
                void (*fire)(struct weir_machine *, struct weir_timer *))
{
    const struct weir_entry *oldest = weir_entry_of(table->by_age.first);

    if (m->limits.idle && table->key.type.n && oldest
        && !weir_timer_is_running(timer)) {
        weir_timer_start(m, timer, oldest->last_used + m->limits.idle, fire);
    }
}

void *
weir_idle_entry(struct weir_machine *m, const struct weir_table *table)
{
    struct weir_entry *oldest = weir_entry_of(table->by_age.first);

    if (!oldest || !m->limits.idle
        || oldest->last_used + m->limits.idle > m->now) {
        return NULL;
    }
    weir_count(m->counters, WEIR_EXPIRED, 1);
    return oldest;
}

static void
expire_pane(struct weir_machine *m, struct weir_timer *timer)
{
    struct weir_panes *window = WEIR_OWNER(timer, struct weir_panes,
                                           idle_timer);
    struct weir_pane *pane = weir_idle_entry(m, &window->table);

    if (pane) {
        window->on_idle(m, pane);
    } else {
        weir_watch_idle(m, timer, &window->table, expire_pane);
    }
}

static void
watch_panes(struct weir_machine *m, struct weir_panes *window)
{
    weir_watch_idle(m, &window->idle_timer, &window->table, expire_pane);
}

static int64_t
time_of(const struct weir_panes *window, const struct weir_event *event)
{
    return (has_timestamps(window) ? event->values[window->timestamp].i
            : event->time);
}

/* Whether 'event' is at least a window's length older than 'time'. */
static bool
has_passed(const struct weir_panes *window, const struct weir_event *event,
           int64_t time)
{
    return (event && time > time_of(window, event)
            && (uint64_t) time - (uint64_t) time_of(window, event)
               >= (uint64_t) window->size);
}

bool
weir_pane_ends_before(const struct weir_pane *pane,
                      const struct weir_event *event)
{
    return (pane->window->keep == WEIR_KEEP_EXT_TIMED_BATCH && pane->n_events
            && time_of(pane->window, event) >= pane->end);
}

/* Such an event is taken even at the limit, or the pane would never move. */
static bool
makes_room(const struct weir_pane *pane, const struct weir_event *event)
{
    const struct weir_panes *window = pane->window;

    return (window->keep == WEIR_KEEP_LENGTH ? pane->n_events >= window->size
            : window->keep == WEIR_KEEP_LENGTH_BATCH
            ? pane->n_events + 1 >= window->size
            : window->keep == WEIR_KEEP_EXT_TIMED
            ? has_passed(window, weir_event_of(pane->events.first),
                         time_of(window, event))
            : weir_pane_ends_before(pane, event));
}

enum weir_counter
weir_panes_admit(struct weir_machine *m, struct weir_panes *window,
                 const struct weir_event *event, struct weir_pane **pane)
{
    struct weir_value key[WEIR_MAX_FIELDS];

    weir_key_gather(&window->table.key, event->values, key);
    *pane = weir_table_find(&window->table, key);
    if (has_timestamps(window) && event->values[window->timestamp].null) {
        return WEIR_NO_TIMESTAMP;
    } else if (!*pane) {
        return (weir_machine_may_add_key(m, window->table.n_entries)
                && weir_machine_has_room(m, weir_table_growth(&window->table))
                ? WEIR_ABSORBED : WEIR_STATE_FULL);
    }

    /* A repeat does not keep its key alive, so that it passes now and then. */
    if (window->keep == WEIR_KEEP_FIRST) {
        return WEIR_FILTERED;
    } else if (m->limits.idle) {
        weir_table_touch(&window->table, &(*pane)->entry, m->now);
        watch_panes(m, window);
    }
    return (weir_machine_may_grow(m) || makes_room(*pane, event)
            ? WEIR_ABSORBED : WEIR_STATE_FULL);
}

static struct weir_pane *
add_pane(struct weir_machine *m, struct weir_panes *window,
         const struct weir_value key[], int64_t last_used)
{
    struct weir_pane *pane = weir_table_add(&window->table, &m->arena, key,
                                            last_used);

    pane->window = window;
    watch_panes(m, window);
    return pane;
}

struct weir_pane *
weir_pane_create(struct weir_machine *m, struct weir_panes *window,
                 const struct weir_event *event)
{
    struct weir_value key[WEIR_MAX_FIELDS];

    weir_key_gather(&window->table.key, event->values, key);

    struct weir_pane *pane = add_pane(m, window, key, m->now);

    pane->origin = (window->has_origin ? window->origin
                    : time_of(window, event));
    pane->timer.branch.serial = (window->table.key.type.n
                                 ? WEIR_RANK_FIRST_FREE + m->serial++
                                 : WEIR_RANK_ONLY_PANE);
    return pane;
}

void
weir_pane_remove(struct weir_machine *m, struct weir_pane *pane)
{
    struct weir_panes *window = pane->window;

    weir_timer_stop(m, &pane->timer);
    weir_table_remove(&window->table, &m->arena, &pane->entry);
    watch_panes(m, window);
}

static void
fire_pane(struct weir_machine *m, struct weir_timer *timer)
{
    struct weir_pane *pane = WEIR_OWNER(timer, struct weir_pane, timer);

    pane->window->on_time(m, pane);
}

void
weir_pane_wait(struct weir_machine *m, struct weir_pane *pane, int64_t due)
{
    weir_timer_start(m, &pane->timer, due, fire_pane);
}

void
weir_pane_append(struct weir_pane *pane, struct weir_event *event)
{
    weir_list_append(&pane->events, &weir_event_ref(event)->link);
    pane->n_events++;
}

struct weir_event *
weir_pane_evict(struct weir_machine *m, struct weir_pane *pane)
{
    const struct weir_panes *window = pane->window;
    struct weir_event *oldest = weir_event_of(pane->events.first);

    if (!oldest) {
        return NULL;
    } else if (window->keep == WEIR_KEEP_TIME
               ? has_passed(window, oldest, m->now)
               : window->keep == WEIR_KEEP_EXT_TIMED
               ? has_passed(window, oldest,
                            time_of(window, weir_event_of(pane->events.last)))
               : pane->n_events > window->size) {
        weir_list_pop(&pane->events);
        pane->n_events--;
        return oldest;
    }
    if (window->keep == WEIR_KEEP_TIME
        && !weir_timer_is_running(&pane->timer)) {
        weir_pane_wait(m, pane, oldest->time + window->size);
    }
    return NULL;
}

static void
await_batch_end(struct weir_machine *m, struct weir_pane *pane)
{
    if (pane->window->keep == WEIR_KEEP_TIME_BATCH
        && !weir_timer_is_running(&pane->timer)) {
        weir_pane_wait(m, pane, weir_next_multiple(
                           pane->origin, pane->window->size, m->now));
    }
}

bool
weir_pane_count(struct weir_machine *m, struct weir_pane *pane,
                const struct weir_event *event)
{
    const struct weir_panes *window = pane->window;

    if (!pane->n_events++) {
        pane->end = weir_next_multiple(pane->origin, window->size,
                                       time_of(window, event));
        await_batch_end(m, pane);
    }
    return (window->keep == WEIR_KEEP_LENGTH_BATCH
            && pane->n_events >= window->size);
}

/* The batch that ends now leaves when the next one ends, even an empty one. */
void
weir_pane_end_batch(struct weir_machine *m, struct weir_pane *pane)
{
    if (pane->n_events) {
        await_batch_end(m, pane);
    }
    pane->n_events = 0;
}

void
weir_pane_export(const struct weir_pane *pane, FILE *out)
{
    fputs("\npane", out);
    weir_write_values(out, &pane->window->table.key.type, pane->entry.key);
    weir_write_integer(out, pane->entry.last_used);
    weir_write_integer(out, pane->n_events);
    weir_write_integer(out, pane->origin);
    weir_write_integer(out, pane->end);
    weir_write_integer(out, (int64_t) pane->timer.branch.serial);
    weir_write_integer(out, weir_timer_is_running(&pane->timer)
                            ? pane->timer.due.i : 0);
}

struct weir_pane *
weir_pane_import(struct weir_machine *m, struct weir_panes *window,
                 struct weir_reader *r)
{
    struct weir_value key[WEIR_MAX_FIELDS];

    if (!weir_read_line(r, "pane")) {
        return NULL;
    }
    weir_read_values(r, &window->table.key.type, key);

    int64_t last_used = weir_read_time(r);

    weir_read_has_room(m, r, weir_table_growth(&window->table));
    if (!weir_read_check(r, window->keep != WEIR_KEEP_NONE
                            && !weir_table_find(&window->table, key),
                         "a pane is wrong")) {
        return NULL;
    }

    struct weir_pane *pane = add_pane(m, window, key, last_used);

    pane->n_events = weir_read_integer(r, 0, INT64_MAX / 2);
    pane->origin = weir_read_integer(r, INT64_MIN, INT64_MAX);
    pane->end = weir_read_integer(r, INT64_MIN, INT64_MAX);
    pane->timer.branch.serial = weir_read_integer(r, 0, INT64_MAX);

    int64_t due = weir_read_time(r);

    if (due) {
        weir_pane_wait(m, pane, due);
    }
    if (!weir_panes_are_batches(window)) {
        pane->n_events = 0;     /* Its events count themselves. */
    }
    return pane;
}
