/* The rows of a "window" operator, and "output first" and "output last". */

#include "window.h"

static struct weir_group *
first_waiting(const struct weir_window *w)
{
    return WEIR_OWNER(w->waiting.first, struct weir_group, waiting);
}

static void
start_waiting(struct weir_window *w, struct weir_group *group)
{
    if (!group->is_waiting) {
        group->is_waiting = true;
        weir_list_append(&w->waiting, &group->waiting);
    }
}

void
weir_window_stop_waiting(struct weir_window *w, struct weir_group *group)
{
    if (w->throttle == WEIR_OUTPUT_LAST) {
        weir_event_unref(&w->up, group->last_row);
    }
    group->last_row = NULL;
    group->is_waiting = false;
    weir_list_remove(&w->waiting, &group->waiting);
}

static void
fire_output(struct weir_machine *m, struct weir_timer *timer)
{
    struct weir_window *w = WEIR_OWNER(timer, struct weir_window,
                                       output_timer);
    struct weir_group *group = first_waiting(w);

    w->precedes_output = false;
    if (w->throttle == WEIR_OUTPUT_LAST) {
        w->phase = WEIR_FLUSHING;
    } else if (group) {
        if (group->quiet_until <= m->now) {
            weir_window_stop_waiting(w, group);
            weir_window_release(w, group);
        }
        if (first_waiting(w)) {
            weir_window_await_output(w, first_waiting(w)->quiet_until);
        }
    }
}

void
weir_window_await_output(struct weir_window *w, int64_t due)
{
    if (!weir_timer_is_running(&w->output_timer)) {
        weir_timer_start(&w->up, &w->output_timer, due, fire_output);
    }
}

static void
start_periods(struct weir_window *w)
{
    if (!w->has_output_origin) {
        w->has_output_origin = true;
        w->output_origin = w->up.now;
    }
}

void
weir_window_note_update(struct weir_window *w)
{
    if (w->throttle == WEIR_OUTPUT_LAST) {
        start_periods(w);
    }
}

/* An update at the very end of a period is in it if its timer goes first. */
static void
await_end_of_period(struct weir_window *w)
{
    int64_t now = w->up.now;

    start_periods(w);
    now -= w->precedes_output && now > w->output_origin;
    weir_window_await_output(w, weir_next_multiple(w->output_origin, w->period,
                                                   now));
}

/* Without groups, all rows of the first update in each period pass.  A group
 * is silent for a period after each of its rows. */
static bool
is_first(struct weir_window *w, struct weir_group *group)
{
    if (!weir_window_has_groups(w)) {
        w->is_first |= !weir_timer_is_running(&w->output_timer);
        await_end_of_period(w);
        return w->is_first;
    }

    if (group->is_waiting) {
        if (group->quiet_until > w->up.now) {
            return false;
        }
        weir_window_stop_waiting(w, group);
    }
    group->quiet_until = w->up.now + w->period;
    start_waiting(w, group);
    weir_window_await_output(w, group->quiet_until);
    return true;
}

static void
keep_last(struct weir_window *w, struct weir_group *group,
          const struct weir_value row[], const struct weir_original *original)
{
    struct weir_event *copy = weir_event_create(&w->up, &w->up.output, row,
                                                original);

    if (!copy) {
        weir_machine_count_loss(&w->up);
        return;
    }
    weir_count(w->up.counters, WEIR_WITHHELD, group->is_waiting);
    weir_event_unref(&w->up, group->last_row);
    group->last_row = copy;
    start_waiting(w, group);
    await_end_of_period(w);
}

/* Aggregates without groups are reported in every period, changed or not. */
bool
weir_window_flush_one(struct weir_window *w)
{
    struct weir_group *group = first_waiting(w);

    if (!group) {
        return false;
    }
    weir_machine_emit(&w->up, group->last_row->values,
                      group->last_row->original);
    if (w->row_per_group && !weir_window_has_groups(w)) {
        await_end_of_period(w);
        return false;
    }
    weir_window_stop_waiting(w, group);
    weir_window_release(w, group);
    return true;
}

static struct weir_value
look_back(const struct weir_window *w, const struct weir_lookback *lookback,
          const struct weir_event *event)
{
    if (!lookback->in_pane) {
        event = w->history[(w->n_arrivals + w->history_size
                            - lookback->distance) % w->history_size];
    }
    for (size_t i = 0; lookback->in_pane && event && i < lookback->distance;
         i++) {
        event = weir_event_of(event->link.prev);
    }
    return event ? event->values[lookback->field] : WEIR_NULL;
}

static void
fill_row(const struct weir_window *w, const struct weir_group *group,
         const struct weir_event *event, struct weir_value row[])
{
    size_t n = 0;

    for (; n < w->up.inputs->n - w->merges; n++) {
        row[n] = event ? event->values[n] : WEIR_NULL;
    }
    for (size_t i = 0; !event && i < w->groups.key.type.n; i++) {
        row[w->groups.key.fields[i]] = group->entry.key[i];
    }
    for (size_t i = 0; i < w->n_aggregates; i++) {
        row[n++] = weir_tally_result(&group->tallies[i], &w->aggregates[i]);
    }
    for (size_t i = 0; i < w->n_lookbacks; i++) {
        row[n++] = look_back(w, &w->lookbacks[i], event);
    }
}

void
weir_window_make_row(struct weir_window *w, struct weir_group *group,
                     const struct weir_event *event)
{
    const struct weir_original *original = event ? event->original : NULL;
    struct weir_value row[WEIR_MAX_FIELDS];

    fill_row(w, group, event, row);
    if (!weir_machine_holds(&w->up, &w->having, row)) {
        /* The last row of a group is its latest state, or nothing. */
        if (!event && w->throttle == WEIR_OUTPUT_LAST && group->is_waiting) {
            weir_window_stop_waiting(w, group);
        }
        weir_count(w->up.counters, WEIR_WITHHELD, 1);
    } else if (w->throttle == WEIR_OUTPUT_LAST) {
        keep_last(w, group, row, original);
    } else if (w->throttle == WEIR_OUTPUT_FIRST && !is_first(w, group)) {
        weir_count(w->up.counters, WEIR_WITHHELD, 1);
    } else {
        weir_machine_emit(&w->up, row, original);
    }
}
