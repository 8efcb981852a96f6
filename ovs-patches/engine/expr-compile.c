/* Checks expressions and turns them into steps. */

#include "expr-private.h"

#include <stdlib.h>

#include "like.h"
#include "number.h"

struct compiler {
    struct weir_scope *scope;
    struct weir_verifier *v;
    struct weir_step *first;
    struct weir_step **tail;
};

static bool compile(struct compiler *, const struct weir_sexp *,
                    struct weir_operand *);

static bool
misused(struct compiler *c, const struct weir_sexp *sexp)
{
    return WEIR_FAIL(c->v->error, "\"%s\" does not take these operands",
                     sexp->text);
}

static bool
read_type(struct compiler *c, const struct weir_sexp *word,
          enum weir_type *type)
{
    int index = weir_word_index(WEIR_TYPE_NAMES, word->text);

    if (index < 0) {
        return WEIR_FAIL(c->v->error, "unknown type \"%s\"", word->text);
    }
    *type = index;
    return true;
}

/* Appends a copy of 'step', and points 'result' to its column. */
static bool
append(struct compiler *c, struct weir_step step, enum weir_type type,
       struct weir_operand *result)
{
    step.result = *result = (struct weir_operand) {
        .kind = WEIR_SCRATCH, .type = type, .index = c->scope->n_columns++,
    };
    if (step.func == weir_step_cast && type == WEIR_STRING) {
        c->scope->n_columns += WEIR_TEXT_COLUMNS;
    }
    if (c->scope->n_columns > WEIR_MAX_STEPS) {
        return WEIR_FAIL(c->v->error, "more than %d steps", WEIR_MAX_STEPS);
    }

    *c->tail = weir_pool_alloc(c->v->pool, 1, sizeof step);
    **c->tail = step;
    c->tail = &(*c->tail)->next;
    return true;
}

/* (field INDEX TYPE) */
static bool
compile_field(struct compiler *c, const struct weir_sexp *sexp,
              struct weir_operand *result)
{
    struct weir_scope *scope = c->scope;
    struct weir_value index;

    if (!weir_value_from_sexp(WEIR_INT, sexp->args, &index, c->v)
        || !read_type(c, sexp->args->next, &result->type)) {
        return false;
    }
    if (index.i < 0 || index.i >= WEIR_MAX_FIELDS
        || (scope->fields_used >> index.i & 1
            && scope->field_types[index.i] != result->type)) {
        return misused(c, sexp);
    }
    scope->fields_used |= UINT64_C(1) << index.i;
    scope->field_types[index.i] = result->type;
    result->kind = WEIR_FIELD;
    result->index = index.i;
    return true;
}

/* (null TYPE) */
static bool
compile_null(struct compiler *c, const struct weir_sexp *sexp,
             struct weir_operand *result)
{
    result->kind = WEIR_CONSTANT;
    result->constant = WEIR_NULL;
    return read_type(c, sexp->args, &result->type);
}

/* (cast TYPE VALUE) */
static bool
compile_cast(struct compiler *c, const struct weir_sexp *sexp,
             struct weir_operand *result)
{
    struct weir_step step = { .func = weir_step_cast, .n_args = 1 };
    enum weir_type to;

    if (!read_type(c, sexp->args, &to)
        || !compile(c, sexp->args->next, &step.args[0])) {
        return false;
    }

    enum weir_type from = step.args[0].type;

    if (from == to || (from != WEIR_STRING && to != WEIR_STRING
                       && (from == WEIR_BOOLEAN || to == WEIR_BOOLEAN))) {
        return misused(c, sexp);
    }
    return append(c, step, to, result);
}

/* (if CONDITION THEN ELSE) */
static bool
compile_if(struct compiler *c, const struct weir_sexp *sexp,
           struct weir_operand *result)
{
    struct weir_step step = { .func = weir_step_if };

    WEIR_SEXP_FOR_EACH (arg, sexp) {
        if (!compile(c, arg, &step.args[step.n_args++])) {
            return false;
        }
    }
    if (step.args[0].type != WEIR_BOOLEAN
        || step.args[1].type != step.args[2].type) {
        return misused(c, sexp);
    }
    return append(c, step, step.args[1].type, result);
}

/* (like VALUE "PATTERN") */
static bool
compile_like(struct compiler *c, const struct weir_sexp *sexp,
             struct weir_operand *result)
{
    struct weir_step step = { .func = weir_step_like, .n_args = 1 };

    step.pattern = weir_like_compile(sexp->args->next, c->v);
    return (step.pattern && compile(c, sexp->args, &step.args[0])
            && (step.args[0].type == WEIR_STRING || misused(c, sexp))
            && append(c, step, WEIR_BOOLEAN, result));
}

#define DEFINE_COMPARATOR(NAME, TYPE)                                       \
    static int                                                              \
    NAME(const void *a, const void *b)                                      \
    {                                                                       \
        return weir_value_compare(TYPE, a, b);                              \
    }
DEFINE_COMPARATOR(compare_integers, WEIR_LONG)
DEFINE_COMPARATOR(compare_reals, WEIR_DOUBLE)
DEFINE_COMPARATOR(compare_strings, WEIR_STRING)

/* (in VALUE (set CONSTANT...)) */
static bool
compile_in(struct compiler *c, const struct weir_sexp *sexp,
           struct weir_operand *result)
{
    struct weir_step step = { .func = weir_step_in, .n_args = 1 };
    const struct weir_sexp *members = sexp->args->next;

    if (!weir_sexp_is(members, "set") || !members->n_args) {
        return misused(c, sexp);
    }
    if (!compile(c, sexp->args, &step.args[0])) {
        return false;
    }

    enum weir_type type = step.args[0].type;
    struct weir_value *set = weir_pool_alloc(c->v->pool, members->n_args,
                                             sizeof *set);

    WEIR_SEXP_FOR_EACH (member, members) {
        if (!weir_value_from_sexp(type, member, &set[step.set_size++], c->v)) {
            return false;
        }
    }
    qsort(set, step.set_size, sizeof *set,
          type == WEIR_STRING ? compare_strings
          : weir_type_is_real(type) ? compare_reals : compare_integers);
    step.set = set;
    return append(c, step, WEIR_BOOLEAN, result);
}

static bool
compile_operation(struct compiler *c, const struct weir_sexp *sexp,
                  struct weir_operand *result)
{
    struct weir_step step = { .n_args = 1 };

    if (!sexp->args) {
        return misused(c, sexp);
    }
    if (!compile(c, sexp->args, &step.args[0])) {
        return false;
    }

    enum weir_type type = step.args[0].type;
    const struct weir_operation *op = weir_operation_find(sexp->text, type);

    if (!op || (op->n_args == WEIR_MANY_ARGS ? sexp->n_args < 2
                                             : sexp->n_args != op->n_args)) {
        return misused(c, sexp);
    }
    step.operation = op;
    step.func = op->func;

    for (const struct weir_sexp *arg = sexp->args->next; arg;
         arg = arg->next) {
        if (op->n_args == WEIR_MANY_ARGS && step.n_args == 2) {
            if (!append(c, step, type, &step.args[0])) {
                return false;
            }
            step.n_args = 1;
        }
        if (!compile(c, arg, &step.args[step.n_args])) {
            return false;
        }
        if (step.args[step.n_args++].type != type) {
            return misused(c, sexp);
        }
    }
    return append(c, step, op->result == WEIR_SAME_TYPE
                           ? type : (enum weir_type) op->result, result);
}

static bool
compile(struct compiler *c, const struct weir_sexp *sexp,
        struct weir_operand *result)
{
    static const struct {
        const char *name;
        size_t n_args;
        bool (*compile)(struct compiler *, const struct weir_sexp *,
                        struct weir_operand *);
    } forms[] = {
        { "field", 2, compile_field },
        { "null", 1, compile_null },
        { "cast", 2, compile_cast },
        { "if", 3, compile_if },
        { "like", 2, compile_like },
        { "in", 2, compile_in },
    };

    if (sexp->kind != WEIR_SEXP_LIST) {
        return WEIR_FAIL(c->v->error, "\"%s\" is not an expression",
                         sexp->text);
    }
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(forms); i++) {
        if (weir_sexp_is(sexp, forms[i].name)) {
            return (sexp->n_args == forms[i].n_args
                    ? forms[i].compile(c, sexp, result) : misused(c, sexp));
        }
    }

    int type = weir_word_index(WEIR_TYPE_NAMES, sexp->text);

    if (type >= 0 && sexp->n_args == 1) {
        result->kind = WEIR_CONSTANT;
        result->type = type;
        return weir_value_from_sexp(type, sexp->args, &result->constant, c->v);
    }
    return compile_operation(c, sexp, result);
}

bool
weir_expr_compile(const struct weir_sexp *sexp, struct weir_scope *scope,
                  struct weir_expr *expr, struct weir_verifier *v)
{
    struct compiler c = { .scope = scope, .v = v, .tail = &c.first };
    bool ok = compile(&c, sexp, &expr->result);

    expr->steps = c.first;
    weir_expr_choose_sieve(expr);
    return ok;
}

bool
weir_exprs_compile(const struct weir_sexp *list, struct weir_scope *scope,
                   struct weir_exprs *exprs, struct weir_verifier *v)
{
    if (!list) {
        return true;
    }
    if (list->n_args > WEIR_MAX_STEPS) {
        return WEIR_FAIL(v->error, "more than %d steps", WEIR_MAX_STEPS);
    }
    exprs->items = weir_pool_alloc(v->pool, list->n_args,
                                   sizeof *exprs->items);
    WEIR_SEXP_FOR_EACH (arg, list) {
        if (!weir_expr_compile(arg, scope, &exprs->items[exprs->n++], v)) {
            return false;
        }
    }
    return true;
}

bool
weir_conditions_compile(const struct weir_sexp *list, struct weir_scope *scope,
                        struct weir_exprs *exprs, struct weir_verifier *v)
{
    if (!weir_exprs_compile(list, scope, exprs, v)) {
        return false;
    }
    for (size_t i = 0; i < exprs->n; i++) {
        if (exprs->items[i].result.type != WEIR_BOOLEAN) {
            return WEIR_FAIL(v->error, "a condition must be boolean");
        }
    }
    return true;
}
