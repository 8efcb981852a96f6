/* Creates machines, and moves their state in and out.  None of this runs in
 * the datapath. */

#include "machine.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_KEYS 1000000
#define MAX_KEYS 30000000
#define DEFAULT_KILOBYTES (1 << 20)
#define MAX_KILOBYTES (64 << 20)
#define DEFAULT_PATIENCE 40
#define MAX_PATIENCE 60000
#define MAX_PERIOD (INT64_C(1) << 45)

bool
weir_read_key(const struct weir_sexp *clause, const struct weir_row_type *row,
              struct weir_key *key, struct weir_verifier *v)
{
    for (const struct weir_sexp *arg = clause ? clause->args : NULL; arg;
         arg = arg->next) {
        struct weir_value field;

        if (!weir_value_from_sexp(WEIR_INT, arg, &field, v)
            || (size_t) field.i >= row->n || key->type.n == WEIR_MAX_FIELDS) {
            return WEIR_FAIL(v->error, "\"%s\" has no field %s", clause->text,
                             arg->text);
        }
        key->fields[key->type.n] = (uint8_t) field.i;
        key->type.types[key->type.n++] = row->types[field.i];
    }
    return true;
}

bool
weir_read_period(const struct weir_sexp *word, int64_t *period,
                 struct weir_verifier *v)
{
    struct weir_value value;

    if (!word || !weir_value_from_sexp(WEIR_LONG, word, &value, v)
        || value.i < 1 || value.i > MAX_PERIOD) {
        return WEIR_FAIL(v->error, "a size or a period is from 1 to %"PRId64,
                         MAX_PERIOD);
    }
    *period = value.i;
    return true;
}

bool
weir_add_output(struct weir_machine *m, enum weir_type type,
                struct weir_verifier *v)
{
    if (m->output.n == WEIR_MAX_FIELDS) {
        return WEIR_FAIL(v->error, "more than %d columns", WEIR_MAX_FIELDS);
    }
    m->output.types[m->output.n++] = type;
    return true;
}

bool
weir_compile_conditions(struct weir_machine *m, const struct weir_sexp *clause,
                        struct weir_exprs *conditions, struct weir_verifier *v)
{
    if (!weir_conditions_compile(clause, &m->scope, conditions, v)) {
        return false;
    }
    WEIR_FOR_EACH_BIT (i, m->scope.fields_used) {
        if (i >= m->output.n
            || m->output.types[i] != m->scope.field_types[i]) {
            return WEIR_FAIL(v->error, "its rows have no field %d of that "
                             "type", (int) i);
        }
    }
    return true;
}

/* (takes (row TYPE...)...) */
static bool
read_input_types(struct weir_machine *m, const struct weir_sexp *takes,
                 struct weir_error *error)
{
    if (!takes || !takes->n_args || takes->n_args > WEIR_MAX_INPUTS) {
        return WEIR_FAIL(error, "\"takes\" needs 1 to %d rows",
                         WEIR_MAX_INPUTS);
    }
    WEIR_SEXP_FOR_EACH (row, takes) {
        struct weir_row_type *input = &m->inputs[m->n_inputs++];

        WEIR_SEXP_FOR_EACH (name, row) {
            int type = weir_word_index(WEIR_TYPE_NAMES, name->text);

            if (type < 0 || input->n == WEIR_MAX_FIELDS) {
                return WEIR_FAIL(error, "a row cannot have \"%s\"",
                                 name->text);
            }
            input->types[input->n++] = type;
        }
    }
    return true;
}

static bool
read_limits(const struct weir_sexp *sexp, struct weir_limits *limits,
            struct weir_verifier *v)
{
    const struct weir_sexp *clause = weir_clause(sexp, "limits");
    const struct weir_sexp *idle = clause ? weir_clause(clause, "idle") : NULL;
    int kilobytes = DEFAULT_KILOBYTES;
    int keys = DEFAULT_KEYS;

    if (clause
        && (!weir_clauses_check(clause, "keys kilobytes idle ", v->error)
            || !weir_clause_integer(clause, "keys", 1, MAX_KEYS, &keys,
                                    v->error)
            || !weir_clause_integer(clause, "kilobytes", 64, MAX_KILOBYTES,
                                    &kilobytes, v->error)
            || (idle && !weir_read_period(idle->args, &limits->idle, v)))) {
        return false;
    }
    limits->keys = keys;
    limits->bytes = (size_t) kilobytes << 10;
    return true;
}

static bool
read_tuning(const struct weir_sexp *sexp, struct weir_tuning *tuning,
            struct weir_verifier *v)
{
    const struct weir_sexp *period = weir_clause(sexp, "period");
    const struct weir_sexp *phase = weir_clause(sexp, "phase");
    int patience = DEFAULT_PATIENCE;
    int move = WEIR_STAYING;
    bool ok = (weir_clause_choice(sexp, "move", "staying leaving arriving ",
                                  &move, v->error)
               && weir_clause_integer(sexp, "patience", 1, MAX_PATIENCE,
                                      &patience, v->error)
               && (!period
                   || weir_read_period(period->args, &tuning->period, v))
               && (!phase
                   || weir_read_period(phase->args, &tuning->phase, v)));

    tuning->move = move;
    tuning->patience = patience;
    tuning->has_phase = phase;
    return ok;
}

static uint64_t
fingerprint(const struct weir_sexp *sexp, uint64_t hash)
{
    struct weir_value text = weir_string(weir_text(sexp->text,
                                                   sexp->text + sexp->len));

    hash = weir_value_hash(WEIR_STRING, &text, hash + sexp->kind);
    WEIR_SEXP_FOR_EACH (arg, sexp) {
        if (arg->kind != WEIR_SEXP_LIST
            || weir_word_index("input limits move patience period phase ",
                               arg->text) < 0) {
            hash = fingerprint(arg, hash);
        }
    }
    return weir_hash_mix(hash);
}

/* Beyond the limit, an event that replaces another needs room for a moment.
 * Only a block of several times its size is sure to serve. */
static size_t
capacity_for(const struct weir_machine *m, const struct weir_limits *limits)
{
    return (limits->bytes + 16 * (m->growth + WEIR_MAX_PAYLOAD)
            + limits->keys / 2);
}

struct weir_machine *
weir_machine_create(const struct weir_machine_class *class,
                    const struct weir_sexp *sexp, struct weir_limits *limits,
                    struct weir_tuning *tuning, struct weir_error *error)
{
    struct weir_machine *m = weir_calloc(1, class->size);
    struct weir_verifier v = { &m->pool, error };

    m->class = class;
    m->fingerprint = fingerprint(sexp, 0);
    m->keeps_originals = weir_clause(sexp, "originals");
    atomic_init(&m->n_refs, 1);
    weir_lock_init(&m->mutex);
    if ((!class->takes_datagrams
         && !read_input_types(m, weir_clause(sexp, "takes"), error))
        || !read_limits(sexp, limits, &v) || !read_tuning(sexp, tuning, &v)
        || !class->verify(m, sexp, &v)
        || (!weir_arena_reserve(&m->arena, capacity_for(m, limits))
            && !WEIR_FAIL(error, "no memory for its state"))) {
        weir_machine_unref(m);
        return NULL;
    }
    m->limits = *limits;
    m->is_paused = tuning->move == WEIR_ARRIVING_AT_SWITCH;
    return m;
}

void
weir_machine_unref(struct weir_machine *m)
{
    if (m && atomic_fetch_sub(&m->n_refs, 1) == 1) {
        pthread_mutex_destroy(&m->mutex);
        weir_journal_stop(m);
        weir_arena_destroy(&m->arena);
        weir_pool_clear(&m->pool);
        free(m);
    }
}

void
weir_machine_deploy(struct weir_machine *m, const struct weir_limits *limits,
                    const struct weir_tuning *tuning,
                    struct weir_counters *counters, _Atomic int64_t *alarm)
{
    pthread_mutex_lock(&m->mutex);

    bool is_retuned = (tuning->period != m->tuning.period
                       || tuning->phase != m->tuning.phase);

    m->tuning = *tuning;
    if (is_retuned && m->class->retune) {
        m->class->retune(m);
    }

    /* This is all that it takes to end a move, or to call one off. */
    if (tuning->move == WEIR_STAYING) {
        weir_journal_stop(m);
        m->is_paused = false;
        m->forwarding_label = 0;
    }
    if (weir_arena_reserve(&m->arena, capacity_for(m, limits))) {
        m->limits = *limits;
    }
    m->counters = counters;
    m->alarm = alarm;
    weir_machine_unlock(m);
}

void
weir_machine_write(const struct weir_machine *m, FILE *out)
{
    fprintf(out, "weir-state %d\nmachine", WEIR_SNAPSHOT_VERSION);
    weir_write_integer(out, (int64_t) m->fingerprint);
    weir_write_integer(out, m->started);
    weir_write_integer(out, m->now);
    weir_write_integer(out, (int64_t) m->serial);
    m->class->export(m, out);
    fputs("\nend\n", out);
}

/* A frozen machine only adds to its backlog, so its state can be read without
 * the lock, and no thread has to wait. */
bool
weir_machine_export(struct weir_machine *m, FILE *out,
                    struct weir_error *error)
{
    pthread_mutex_lock(&m->mutex);

    bool at_rest = !m->busy && !m->backlog.first;

    m->frozen = at_rest;
    weir_machine_unlock(m);
    if (!at_rest) {
        return WEIR_FAIL(error, "the operator is busy: ask again");
    }

    weir_machine_write(m, out);
    pthread_mutex_lock(&m->mutex);
    m->frozen = false;
    weir_machine_unlock(m);
    return true;
}

bool
weir_read_has_room(struct weir_machine *m, struct weir_reader *r, size_t more)
{
    return weir_read_check(r, weir_machine_has_room(m, more),
                           "it is larger than the operator's limit");
}

struct weir_event *
weir_read_event(struct weir_machine *m, struct weir_reader *r,
                const struct weir_row_type *type)
{
    struct weir_value values[WEIR_MAX_FIELDS];
    struct weir_original room;
    int64_t time = weir_read_time(r);

    weir_read_values(r, type, values);

    const struct weir_original *original = weir_read_original(r, &room);
    struct weir_event *event = (r->fault ? NULL
                                : weir_event_create(m, type, values,
                                                    original));

    if (event) {
        event->time = time;
    }
    weir_read_check(r, event, "it is larger than the operator's limit");
    return event;
}

bool
weir_machine_import(struct weir_machine *m, const char *text,
                    struct weir_error *error)
{
    struct weir_reader r;

    weir_reader_open(&r, text, "weir-state", WEIR_SNAPSHOT_VERSION);
    weir_read_check(&r, weir_read_line(&r, "machine")
                        && weir_read_integer(&r, INT64_MIN, INT64_MAX)
                           == (int64_t) m->fingerprint,
                    "it is of another definition");
    m->started = weir_read_integer(&r, 0, 1);
    m->now = weir_read_time(&r);
    m->serial = weir_read_integer(&r, 0, INT64_MAX / 2);
    m->is_imported = true;
    m->class->import(m, &r);
    weir_read_check(&r, weir_read_line(&r, "end"),
                    "a line is wrong or missing");
    return weir_reader_close(&r, "state", error);
}
