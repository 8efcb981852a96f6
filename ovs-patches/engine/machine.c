#include "machine.h"

#include <time.h>

#define LOCK_SPINS 2000
#define LOCK_SECONDS 5

void
weir_lock_init(pthread_mutex_t *mutex)
{
    pthread_mutexattr_t attributes;

    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

bool
weir_lock(pthread_mutex_t *mutex)
{
    struct timespec deadline;

    for (int i = 0; i < LOCK_SPINS; i++) {
        if (WEIR_LIKELY(!pthread_mutex_trylock(mutex))) {
            return true;
        }
    }
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LOCK_SECONDS;
    return !pthread_mutex_timedlock(mutex, &deadline);
}

static int64_t
find_deadline(const struct weir_machine *m)
{
    const struct weir_event *event = weir_event_of(m->backlog.first);
    int64_t due = m->next_timer ? m->next_timer->due.i : WEIR_NEVER;

    return (m->frozen || m->is_paused ? WEIR_NEVER
            : !m->started ? 0
            : m->busy ? m->now
            : event && event->time < due ? event->time
            : due);
}

void
weir_machine_unlock(struct weir_machine *m)
{
    int64_t deadline = find_deadline(m);

    atomic_store_explicit(&m->n_keys, m->class->count_keys(m),
                          memory_order_relaxed);
    atomic_store_explicit(&m->n_bytes, m->arena.used, memory_order_relaxed);
    if (deadline != atomic_load(&m->deadline)) {
        atomic_store(&m->deadline, deadline);
    }
    weir_lower(m->alarm, deadline);
    pthread_mutex_unlock(&m->mutex);
}

/* Timers. */

static void
find_next_timer(struct weir_machine *m)
{
    m->next_timer = WEIR_OWNER(weir_tree_at(m->timers, 0), struct weir_timer,
                               branch);
}

void
weir_timer_start(struct weir_machine *m, struct weir_timer *timer, int64_t due,
                 void (*fire)(struct weir_machine *, struct weir_timer *))
{
    weir_timer_stop(m, timer);
    timer->due = weir_integer(due);
    timer->fire = fire;
    timer->branch.value = &timer->due;
    weir_tree_insert(&m->timers, WEIR_LONG, &timer->branch);
    if (!m->next_timer || due <= m->next_timer->due.i) {
        find_next_timer(m);
    }
}

void
weir_timer_stop(struct weir_machine *m, struct weir_timer *timer)
{
    if (weir_timer_is_running(timer)) {
        timer->fire = NULL;
        weir_tree_remove(&m->timers, WEIR_LONG, &timer->branch);
        if (timer == m->next_timer) {
            find_next_timer(m);
        }
    }
}

int64_t
weir_next_multiple(int64_t origin, int64_t period, int64_t time)
{
    int64_t passed = (time % period - origin % period) % period;
    int64_t wait = passed < 0 ? -passed : period - passed;

    return time > INT64_MAX - wait ? INT64_MAX : time + wait;
}

/* Memory. */

static size_t
kept_bytes(const struct weir_machine *m)
{
    return m->arena.used - m->backlog_bytes;
}

bool
weir_machine_may_grow(const struct weir_machine *m)
{
    return kept_bytes(m) <= m->limits.bytes;
}

bool
weir_machine_may_add_key(const struct weir_machine *m, size_t n_keys)
{
    return n_keys < m->limits.keys && kept_bytes(m) <= m->limits.bytes / 5 * 4;
}

bool
weir_machine_has_room(const struct weir_machine *m, size_t more)
{
    return weir_arena_has_room(&m->arena, m->growth + more);
}

static void
note_refusal(struct weir_machine *m)
{
    atomic_store_explicit(&m->last_refusal, m->now, memory_order_relaxed);
}

void
weir_machine_count_loss(struct weir_machine *m)
{
    weir_count(m->counters, WEIR_LOST_TO_LIMIT, 1);
    note_refusal(m);
}

struct weir_event *
weir_event_create(struct weir_machine *m, const struct weir_row_type *type,
                  const struct weir_value values[],
                  const struct weir_original *original)
{
    size_t size = m->prefix + weir_event_size(type, values, original);

    if (WEIR_UNLIKELY(!weir_machine_has_room(m, size + m->growth))) {
        return NULL;
    }

    char *block = weir_arena_alloc(&m->arena, size);
    struct weir_event *event = (void *) (block + m->prefix);

    weir_event_fill(event, type, values, original);
    return event;
}

void
weir_event_unref(struct weir_machine *m, struct weir_event *event)
{
    if (event && !--event->n_refs) {
        weir_arena_free(&m->arena, weir_event_prefix(m, event));
    }
}

/* Running. */

bool
weir_machine_holds(const struct weir_machine *m,
                   const struct weir_exprs *conditions,
                   const struct weir_value row[])
{
    struct weir_vector fields[WEIR_MAX_FIELDS];
    const struct weir_frame frame = { fields, m->outlet->scratch };

    WEIR_FOR_EACH_BIT (i, conditions->n ? m->scope.fields_used : 0) {
        fields[i] = (struct weir_vector) { &row[i], 0 };
    }
    for (size_t i = 0; i < conditions->n; i++) {
        if (!weir_expr_filter(&conditions->items[i], &frame, 1)) {
            return false;
        }
    }
    return true;
}

void
weir_machine_emit(struct weir_machine *m, const struct weir_value row[],
                  const struct weir_original *original)
{
    weir_count(m->counters, WEIR_ROWS, 1);
    m->outlet->emit(m->outlet, m, row, original);
}

static void
count_event(struct weir_machine *m, enum weir_counter fate)
{
    weir_count(m->counters, WEIR_IN, 1);
    weir_count(m->counters, fate, 1);
    if (WEIR_UNLIKELY(fate == WEIR_STATE_FULL)) {
        note_refusal(m);
    }
}

void
weir_machine_offer(struct weir_machine *m, size_t input, int64_t time,
                   const struct weir_value row[],
                   const struct weir_original *original)
{
    struct weir_event *event = weir_event_create(m, &m->inputs[input], row,
                                                 original);

    if (WEIR_UNLIKELY(!event)) {
        count_event(m, WEIR_STATE_FULL);
        return;
    }
    event->time = time;
    event->input = input;
    m->backlog_bytes += weir_arena_size(weir_event_prefix(m, event));
    weir_list_append(&m->backlog, &event->link);
}

static void
move_clock(struct weir_machine *m, int64_t time)
{
    m->now = time > m->now ? time : m->now;
}

weir_rows
weir_machine_absorb(struct weir_machine *m, int64_t time,
                    const struct weir_vector fields[], weir_rows rows,
                    struct weir_lookups *lookups)
{
    const struct weir_timer *timer = m->next_timer;

    if (!m->class->absorb || !weir_machine_is_at_rest(m) || m->frozen
        || m->journal.is_open
        || (timer && (timer->due.i <= time || timer->due.i <= m->now))) {
        return rows;
    }

    weir_rows taken = m->class->absorb(m, fields, rows, lookups);

    if (taken) {
        move_clock(m, time);
        weir_count(m->counters, WEIR_IN, weir_rows_count(taken));
        weir_count(m->counters, WEIR_ABSORBED, weir_rows_count(taken));
    }
    return rows & ~taken;
}

static void
take_event(struct weir_machine *m)
{
    struct weir_event *event = weir_event_of(weir_list_pop(&m->backlog));

    m->backlog_bytes -= weir_arena_size(weir_event_prefix(m, event));
    move_clock(m, event->time);
    event->time = m->now;
    if (WEIR_UNLIKELY(m->journal.is_open)) {
        weir_journal_add(m, event);
    }
    count_event(m, weir_machine_has_room(m, 0) ? m->class->accept(m, event)
                                               : WEIR_STATE_FULL);
    weir_event_unref(m, event);
}

/* Returns false if nothing is due.  A timer goes before an event of the same
 * millisecond. */
static bool
take_step(struct weir_machine *m, int64_t time)
{
    if (m->busy && m->class->resume(m)) {
        return true;
    }

    const struct weir_event *event = weir_event_of(m->backlog.first);
    struct weir_timer *timer = m->next_timer;

    m->busy = true;
    if (WEIR_UNLIKELY(!m->started)) {
        m->started = true;
        move_clock(m, event ? event->time : time);
        if (m->class->start) {
            m->class->start(m);
        }
    } else if (timer && (timer->due.i <= (event ? event->time : time)
                         || timer->due.i <= m->now)) {
        void (*fire)(struct weir_machine *, struct weir_timer *) = timer->fire;

        move_clock(m, timer->due.i);
        weir_timer_stop(m, timer);
        fire(m, timer);
    } else if (event) {
        take_event(m);
    } else {
        m->busy = false;
    }
    return m->busy;
}

void
weir_machine_advance(struct weir_machine *m, int64_t time,
                     struct weir_outlet *outlet)
{
    m->outlet = outlet;
    while (outlet->n_steps && !m->frozen && !m->is_paused
           && take_step(m, time)) {
        outlet->n_steps -= outlet->n_steps != 0;
    }
    m->outlet = NULL;
}
