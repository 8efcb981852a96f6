/* Verifies the "window" operator. */

#include "window.h"

#include "summary.h"

static bool
read_aggregates(struct weir_window *w, const struct weir_sexp *list,
                struct weir_verifier *v)
{
    for (const struct weir_sexp *arg = list ? list->args : NULL; arg;
         arg = arg->next) {
        struct weir_aggregate a = { .branch = w->n_branches };

        if (!weir_aggregate_verify(&a, arg, w->up.inputs, v)
            || !weir_add_output(&w->up, a.result, v)) {
            return false;
        }
        a.takes_nulls = (w->panes.keep != WEIR_KEEP_NONE
                         && (a.function == WEIR_FIRST
                             || a.function == WEIR_LAST));
        a.has_tree = w->keeps_events && a.function >= WEIR_MIN;
        w->n_branches += a.has_tree;
        w->up.growth += weir_aggregate_growth(&a);
        w->aggregates[w->n_aggregates++] = a;
    }
    return true;
}

/* Each is (prev DISTANCE FIELD) or (prior DISTANCE FIELD). */
static bool
read_lookbacks(struct weir_window *w, const struct weir_sexp *list,
               struct weir_verifier *v)
{
    for (const struct weir_sexp *arg = list ? list->args : NULL; arg;
         arg = arg->next) {
        bool in_pane = weir_sexp_is(arg, "prev");
        struct weir_value distance, field;

        if ((in_pane ? !w->keeps_events : !weir_sexp_is(arg, "prior"))
            || arg->n_args != 2 || w->row_per_group
            || !weir_value_from_sexp(WEIR_INT, arg->args, &distance, v)
            || !weir_value_from_sexp(WEIR_INT, arg->args->next, &field, v)
            || (size_t) distance.i > WEIR_MAX_LOOKBACK
            || (size_t) field.i >= w->up.inputs->n) {
            return WEIR_FAIL(v->error, "\"%s\" is wrong here", arg->text);
        }
        if (!weir_add_output(&w->up, w->up.inputs->types[field.i], v)) {
            return false;
        }
        w->lookbacks[w->n_lookbacks++] = (struct weir_lookback) {
            in_pane, distance.i, field.i,
        };
        if (!in_pane && (size_t) distance.i >= w->history_size) {
            w->history_size = distance.i + 1;
        }
    }
    w->history = weir_pool_alloc(v->pool, w->history_size, sizeof(void *));
    return true;
}

/* (output first PERIOD) or (output last PERIOD) */
static bool
read_throttle(struct weir_window *w, const struct weir_sexp *clause,
              struct weir_verifier *v)
{
    if (!clause) {
        return true;
    }

    int index = (clause->args
                 ? weir_word_index("all first last ", clause->args->text)
                 : -1);

    if (index <= WEIR_OUTPUT_ALL) {
        return WEIR_FAIL(v->error, "\"output\" is first or last");
    }
    w->throttle = index;
    return weir_read_period(clause->args->next, &w->period, v);
}

static bool
groups_lie_within_panes(const struct weir_window *w)
{
    const struct weir_key *pane = &w->panes.table.key;

    for (size_t i = 0; i < pane->type.n; i++) {
        if (!memchr(w->groups.key.fields, pane->fields[i],
                    w->groups.key.type.n)) {
            return false;
        }
    }
    return true;
}

static bool
verify(struct weir_machine *m, const struct weir_sexp *sexp,
       struct weir_verifier *v)
{
    struct weir_window *w = WEIR_OWNER(m, struct weir_window, up);
    struct weir_key condition = { .type.n = 0 };

    if (!weir_panes_verify(&w->panes, weir_clause(sexp, "keep"), m->inputs, v)
        || !weir_read_key(weir_clause(sexp, "when"), m->inputs, &condition, v)
        || !weir_read_key(weir_clause(sexp, "group"), m->inputs,
                          &w->groups.key, v)) {
        return false;
    }
    if (m->n_inputs != 1 || condition.type.types[0] != WEIR_BOOLEAN) {
        return WEIR_FAIL(v->error, "a window takes one row, and \"when\" a "
                         "boolean field");
    }
    w->condition = condition.type.n ? condition.fields[0] : -1;
    w->row_per_group = weir_clause(sexp, "row-per-group");
    w->keeps_events = (weir_panes_are_batches(&w->panes)
                       ? !w->row_per_group || !groups_lie_within_panes(w)
                       : w->panes.keep > WEIR_KEEP_FIRST);
    if (w->panes.keep == WEIR_KEEP_FIRST) {
        w->keeps_events = weir_clause(sexp, "aggregates");
    }

    w->merges = weir_clause(sexp, "merges");
    if (w->merges && (w->panes.keep != WEIR_KEEP_TIME_BATCH || w->keeps_events
                      || w->panes.table.key.type.n || !m->inputs->n
                      || memchr(w->groups.key.fields, (int) m->inputs->n - 1,
                                w->groups.key.type.n))) {
        return WEIR_FAIL(v->error, "only time batches with a row for each "
                         "group can merge");
    }
    m->output = *m->inputs;
    m->output.n -= w->merges;
    if (!read_aggregates(w, weir_clause(sexp, "aggregates"), v)
        || (w->merges && !weir_summary_verify(w->aggregates, w->n_aggregates,
                                              m->inputs, v))
        || !read_lookbacks(w, weir_clause(sexp, "lookbacks"), v)
        || !read_throttle(w, weir_clause(sexp, "output"), v)
        || !weir_compile_conditions(m, weir_clause(sexp, "having"), &w->having,
                                    v)) {
        return false;
    }

    w->has_plain_tallies = (!w->keeps_events
                            && (w->panes.keep == WEIR_KEEP_LENGTH_BATCH
                                || w->panes.keep == WEIR_KEEP_TIME_BATCH));
    for (size_t i = 0; i < w->n_aggregates; i++) {
        w->has_plain_tallies &= weir_aggregate_is_plain(&w->aggregates[i]);
    }
    w->old_events_give_rows = (w->throttle == WEIR_OUTPUT_FIRST
                               && weir_window_has_groups(w)
                               && !w->row_per_group);
    weir_table_init(&w->groups, sizeof(struct weir_group)
                    + w->n_aggregates * sizeof(struct weir_tally));
    m->prefix = (sizeof(struct weir_resident)
                 + w->n_branches * sizeof(struct weir_branch));
    m->growth += (weir_table_entry_growth(&w->groups)
                  + weir_table_entry_growth(&w->panes.table));
    weir_window_init(w);
    return true;
}

static size_t
count_keys(const struct weir_machine *m)
{
    const struct weir_window *w = WEIR_OWNER(m, struct weir_window, up);
    size_t n_panes = w->panes.table.n_entries;

    return n_panes > w->groups.n_entries ? n_panes : w->groups.n_entries;
}

const struct weir_machine_class weir_window_class = {
    .size = sizeof(struct weir_window),
    .verify = verify,
    .accept = weir_window_accept,
    .absorb = weir_window_absorb,
    .resume = weir_window_resume,
    .count_keys = count_keys,
    .export = weir_window_export,
    .import = weir_window_import,
};
