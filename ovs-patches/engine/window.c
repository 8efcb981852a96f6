/* The updates of a "window" operator. */

#include "window.h"

#include "summary.h"

/* How long a batch stays open for the rest of a flush. */
#define MAX_OVERTIME 50

static struct weir_window *
window_of(struct weir_machine *m)
{
    return WEIR_OWNER(m, struct weir_window, up);
}

static struct weir_group *
group_of(const struct weir_link *link)
{
    return WEIR_OWNER(link, struct weir_group, link);
}

static bool
tallies_batches(const struct weir_window *w)
{
    return !w->keeps_events && weir_panes_are_batches(&w->panes);
}

/* Whether a group's tallies hold all events since the statement began. */
static bool
tallies_for_ever(const struct weir_window *w)
{
    return w->panes.keep == WEIR_KEEP_NONE && w->n_aggregates;
}

/* Groups. */

static void
clear_tallies(struct weir_window *w, struct weir_group *group)
{
    for (size_t i = 0; i < w->n_aggregates; i++) {
        weir_tally_clear(&group->tallies[i], &w->aggregates[i], &w->up.arena,
                         &w->garbage);
    }
    group->n_events = 0;
}

/* The one group of a statement without keys stays, to save making it anew. */
void
weir_window_release(struct weir_window *w, struct weir_group *group)
{
    if (!group->n_events && !group->is_listed && !group->is_waiting
        && weir_window_has_groups(w)
        && (!w->deferred
            || weir_resident_of(w, w->deferred)->group != group)) {
        weir_table_remove(&w->groups, &w->up.arena, &group->entry);
    }
}

static void
expire_group(struct weir_machine *m, struct weir_timer *timer WEIR_UNUSED)
{
    struct weir_window *w = window_of(m);
    struct weir_group *group = weir_idle_entry(m, &w->groups);

    /* A row or a pause that is due stays, so the group may have to. */
    if (group) {
        weir_table_touch(&w->groups, &group->entry, m->now);
        clear_tallies(w, group);
        weir_window_release(w, group);
    }
    weir_window_watch_groups(w);
}

void
weir_window_watch_groups(struct weir_window *w)
{
    if (tallies_for_ever(w)) {
        weir_watch_idle(&w->up, &w->idle_timer, &w->groups, expire_group);
    }
}

static void
list_group(struct weir_list *list, struct weir_group *group)
{
    if (!group->is_listed) {
        group->is_listed = true;
        weir_list_append(list, &group->link);
    }
}

/* Entering and leaving. */

bool
weir_window_passes(const struct weir_window *w, const struct weir_event *event)
{
    return (w->condition < 0 || (!event->values[w->condition].null
                                 && event->values[w->condition].i));
}

static struct weir_text
summary_of(const struct weir_window *w, const struct weir_event *event)
{
    const struct weir_value *last = &event->values[w->up.inputs->n - 1];

    return last->null ? weir_text(NULL, NULL) : weir_value_text(last);
}

void
weir_window_enter(struct weir_window *w, struct weir_event *event)
{
    struct weir_resident *resident = weir_resident_of(w, event);

    if (w->merges && weir_text_len(summary_of(w, event))) {
        weir_summary_merge(summary_of(w, event), resident->group->tallies,
                           w->aggregates, w->n_aggregates, &w->up.arena);
        return;
    }
    for (size_t i = 0; i < w->n_branches; i++) {
        resident->branches[i].serial = resident->serial;
    }
    for (size_t i = 0; i < w->n_aggregates; i++) {
        weir_tally_enter(&resident->group->tallies[i], &w->aggregates[i],
                         event->values, resident->branches, &w->up.arena);
    }
}

static void
enter(struct weir_window *w, struct weir_event *event)
{
    struct weir_resident *resident = weir_resident_of(w, event);

    if (resident->group) {
        resident->serial = w->up.serial++;
        weir_window_enter(w, event);
        weir_window_note_update(w);
        list_group(&w->touched, resident->group);
    }
}

/* Takes over the reference to 'event'. */
static void
leave(struct weir_window *w, struct weir_event *event, bool has_entered)
{
    struct weir_resident *resident = weir_resident_of(w, event);
    struct weir_group *group = resident->group;

    if (group) {
        for (size_t i = 0; has_entered && i < w->n_aggregates; i++) {
            weir_tally_leave(&group->tallies[i], &w->aggregates[i],
                             event->values, resident->branches);
        }
        group->n_events--;
        list_group(&w->touched, group);
    }
    if (group && w->old_events_give_rows && !w->is_silent) {
        weir_list_append(&w->left, &event->link);
    } else {
        weir_event_unref(&w->up, event);
    }
}

static void
remember(struct weir_window *w, struct weir_event *event)
{
    if (w->history_size) {
        struct weir_event **slot
            = &w->history[++w->n_arrivals % w->history_size];

        weir_event_unref(&w->up, *slot);
        *slot = weir_event_ref(event);
    }
}

static void
make_event_row(struct weir_window *w, struct weir_event *event)
{
    struct weir_group *group = weir_resident_of(w, event)->group;

    remember(w, event);
    if (group && !w->row_per_group) {
        weir_window_make_row(w, group, event);
    }
}

/* Beginning an update. */

static void
begin(struct weir_window *w, enum weir_phase phase, struct weir_pane *pane,
      struct weir_link *first_new)
{
    w->phase = phase;
    w->pane = pane;
    w->cursor = w->first_new = first_new;
    w->is_silent = phase == WEIR_DISCARDING;
    w->is_first = false;
}

static void
end_batch(struct weir_window *w, struct weir_pane *pane)
{
    weir_pane_end_batch(&w->up, pane);
    w->leaving = pane->events;
    pane->events = pane->pending;
    pane->pending = (struct weir_list) { NULL, NULL };
    begin(w, w->keeps_events ? WEIR_LEAVING : WEIR_BATCH_ROWS, pane,
          pane->events.first);
}

static void
add_to_batch(struct weir_window *w, struct weir_pane *pane,
             struct weir_event *event)
{
    struct weir_group *group = weir_resident_of(w, event)->group;

    if (w->keeps_events) {
        weir_list_append(&pane->pending, &weir_event_ref(event)->link);
    } else if (group) {
        group->n_events++;
        weir_window_enter(w, event);
        list_group(&pane->events, group);
        group->pane = pane;
    }
    if (weir_pane_count(&w->up, pane, event)) {
        end_batch(w, pane);
    } else if (w->merges) {
        atomic_store_explicit(&w->up.batch_end, pane->end,
                              memory_order_relaxed);
    }
}

/* A flush is ordered by group, not by arrival.  So only a batch that takes all
 * of it keeps the order of its producers. */
static void
count_flush(struct weir_window *w, struct weir_text summary)
{
    if (weir_text_len(summary)) {
        w->n_flushes += (*summary.start & WEIR_SUMMARY_FIRST) != 0;
        w->n_flushes -= *summary.start & WEIR_SUMMARY_LAST && w->n_flushes;
    }
}

static void
on_time(struct weir_machine *m, struct weir_pane *pane)
{
    struct weir_window *w = window_of(m);

    w->precedes_output = pane->timer.branch.serial < WEIR_RANK_OUTPUT;
    if (w->n_flushes && m->now - MAX_OVERTIME < pane->end) {
        weir_pane_wait(m, pane, m->now + 1);
    } else if (weir_panes_are_batches(&w->panes)) {
        w->n_flushes = 0;
        end_batch(w, pane);
    } else {
        begin(w, WEIR_LEAVING, pane, NULL);
    }
}

static void
on_idle(struct weir_machine *m, struct weir_pane *pane)
{
    begin(window_of(m), WEIR_DISCARDING, pane, NULL);
}

void
weir_window_init(struct weir_window *w)
{
    w->panes.on_time = on_time;
    w->panes.on_idle = on_idle;
    w->idle_timer.branch.serial = UINT64_MAX - 1;
    w->output_timer.branch.serial = WEIR_RANK_OUTPUT;
}

/* Finds or makes the event's pane and group, or changes nothing and returns
 * why it cannot. */
static enum weir_counter
admit(struct weir_window *w, struct weir_event *event, struct weir_pane **pane)
{
    struct weir_machine *m = &w->up;
    bool has_pane = w->panes.keep != WEIR_KEEP_NONE;
    enum weir_counter fate = (has_pane
                              ? weir_panes_admit(m, &w->panes, event, pane)
                              : WEIR_ABSORBED);

    if (fate == WEIR_ABSORBED && weir_window_passes(w, event)) {
        struct weir_value key[WEIR_MAX_FIELDS];

        weir_key_gather(&w->groups.key, event->values, key);

        struct weir_group *group = weir_table_find(&w->groups, key);

        if (!group) {
            if (!weir_machine_may_add_key(m, w->groups.n_entries)
                || !weir_machine_has_room(
                    m, weir_table_growth(&w->groups)
                       + weir_table_growth(&w->panes.table))) {
                return WEIR_STATE_FULL;
            }
            group = weir_table_add(&w->groups, &m->arena, key, m->now);
        } else if (!has_pane && !weir_machine_may_grow(m)) {
            return WEIR_STATE_FULL;
        }
        if (m->limits.idle && tallies_for_ever(w)) {
            weir_table_touch(&w->groups, &group->entry, m->now);
            weir_window_watch_groups(w);
        }
        group->n_events += w->keeps_events || tallies_for_ever(w);
        weir_resident_of(w, event)->group = group;
    }
    if (fate == WEIR_ABSORBED && has_pane && !*pane) {
        *pane = weir_pane_create(m, &w->panes, event);
    }
    return fate;
}

enum weir_counter
weir_window_accept(struct weir_machine *m, struct weir_event *event)
{
    struct weir_window *w = window_of(m);
    struct weir_pane *pane = NULL;
    enum weir_counter fate = admit(w, event, &pane);

    w->precedes_output = false;
    if (w->merges) {
        count_flush(w, summary_of(w, event));
    }
    if (fate != WEIR_ABSORBED) {
        return fate;
    } else if (!pane || (!w->keeps_events && !tallies_batches(w))) {
        begin(w, WEIR_GROUP_ROWS, NULL, NULL);
        enter(w, event);
        make_event_row(w, event);
    } else if (!weir_panes_are_batches(&w->panes)) {
        weir_pane_append(pane, event);
        begin(w, WEIR_LEAVING, pane, &event->link);
    } else if (weir_pane_ends_before(pane, event)) {
        end_batch(w, pane);
        w->deferred = weir_event_ref(event);
    } else {
        add_to_batch(w, pane, event);
    }
    return fate;
}

/* The steps of an update.  Each returns false when its phase is over. */

static bool
leave_one(struct weir_window *w)
{
    struct weir_event *event = (weir_panes_are_batches(&w->panes)
                                ? weir_event_of(weir_list_pop(&w->leaving))
                                : weir_pane_evict(&w->up, w->pane));

    if (event) {
        leave(w, event, true);
    }
    return event;
}

static struct weir_event *
next_new_event(struct weir_window *w)
{
    struct weir_event *event = weir_event_of(w->cursor);

    w->cursor = event ? event->link.next : w->first_new;
    return event;
}

static bool
finish_one_old_event(struct weir_window *w)
{
    struct weir_event *event = weir_event_of(weir_list_pop(&w->left));

    if (event) {
        event->link.prev = NULL;
        weir_window_make_row(w, weir_resident_of(w, event)->group, event);
        weir_event_unref(&w->up, event);
    }
    return event;
}

static bool
finish_one_group(struct weir_window *w)
{
    struct weir_group *group = group_of(weir_list_pop(&w->touched));

    if (group) {
        group->is_listed = false;
        if (w->row_per_group && !w->is_silent) {
            weir_window_make_row(w, group, NULL);
        }
        weir_window_release(w, group);
    }
    return group;
}

/* A group that had events stays in its pane, for one more row. */
static bool
finish_one_batch_group(struct weir_window *w)
{
    struct weir_group *group = group_of(weir_list_pop(&w->leaving));

    if (group) {
        weir_window_note_update(w);
        weir_window_make_row(w, group, NULL);
        group->is_listed = false;
        if (group->n_events) {
            list_group(&w->pane->events, group);
        }
        clear_tallies(w, group);
        weir_window_release(w, group);
    }
    return group;
}

static bool
discard_one(struct weir_window *w)
{
    struct weir_link *link = weir_list_pop(&w->pane->events);

    if (link && !w->keeps_events) {
        group_of(link)->is_listed = false;
        clear_tallies(w, group_of(link));
        weir_window_release(w, group_of(link));
    } else if (link) {
        leave(w, weir_event_of(link), true);
    } else if (w->pane->pending.first) {
        leave(w, weir_event_of(weir_list_pop(&w->pane->pending)), false);
    } else {
        weir_pane_remove(&w->up, w->pane);
        return false;
    }
    return true;
}

static bool
take_step(struct weir_window *w)
{
    struct weir_event *event = NULL;

    switch (w->phase) {
    case WEIR_LEAVING:
        return leave_one(w);
    case WEIR_ENTERING:
        event = next_new_event(w);
        if (event) {
            enter(w, event);
        }
        break;
    case WEIR_EVENT_ROWS:
        event = w->row_per_group ? NULL : next_new_event(w);
        if (event) {
            make_event_row(w, event);
        }
        break;
    case WEIR_OLD_EVENT_ROWS:
        return finish_one_old_event(w);
    case WEIR_GROUP_ROWS:
        return finish_one_group(w);
    case WEIR_BATCH_ROWS:
        return finish_one_batch_group(w);
    case WEIR_DISCARDING:
        return discard_one(w);
    case WEIR_FLUSHING:
        return weir_window_flush_one(w);
    case WEIR_AT_REST:
        break;
    }
    return event;
}

bool
weir_window_resume(struct weir_machine *m)
{
    static const enum weir_phase next[WEIR_FLUSHING + 1] = {
        [WEIR_LEAVING] = WEIR_ENTERING,
        [WEIR_ENTERING] = WEIR_EVENT_ROWS,
        [WEIR_EVENT_ROWS] = WEIR_OLD_EVENT_ROWS,
        [WEIR_OLD_EVENT_ROWS] = WEIR_GROUP_ROWS,
        [WEIR_DISCARDING] = WEIR_GROUP_ROWS,
    };
    struct weir_window *w = window_of(m);

    for (; w->phase != WEIR_AT_REST; w->phase = next[w->phase]) {
        if (take_step(w)) {
            return true;
        }
    }
    if (w->deferred) {
        struct weir_event *event = w->deferred;

        w->deferred = NULL;
        add_to_batch(w, w->pane, event);
        weir_event_unref(m, event);
    } else if (w->garbage) {
        weir_garbage_free_one(&w->garbage, &m->arena);
    } else {
        return false;
    }
    return true;
}
