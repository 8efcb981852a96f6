/* Runs a pattern. */

#include "pattern.h"

/* Matches. */

static void
merge_into(struct weir_pattern *p, struct weir_match *match,
           const struct weir_match *other)
{
    for (size_t i = 0; other && i < p->n_filters; i++) {
        if (other->events[i] && !match->events[i]) {
            match->events[i] = weir_event_ref(other->events[i]);
        }
    }
}

struct weir_match *
weir_match_create(struct weir_pattern *p, const struct weir_match *base)
{
    struct weir_match *match = weir_arena_alloc(
        &p->up.arena, sizeof *match + p->n_filters * sizeof(void *));

    match->n_refs = 1;
    merge_into(p, match, base);
    return match;
}

void
weir_match_unref(struct weir_pattern *p, struct weir_match *match)
{
    if (!--match->n_refs) {
        for (size_t i = 0; i < p->n_filters; i++) {
            weir_event_unref(&p->up, match->events[i]);
        }
        weir_arena_free(&p->up.arena, match);
    }
}

/* 'filter', if not null, counts as having taken the current event. */
static void
fill_row(const struct weir_pattern *p, const struct weir_match *match,
         const struct weir_filter *filter, struct weir_value row[])
{
    for (size_t i = 0; i < p->up.output.n; i++) {
        size_t index = p->columns[i].filter;
        const struct weir_event *event = (&p->filters[index] == filter
                                          ? p->event : match->events[index]);

        row[i] = event ? event->values[p->columns[i].field] : WEIR_NULL;
    }
}

/* Starting and ending attempts. */

static bool
is_later_step(const struct weir_term *term)
{
    return (term->parent && term->parent->kind == WEIR_TERM_THEN
            && term->parent->first_child != term);
}

size_t
weir_pattern_table_growth(const struct weir_pattern *p)
{
    size_t growth = 0;

    for (size_t i = 0; i < p->n_filters; i++) {
        growth += weir_table_growth(&p->filters[i].queues);
    }
    return growth;
}

/* An attempt that wants a null can never match, and is in no queue. */
static void
enqueue(struct weir_pattern *p, struct weir_attempt *attempt)
{
    struct weir_filter *filter = attempt->term->filter;
    struct weir_value row[WEIR_MAX_FIELDS], key[WEIR_MAX_FIELDS];

    fill_row(p, attempt->match, NULL, row);
    weir_key_gather(&filter->wanted, row, key);
    if (!weir_values_have_null(&filter->wanted.type, key)) {
        attempt->queue = weir_table_find(&filter->queues, key);
        if (!attempt->queue) {
            attempt->queue = weir_table_add(&filter->queues, &p->up.arena, key,
                                            0);
        }
        weir_list_append(&attempt->queue->attempts, &attempt->in_queue);
    }
}

static void
dequeue(struct weir_pattern *p, struct weir_attempt *attempt)
{
    struct weir_queue *queue = attempt->queue;

    if (p->cursor == &attempt->in_queue) {
        p->cursor = attempt->in_queue.next;
    }
    weir_list_remove(&queue->attempts, &attempt->in_queue);
    if (!queue->attempts.first) {
        weir_table_remove(&attempt->term->filter->queues, &p->up.arena,
                          &queue->entry);
    }
}

static void fire(struct weir_machine *, struct weir_timer *);

struct weir_attempt *
weir_attempt_create(struct weir_pattern *p, const struct weir_term *term,
                    struct weir_attempt *parent, struct weir_match *match,
                    uint64_t serial, int64_t due)
{
    struct weir_attempt *attempt = weir_arena_alloc(&p->up.arena,
                                                    sizeof *attempt);

    attempt->term = term;
    attempt->parent = parent;
    attempt->match = match;
    attempt->serial = serial;
    match->n_refs++;
    p->n_partial += is_later_step(term);
    if (parent) {
        weir_list_append(&parent->children, &attempt->sibling);
    } else {
        p->root = attempt;
    }

    if (term->filter) {
        enqueue(p, attempt);
    } else if (term->period) {
        attempt->timer.branch.serial = serial;
        weir_timer_start(&p->up, &attempt->timer, due, fire);
    }
    return attempt;
}

static void
start(struct weir_pattern *p, const struct weir_term *term,
      struct weir_attempt *parent, struct weir_match *match)
{
    struct weir_attempt *attempt = weir_attempt_create(
        p, term, parent, match, p->up.serial++, p->up.now + term->period);

    for (const struct weir_term *child = term->first_child; child;
         child = term->kind == WEIR_TERM_THEN ? NULL : child->next) {
        start(p, child, attempt, match);
    }
}

/* Returns false, and counts the loss, if there is no room.  'demand' is higher
 * for a start that can be given up with less harm. */
static bool
try_start(struct weir_pattern *p, const struct weir_term *term,
          struct weir_attempt *parent, struct weir_match *match, size_t demand)
{
    if (!weir_machine_has_room(&p->up, demand * weir_pattern_table_growth(p)
                                       + demand * p->up.growth)) {
        weir_machine_count_loss(&p->up);
        return false;
    }
    start(p, term, parent, match);
    return true;
}

/* An attempt may have any number of others below it, so it is only cut off
 * here.  All that are cut off are taken apart before anything else happens. */
static void
end(struct weir_pattern *p, struct weir_attempt *attempt)
{
    if (attempt->parent) {
        weir_list_remove(&attempt->parent->children, &attempt->sibling);
    } else {
        p->root = NULL;
    }
    p->n_partial -= is_later_step(attempt->term);
    weir_list_append(&p->ended, &attempt->sibling);
}

static void
take_apart_one(struct weir_pattern *p)
{
    struct weir_attempt *attempt = weir_attempt_of(p->ended.last);

    if (attempt->children.first) {
        end(p, weir_attempt_of(attempt->children.first));
        return;
    }
    if (attempt->term->period) {
        weir_timer_stop(&p->up, &attempt->timer);
    } else if (attempt->queue) {
        dequeue(p, attempt);
    }
    weir_list_remove(&p->ended, &attempt->sibling);
    weir_match_unref(p, attempt->match);
    weir_arena_free(&p->up.arena, attempt);
}

/* Reporting to parents. */

/* Ends an attempt that can no longer match. */
static void
fail(struct weir_pattern *p, struct weir_attempt *attempt)
{
    struct weir_attempt *parent = attempt->parent;

    end(p, attempt);
    if (!parent || parent->term->kind == WEIR_TERM_NOT) {
        return;
    } else if (parent->term->kind == WEIR_TERM_EVERY) {
        try_start(p, attempt->term, parent, parent->match, 1);
    } else if (parent->term->kind == WEIR_TERM_AND
               || !parent->children.first) {
        fail(p, parent);
    }
}

static bool
awaits_more(const struct weir_attempt *and, const struct weir_attempt *but)
{
    for (const struct weir_link *link = and->children.first; link;
         link = link->next) {
        if (weir_attempt_of(link) != but
            && weir_attempt_of(link)->term->kind != WEIR_TERM_NOT) {
            return true;
        }
    }
    return false;
}

static void succeed(struct weir_pattern *, struct weir_attempt *,
                    struct weir_match *, bool is_over);

static void
advance_and(struct weir_pattern *p, struct weir_attempt *and,
            const struct weir_attempt *child, struct weir_match *match,
            bool child_is_over)
{
    struct weir_match *both = weir_match_create(p, match);

    merge_into(p, both, and->match);
    if (awaits_more(and, child)) {
        weir_match_unref(p, and->match);
        and->match = both;
    } else {
        succeed(p, and, both, child_is_over);
        weir_match_unref(p, both);
    }
}

/* A step that goes on matching adds a partial match each time.  One that is
 * over hands its place to the next. */
static void
advance_then(struct weir_pattern *p, struct weir_attempt *then,
             const struct weir_term *step, struct weir_match *match,
             bool step_is_over)
{
    if (!step->next) {
        succeed(p, then, match, !then->children.first);
    } else if (!step_is_over
               && !weir_machine_may_add_key(&p->up, p->n_partial)) {
        weir_machine_count_loss(&p->up);
    } else if (!try_start(p, step->next, then, match, 2)
               && !then->children.first) {
        fail(p, then);
    }
}

/* Reports a match.  Unless 'is_over', the attempt may find more. */
static void
succeed(struct weir_pattern *p, struct weir_attempt *attempt,
        struct weir_match *match, bool is_over)
{
    struct weir_attempt *parent = attempt->parent;

    if (is_over) {
        end(p, attempt);
    }
    if (!parent) {
        struct weir_value row[WEIR_MAX_FIELDS];

        fill_row(p, match, NULL, row);
        weir_machine_emit(&p->up, row, NULL);
    } else if (parent->term->kind == WEIR_TERM_EVERY) {
        if (is_over) {
            try_start(p, attempt->term, parent, parent->match, 1);
        }
        succeed(p, parent, match, false);
    } else if (parent->term->kind == WEIR_TERM_NOT) {
        fail(p, parent);
    } else if (parent->term->kind == WEIR_TERM_THEN) {
        advance_then(p, parent, attempt->term, match, is_over);
    } else if (parent->term->kind == WEIR_TERM_AND) {
        advance_and(p, parent, attempt, match, is_over);
    } else {
        succeed(p, parent, match, is_over);
    }
}

/* Events and timers. */

static void
fire(struct weir_machine *m, struct weir_timer *timer)
{
    struct weir_attempt *attempt = WEIR_OWNER(timer, struct weir_attempt,
                                              timer);

    if (attempt->term->kind == WEIR_TERM_WITHIN) {
        fail(weir_pattern_of(m), attempt);
    } else if (weir_machine_has_room(m, 0)) {
        succeed(weir_pattern_of(m), attempt, attempt->match, true);
    } else {
        weir_machine_count_loss(m);
        fail(weir_pattern_of(m), attempt);
    }
}

void
weir_pattern_start(struct weir_machine *m)
{
    struct weir_pattern *p = weir_pattern_of(m);
    struct weir_match *nothing = weir_match_create(p, NULL);

    try_start(p, p->terms, NULL, nothing, 1);
    weir_match_unref(p, nothing);
}

enum weir_counter
weir_pattern_accept(struct weir_machine *m, struct weir_event *event)
{
    struct weir_pattern *p = weir_pattern_of(m);

    p->event = weir_event_ref(event);
    p->first_new = m->serial;
    p->n_visited = 0;
    return WEIR_ABSORBED;
}

static void
offer_event(struct weir_pattern *p, struct weir_attempt *attempt)
{
    const struct weir_filter *filter = attempt->term->filter;
    struct weir_value row[WEIR_MAX_FIELDS];

    if (filter->where.n) {
        fill_row(p, attempt->match, filter, row);
        if (!weir_machine_holds(&p->up, &filter->where, row)) {
            return;
        }
    }
    if (!weir_machine_has_room(&p->up, 0)) {
        weir_machine_count_loss(&p->up);
        return;
    }

    struct weir_match *match = weir_match_create(p, attempt->match);
    struct weir_event **slot = &match->events[filter - p->filters];

    weir_event_unref(&p->up, *slot);
    *slot = weir_event_ref(p->event);
    succeed(p, attempt, match,
            !attempt->parent
            || attempt->parent->term->kind != WEIR_TERM_EVERY);
    weir_match_unref(p, match);
}

static struct weir_link *
first_attempt_for(const struct weir_filter *filter,
                  const struct weir_event *event)
{
    struct weir_value key[WEIR_MAX_FIELDS];

    if (filter->input != event->input
        || (filter->condition >= 0
            && (event->values[filter->condition].null
                || !event->values[filter->condition].i))) {
        return NULL;
    }
    weir_key_gather(&filter->queues.key, event->values, key);

    const struct weir_queue *queue = weir_table_find(&filter->queues, key);

    return queue ? queue->attempts.first : NULL;
}

/* Filters under "not" see an event first, so that one which both completes and
 * forbids a match forbids it.  The others follow from left to right. */
bool
weir_pattern_resume(struct weir_machine *m)
{
    struct weir_pattern *p = weir_pattern_of(m);

    if (p->ended.first) {
        take_apart_one(p);
        return true;
    }
    while (p->event) {
        struct weir_attempt *attempt = WEIR_OWNER(p->cursor,
                                                  struct weir_attempt,
                                                  in_queue);

        if (attempt && attempt->serial < p->first_new) {
            p->cursor = p->cursor->next;
            offer_event(p, attempt);
            return true;
        }
        p->cursor = NULL;
        if (p->n_visited < 2 * p->n_filters) {
            bool negated = p->n_visited < p->n_filters;
            const struct weir_filter *filter
                = &p->filters[p->n_visited++ % p->n_filters];

            if (filter->is_negated == negated) {
                p->cursor = first_attempt_for(filter, p->event);
            }
        } else {
            weir_event_unref(m, p->event);
            p->event = NULL;
        }
    }
    return false;
}
