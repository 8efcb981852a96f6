#include "operator.h"

#include <errno.h>
#include <stdlib.h>

static weir_verify_func verify_select, verify_machine;

static const struct {
    const char *name;
    const char *clauses;
    weir_verify_func *verify;
    const struct weir_machine_class *class;
} kinds[] = {
    [WEIR_SOURCE] = {
        "source",
        "format table mirror separator header record length "
        "length-includes-prefix count-at count-width order ",
        weir_verify_source, NULL,
    },
    [WEIR_DECODE] = {
        "decode", "input format size fields ", weir_verify_decode, NULL,
    },
    [WEIR_SELECT] = {
        "select", "input where columns inserts key shard shards ",
        verify_select, NULL,
    },
    [WEIR_ENCODE] = {
        "encode",
        "input format separator columns to unreachable key from "
        "from-producer mtu labels weights ",
        weir_verify_encode, NULL,
    },
    [WEIR_SEND] = {
        "send", "input channel lanes to mtu ", weir_verify_send, NULL,
    },
    [WEIR_INBOX] = { "inbox", "table ", weir_verify_inbox, NULL },
    [WEIR_LANE] = {
        "lane", "input tag fields originals ", weir_verify_lane, NULL,
    },
    [WEIR_LIMIT] = { "limit", "table kilobits ", weir_verify_limit, NULL },
    [WEIR_WINDOW] = {
        "window",
        "input limits move takes keep when group aggregates lookbacks "
        "row-per-group having output originals merges ",
        verify_machine, &weir_window_class,
    },
    [WEIR_JOIN] = {
        "join", "input limits move takes left right ",
        verify_machine, &weir_join_class,
    },
    [WEIR_PATTERN] = {
        "pattern", "input limits move takes columns match ",
        verify_machine, &weir_pattern_class,
    },
    [WEIR_PARTIAL] = {
        "partial", "input limits period phase takes group aggregates ",
        verify_machine, &weir_partial_class,
    },
    [WEIR_RECEIVE] = {
        "receive", "input limits move patience ",
        verify_machine, &weir_receive_class,
    },
};

const char *
weir_kind_name(enum weir_kind kind)
{
    return kinds[kind].name;
}

bool
weir_parse_id(const char *s, uint64_t *id, struct weir_error *error)
{
    char *end;

    errno = 0;
    *id = strtoull(s, &end, strncmp(s, "0x", 2) ? 10 : 16);
    return ((weir_is_digit(*s) && !*end && !errno)
            || WEIR_FAIL(error, "\"%s\" is not an operator id", s));
}

bool
weir_read_separator(const struct weir_sexp *list, char *separator,
                    struct weir_error *error)
{
    *separator = ',';
    if (!weir_clause(list, "separator")) {
        return true;
    }

    const struct weir_sexp *atom = weir_clause_atom(list, "separator", error);

    if (!atom || atom->len != 1 || strchr("\"\r\n", *atom->text)) {
        return WEIR_FAIL(error, "a separator is one byte, and no quote or "
                         "line end");
    }
    *separator = *atom->text;
    return true;
}

static bool
verify_select(struct weir_operator *op, const struct weir_sexp *sexp,
              struct weir_verifier *v)
{
    struct weir_select *select = &op->select;

    select->inserts = weir_clause(sexp, "inserts");
    select->n_shards = 1;
    if (!weir_exprs_compile(weir_clause(sexp, "key"), &op->scope, &select->key,
                            v)
        || !weir_clause_integer(sexp, "shards", 1, WEIR_MAX_OPERATORS,
                                &select->n_shards, v->error)
        || !weir_clause_integer(sexp, "shard", 0, select->n_shards - 1,
                                &select->shard, v->error)) {
        return false;
    }
    return (weir_conditions_compile(weir_clause(sexp, "where"), &op->scope,
                                    &select->where, v)
            && weir_exprs_compile(weir_clause(sexp, "columns"), &op->scope,
                                  &select->columns, v)
            && (select->columns.n <= WEIR_MAX_FIELDS
                || WEIR_FAIL(v->error, "more than %d columns",
                             WEIR_MAX_FIELDS)));
}

static bool
verify_machine(struct weir_operator *op, const struct weir_sexp *sexp,
               struct weir_verifier *v)
{
    op->machine = weir_machine_create(kinds[op->kind].class, sexp, &op->limits,
                                      &op->tuning, v->error);
    if (!op->machine) {
        return false;
    }
    op->scope.n_columns = op->machine->scope.n_columns;
    if (op->n_inputs != op->machine->n_inputs) {
        return WEIR_FAIL(v->error, "\"takes\" needs a row for each input");
    }
    for (size_t i = 0; i < op->n_inputs; i++) {
        for (size_t j = 0; j < i; j++) {
            if (op->inputs[i] == op->inputs[j]) {
                return WEIR_FAIL(v->error, "an input is given twice");
            }
        }
    }
    return true;
}

static bool
read_inputs(struct weir_operator *op, const struct weir_sexp *sexp,
            struct weir_verifier *v)
{
    const struct weir_sexp *inputs = weir_clause(sexp, "input");

    if (weir_is_entrance(op)) {
        return true;
    }
    if (!inputs || !inputs->n_args) {
        return WEIR_FAIL(v->error, "\"%s\" needs an input", sexp->text);
    }
    op->inputs = weir_pool_alloc(v->pool, inputs->n_args, sizeof *op->inputs);
    WEIR_SEXP_FOR_EACH (input, inputs) {
        if (!weir_parse_id(input->text, &op->inputs[op->n_inputs++],
                           v->error)) {
            return false;
        }
    }
    return true;
}

static bool
verify(struct weir_operator *op, const struct weir_sexp *sexp,
       struct weir_verifier *v)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(kinds); i++) {
        if (weir_sexp_is(sexp, kinds[i].name)) {
            op->kind = i;
            return (weir_clauses_check(sexp, kinds[i].clauses, v->error)
                    && read_inputs(op, sexp, v)
                    && kinds[i].verify(op, sexp, v));
        }
    }
    return WEIR_FAIL(v->error, "unknown kind \"%s\"", sexp->text);
}

struct weir_operator *
weir_operator_create(uint64_t id, struct weir_text definition,
                     struct weir_error *error)
{
    struct weir_operator *op = weir_calloc(1, sizeof *op);
    struct weir_verifier v = { &op->pool, error };
    struct weir_pool syntax = { NULL };

    atomic_init(&op->n_refs, 1);
    op->state = weir_calloc(1, sizeof *op->state);
    atomic_init(&op->state->n_refs, 1);
    op->id = id;
    op->definition = weir_pool_strndup(&op->pool, definition.start,
                                       weir_text_len(definition));

    const struct weir_sexp *sexp = weir_sexp_parse(definition, &syntax, error);

    if (!sexp || !verify(op, sexp, &v)) {
        weir_operator_unref(op);
        op = NULL;
    }
    weir_pool_clear(&syntax);
    return op;
}

static void
state_unref(struct weir_state *state)
{
    if (atomic_fetch_sub(&state->n_refs, 1) == 1) {
        free(state);
    }
}

void
weir_operator_inherit(struct weir_operator *op,
                      const struct weir_operator *old)
{
    if (op->kind == old->kind) {
        state_unref(op->state);
        op->state = old->state;
        atomic_fetch_add(&op->state->n_refs, 1);
    }
    if (op->machine && old->machine && !op->machine->is_imported
        && op->machine->fingerprint == old->machine->fingerprint) {
        weir_machine_unref(op->machine);
        op->machine = old->machine;
        atomic_fetch_add(&op->machine->n_refs, 1);
    }
}

struct weir_operator *
weir_operator_ref(struct weir_operator *op)
{
    atomic_fetch_add(&op->n_refs, 1);
    return op;
}

void
weir_operator_unref(struct weir_operator *op)
{
    if (op && atomic_fetch_sub(&op->n_refs, 1) == 1) {
        weir_machine_unref(op->machine);
        state_unref(op->state);
        weir_pool_clear(&op->pool);
        free(op);
    }
}
