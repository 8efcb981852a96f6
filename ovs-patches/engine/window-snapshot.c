/* Exports and imports the state of a "window" operator.  Tallies of events
 * that are kept are not written, but built again. */

#include "window.h"

static void
export_key(const char *line, const struct weir_window *w,
           const struct weir_group *group, FILE *out)
{
    fputs(line, out);
    weir_write_values(out, &w->groups.key.type, group->entry.key);
}

static void
export_events(const char *line, const struct weir_window *w,
              const struct weir_list *events, FILE *out)
{
    for (const struct weir_link *p = events->first; p; p = p->next) {
        const struct weir_event *event = weir_event_of(p);

        if (w->keeps_events) {
            fputs(line, out);
            weir_write_event(out, w->up.inputs, event);
            weir_write_integer(out,
                               (int64_t) weir_resident_of(w, event)->serial);
        } else {
            export_key("\nmember", w, WEIR_OWNER(p, struct weir_group, link),
                       out);
        }
    }
}

static void
export_output(const struct weir_window *w, FILE *out)
{
    fputs("\noutput", out);
    weir_write_integer(out, w->has_output_origin);
    weir_write_integer(out, w->output_origin);
    weir_write_integer(out, weir_timer_is_running(&w->output_timer)
                            ? w->output_timer.due.i : 0);
    for (const struct weir_link *p = w->waiting.first; p; p = p->next) {
        const struct weir_group *group = WEIR_OWNER(p, struct weir_group,
                                                    waiting);

        export_key("\nwaiting", w, group, out);
        if (w->throttle == WEIR_OUTPUT_LAST) {
            weir_write_event(out, &w->up.output, group->last_row);
        } else {
            weir_write_integer(out, group->quiet_until);
        }
    }
}

void
weir_window_export(const struct weir_machine *m, FILE *out)
{
    const struct weir_window *w = WEIR_OWNER(m, struct weir_window, up);

    for (const struct weir_link *p = w->groups.by_age.first; p; p = p->next) {
        const struct weir_group *group = weir_entry_of(p);

        export_key("\ngroup", w, group, out);
        weir_write_integer(out, group->entry.last_used);
        weir_write_integer(out, w->keeps_events ? 0 : group->n_events);
        for (size_t i = 0; !w->keeps_events && i < w->n_aggregates; i++) {
            weir_tally_export(&group->tallies[i], &w->aggregates[i], out);
        }
    }
    for (const struct weir_link *p = w->panes.table.by_age.first; p;
         p = p->next) {
        const struct weir_pane *pane = weir_entry_of(p);

        weir_pane_export(pane, out);
        export_events("\nevent", w, &pane->events, out);
        export_events("\npending", w, &pane->pending, out);
    }
    for (size_t i = 1; i <= w->history_size; i++) {
        const struct weir_event *event
            = w->history[(w->n_arrivals + i) % w->history_size];

        if (event) {
            fputs("\nprior", out);
            weir_write_event(out, m->inputs, event);
        }
    }
    export_output(w, out);
    if (w->n_flushes) {
        fputs("\nflushes", out);
        weir_write_integer(out, w->n_flushes);
    }
}

static void
import_group(struct weir_window *w, struct weir_reader *r)
{
    struct weir_arena *arena = &w->up.arena;
    struct weir_value key[WEIR_MAX_FIELDS];

    weir_read_values(r, &w->groups.key.type, key);

    int64_t last_used = weir_read_time(r);

    weir_read_check(r, !weir_table_find(&w->groups, key), "a group repeats");
    if (weir_read_has_room(&w->up, r, weir_table_growth(&w->groups))) {
        struct weir_group *group = weir_table_add(&w->groups, arena, key,
                                                  last_used);

        group->n_events = weir_read_integer(r, 0, w->keeps_events
                                                  ? 0 : INT64_MAX / 2);
        for (size_t i = 0; !w->keeps_events && i < w->n_aggregates; i++) {
            weir_tally_import(&group->tallies[i], &w->aggregates[i], r, arena);
        }
    }
}

static struct weir_group *
find_group(struct weir_window *w, struct weir_reader *r,
           const struct weir_value key[])
{
    struct weir_group *group = weir_table_find(&w->groups, key);

    return weir_read_check(r, group, "a group is missing") ? group : NULL;
}

static struct weir_group *
read_group(struct weir_window *w, struct weir_reader *r)
{
    struct weir_value key[WEIR_MAX_FIELDS];

    weir_read_values(r, &w->groups.key.type, key);
    return find_group(w, r, key);
}

static void
import_event(struct weir_window *w, struct weir_reader *r,
             struct weir_pane *pane, bool is_pending)
{
    struct weir_event *event = weir_read_event(&w->up, r, w->up.inputs);
    struct weir_value key[WEIR_MAX_FIELDS];

    if (!event) {
        return;
    }

    struct weir_resident *resident = weir_resident_of(w, event);

    resident->serial = weir_read_integer(r, 0, INT64_MAX);
    weir_list_append(is_pending ? &pane->pending : &pane->events,
                     &event->link);
    pane->n_events += !weir_panes_are_batches(&w->panes);
    weir_key_gather(&w->groups.key, event->values, key);
    resident->group = (weir_window_passes(w, event) ? find_group(w, r, key)
                       : NULL);
    if (resident->group) {
        resident->group->n_events++;
        if (!is_pending) {
            weir_window_enter(w, event);
        }
    }
}

static void
import_members(struct weir_window *w, struct weir_reader *r,
               struct weir_pane *pane)
{
    bool batches = weir_panes_are_batches(&w->panes);

    while (w->keeps_events && weir_read_line(r, "event")) {
        import_event(w, r, pane, false);
    }
    while (w->keeps_events && batches && weir_read_line(r, "pending")) {
        import_event(w, r, pane, true);
    }
    while (!w->keeps_events && batches && weir_read_line(r, "member")) {
        struct weir_group *group = read_group(w, r);

        if (group
            && weir_read_check(r, !group->is_listed, "a group repeats")) {
            group->is_listed = true;
            weir_list_append(&pane->events, &group->link);
        }
    }
}

static void
import_output(struct weir_window *w, struct weir_reader *r)
{
    weir_read_check(r, weir_read_line(r, "output"), "a line is wrong");
    w->has_output_origin = weir_read_integer(r, 0, 1);
    w->output_origin = weir_read_time(r);

    int64_t due = weir_read_time(r);

    if (due && w->throttle != WEIR_OUTPUT_ALL) {
        weir_window_await_output(w, due);
    }
    while (w->throttle != WEIR_OUTPUT_ALL && weir_read_line(r, "waiting")) {
        struct weir_group *group = read_group(w, r);

        if (!group
            || !weir_read_check(r, !group->is_waiting, "a group repeats")) {
            return;
        } else if (w->throttle == WEIR_OUTPUT_LAST) {
            group->last_row = weir_read_event(&w->up, r, &w->up.output);
        } else {
            group->quiet_until = weir_read_time(r);
        }
        group->is_waiting = true;
        weir_list_append(&w->waiting, &group->waiting);
    }
}

void
weir_window_import(struct weir_machine *m, struct weir_reader *r)
{
    struct weir_window *w = WEIR_OWNER(m, struct weir_window, up);

    while (weir_read_line(r, "group")) {
        import_group(w, r);
    }
    weir_window_watch_groups(w);
    for (struct weir_pane *pane = weir_pane_import(m, &w->panes, r); pane;
         pane = weir_pane_import(m, &w->panes, r)) {
        import_members(w, r, pane);
    }
    while (w->n_arrivals < w->history_size && weir_read_line(r, "prior")) {
        w->history[++w->n_arrivals % w->history_size]
            = weir_read_event(m, r, m->inputs);
    }
    import_output(w, r);
    if (w->merges && weir_read_line(r, "flushes")) {
        w->n_flushes = weir_read_integer(r, 0, INT32_MAX);
    }
}
