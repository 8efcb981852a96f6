/* Verifies a "pattern" operator, and exports and imports its state. */

#include "pattern.h"

#define TERM_NAMES "filter interval within every not then and or "

static bool
read_index(const struct weir_sexp *word, size_t limit, size_t *index,
           struct weir_verifier *v)
{
    struct weir_value value;

    if (!word || !weir_value_from_sexp(WEIR_INT, word, &value, v)
        || (size_t) value.i >= limit) {
        return WEIR_FAIL(v->error, "an index is missing or out of range");
    }
    *index = value.i;
    return true;
}

/* Reads the tree of terms, and notes the syntax of each filter for later. */
static struct weir_term *
read_term(struct weir_pattern *p, const struct weir_sexp *sexp,
          const struct weir_term *parent, const struct weir_sexp *filters[],
          struct weir_verifier *v)
{
    int kind = weir_word_index(TERM_NAMES, sexp->text);
    size_t n_args = kind == WEIR_TERM_WITHIN ? 2 : 1;

    if (kind < 0 || !sexp->args || p->n_terms == WEIR_MAX_TERMS
        || (kind == WEIR_TERM_FILTER ? p->n_filters == WEIR_MAX_FILTERS
            : kind < WEIR_TERM_THEN && sexp->n_args != n_args)
        || (kind == WEIR_TERM_NOT
            && (!parent || parent->kind != WEIR_TERM_AND))) {
        weir_error_set(v->error, "the term \"%s\" is wrong here", sexp->text);
        return NULL;
    }

    struct weir_term *term = &p->terms[p->n_terms++];
    const struct weir_sexp *arg = sexp->args;

    term->kind = kind;
    term->parent = parent;
    if (kind == WEIR_TERM_FILTER) {
        filters[p->n_filters] = sexp;
        term->filter = &p->filters[p->n_filters++];
        for (; parent; parent = parent->parent) {
            term->filter->is_negated |= parent->kind == WEIR_TERM_NOT;
        }
        return (read_index(arg, p->up.n_inputs, &term->filter->input, v)
                ? term : NULL);
    } else if (kind <= WEIR_TERM_WITHIN) {
        if (!weir_read_period(arg, &term->period, v)) {
            return NULL;
        }
        arg = arg->next;
    }

    for (const struct weir_term **tail = &term->first_child; arg;
         arg = arg->next) {
        struct weir_term *child = read_term(p, arg, term, filters, v);

        if (!child) {
            return NULL;
        }
        *tail = child;
        tail = &child->next;
    }
    return term;
}

/* (columns (of FILTER FIELD)...) */
static bool
read_columns(struct weir_pattern *p, const struct weir_sexp *list,
             struct weir_verifier *v)
{
    for (const struct weir_sexp *arg = list ? list->args : NULL; arg;
         arg = arg->next) {
        size_t filter, field;

        if (!read_index(arg->args, p->n_filters, &filter, v)) {
            return false;
        }

        const struct weir_row_type *row = &p->up.inputs[
            p->filters[filter].input];

        if (!read_index(arg->args->next, row->n, &field, v)
            || !weir_add_output(&p->up, row->types[field], v)) {
            return false;
        }
        p->columns[p->up.output.n - 1].filter = filter;
        p->columns[p->up.output.n - 1].field = field;
    }
    return true;
}

/* (filter INPUT (when FIELD) (key FIELD...) (equals COLUMN...) (where ...)) */
static bool
read_filter(struct weir_pattern *p, struct weir_filter *filter,
            const struct weir_sexp *sexp, struct weir_verifier *v)
{
    const struct weir_row_type *row = &p->up.inputs[filter->input];
    const struct weir_row_type *key = &filter->queues.key.type;
    struct weir_key when = { .type.n = 0 };

    if (!weir_read_key(weir_clause(sexp, "when"), row, &when, v)
        || !weir_read_key(weir_clause(sexp, "key"), row, &filter->queues.key,
                          v)
        || !weir_read_key(weir_clause(sexp, "equals"), &p->up.output,
                          &filter->wanted, v)
        || !weir_compile_conditions(&p->up, weir_clause(sexp, "where"),
                                    &filter->where, v)) {
        return false;
    }
    filter->condition = when.type.n ? when.fields[0] : -1;
    weir_table_init(&filter->queues, sizeof(struct weir_queue));
    p->up.growth += weir_table_entry_growth(&filter->queues);
    return ((when.type.types[0] == WEIR_BOOLEAN
             && key->n == filter->wanted.type.n
             && !memcmp(key->types, filter->wanted.type.types, key->n))
            || WEIR_FAIL(v->error, "a filter's fields have the wrong types"));
}

static bool
verify(struct weir_machine *m, const struct weir_sexp *sexp,
       struct weir_verifier *v)
{
    const struct weir_sexp *filters[WEIR_MAX_FILTERS] = { NULL };
    const struct weir_sexp *match = weir_clause(sexp, "match");
    struct weir_pattern *p = weir_pattern_of(m);

    if (!match || match->n_args != 1) {
        return WEIR_FAIL(v->error, "\"match\" needs one term");
    }
    if (!read_term(p, match->args, NULL, filters, v)
        || !read_columns(p, weir_clause(sexp, "columns"), v)) {
        return false;
    }
    for (size_t i = 0; i < p->n_filters; i++) {
        if (!read_filter(p, &p->filters[i], filters[i], v)) {
            return false;
        }
    }

    /* Each term may get an attempt and a match. */
    m->growth += (p->n_terms + 1) * (sizeof(struct weir_attempt)
                                     + (p->n_filters + 1) * sizeof(void *)
                                     + 2 * (size_t) WEIR_ARENA_OVERHEAD);
    m->growth += weir_pattern_table_growth(p);
    return true;
}

static size_t
count_keys(const struct weir_machine *m)
{
    return weir_pattern_of(m)->n_partial;
}

/* An attempt comes before its children.  It lists its match's events, unless
 * that is its parent's match. */
static void
export_attempt(const struct weir_pattern *p,
               const struct weir_attempt *attempt, FILE *out)
{
    const struct weir_attempt *parent = attempt->parent;
    bool shares = parent && parent->match == attempt->match;

    fputs("\nattempt", out);
    weir_write_integer(out, attempt->term - p->terms);
    weir_write_integer(out, (int64_t) attempt->serial);
    weir_write_integer(out, attempt->term->period ? attempt->timer.due.i : 0);
    weir_write_integer(out, shares);
    for (size_t i = 0; !shares && i < p->n_filters; i++) {
        const struct weir_event *event = attempt->match->events[i];

        weir_write_integer(out, event != NULL);
        if (event) {
            weir_write_event(out, &p->up.inputs[p->filters[i].input], event);
        }
    }
    for (const struct weir_link *link = attempt->children.first; link;
         link = link->next) {
        export_attempt(p, weir_attempt_of(link), out);
    }
}

static void
export(const struct weir_machine *m, FILE *out)
{
    if (weir_pattern_of(m)->root) {
        export_attempt(weir_pattern_of(m), weir_pattern_of(m)->root, out);
    }
}

/* Returns the new attempt, whose parent is 'latest' or one of its own. */
static struct weir_attempt *
import_attempt(struct weir_pattern *p, struct weir_attempt *latest,
               struct weir_reader *r)
{
    const struct weir_term *term
        = &p->terms[weir_read_integer(r, 0, (int64_t) p->n_terms - 1)];
    uint64_t serial = weir_read_integer(r, 0, (int64_t) p->up.serial - 1);
    int64_t due = weir_read_time(r);
    struct weir_attempt *parent = latest;

    while (parent && parent->term != term->parent) {
        parent = parent->parent;
    }

    bool shares = weir_read_integer(r, 0, parent != NULL) && parent;

    weir_read_check(r, parent || (!latest && !term->parent && p->up.started),
                    "an attempt has no place");
    if (!weir_read_has_room(&p->up, r, weir_pattern_table_growth(p))) {
        return NULL;
    } else if (shares) {
        return weir_attempt_create(p, term, parent, parent->match, serial,
                                   due);
    }

    struct weir_match *match = weir_match_create(p, NULL);

    for (size_t i = 0; i < p->n_filters; i++) {
        if (weir_read_integer(r, 0, 1)) {
            match->events[i] = weir_read_event(
                &p->up, r, &p->up.inputs[p->filters[i].input]);
        }
    }
    latest = (weir_read_has_room(&p->up, r, weir_pattern_table_growth(p))
              ? weir_attempt_create(p, term, parent, match, serial, due)
              : NULL);
    weir_match_unref(p, match);
    return latest;
}

static void
import(struct weir_machine *m, struct weir_reader *r)
{
    struct weir_attempt *latest = NULL;

    while (weir_read_line(r, "attempt")) {
        latest = import_attempt(weir_pattern_of(m), latest, r);
    }
}

const struct weir_machine_class weir_pattern_class = {
    .size = sizeof(struct weir_pattern),
    .verify = verify,
    .start = weir_pattern_start,
    .accept = weir_pattern_accept,
    .resume = weir_pattern_resume,
    .count_keys = count_keys,
    .export = export,
    .import = import,
};
