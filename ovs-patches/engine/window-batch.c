/* The short way into a "window", for the events that only add to the tallies
 * of an open batch.  It allocates nothing and starts no update.  All of a
 * chunk's groups are looked up together, so their cache misses overlap. */

#include "window.h"

static bool
has_short_way(const struct weir_window *w)
{
    return (w->has_plain_tallies && !w->up.limits.idle
            && weir_machine_may_grow(&w->up)
            && weir_machine_has_room(&w->up, 0));
}

static void
find_groups(struct weir_window *w, const struct weir_vector fields[],
            weir_rows rows, struct weir_lookups *found)
{
    if (!found->are_made || found->n_removals != w->groups.n_removals) {
        weir_table_find_rows(&w->groups, fields, rows, found->entries);
        found->are_made = true;
        found->n_removals = w->groups.n_removals;
        WEIR_FOR_EACH_BIT (row, rows) {
            const struct weir_group *group = found->entries[row];

            if (group && group->pane) {
                __builtin_prefetch(&group->pane->n_events, 1);
            }
        }
    }
}

/* Returns the rows that "when" lets in, and that are no summaries. */
static weir_rows
find_ordinary(const struct weir_window *w, const struct weir_vector fields[],
              weir_rows rows)
{
    weir_rows others = 0;

    WEIR_FOR_EACH_BIT (row, w->condition >= 0 ? rows : 0) {
        const struct weir_value *passes = weir_vector_at(fields[w->condition],
                                                         row);

        others |= (weir_rows) (passes->null || !passes->i) << row;
    }
    WEIR_FOR_EACH_BIT (row, w->merges ? rows : 0) {
        others |= (weir_rows) !weir_vector_at(fields[w->up.inputs->n - 1],
                                              row)->null << row;
    }
    return rows & ~others;
}

WEIR_HOT weir_rows
weir_window_absorb(struct weir_machine *m, const struct weir_vector fields[],
                   weir_rows rows, struct weir_lookups *found)
{
    struct weir_window *w = WEIR_OWNER(m, struct weir_window, up);
    int64_t most = (w->panes.keep == WEIR_KEEP_LENGTH_BATCH ? w->panes.size - 1
                    : INT64_MAX);
    struct weir_tally *tallies[WEIR_MAX_ROWS];
    weir_rows taken = 0;

    if (!has_short_way(w)) {
        return 0;
    }
    find_groups(w, fields, rows, found);

    weir_rows ordinary = find_ordinary(w, fields, rows);

    WEIR_FOR_EACH_BIT (row, rows) {
        struct weir_group *group = found->entries[row];
        struct weir_pane *pane = group ? group->pane : NULL;

        /* The first and the last event of a batch have more to do. */
        if (WEIR_UNLIKELY(!pane || !group->is_listed || !pane->n_events
                          || pane->n_events >= most
                          || !(ordinary & weir_row_bit(row)))) {
            break;
        }
        pane->n_events++;
        group->n_events++;
        tallies[row] = group->tallies;
        taken |= weir_row_bit(row);
    }
    for (size_t i = 0; i < w->n_aggregates; i++) {
        weir_tallies_enter(tallies, i, &w->aggregates[i],
                           fields[w->aggregates[i].field], taken);
    }
    w->precedes_output &= !taken;
    return taken;
}
