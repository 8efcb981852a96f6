#ifndef WEIR_EXPR_PRIVATE_H
#define WEIR_EXPR_PRIVATE_H 1

#include "expr.h"

struct weir_step;

/* Fills 'out' for 'rows', from the step's operands in 'args'. */
typedef void weir_step_func(const struct weir_step *,
                            const struct weir_vector args[], weir_rows rows,
                            struct weir_column *out);

/* The types that an operation takes. */
#define WEIR_TAKES(TYPE) (1u << (TYPE))
#define WEIR_TAKES_INTEGER (WEIR_TAKES(WEIR_INT) | WEIR_TAKES(WEIR_LONG))
#define WEIR_TAKES_REAL (WEIR_TAKES(WEIR_FLOAT) | WEIR_TAKES(WEIR_DOUBLE))
#define WEIR_TAKES_NUMBER (WEIR_TAKES_INTEGER | WEIR_TAKES_REAL)
#define WEIR_TAKES_ANY (WEIR_TAKES_NUMBER | WEIR_TAKES(WEIR_BOOLEAN) \
                        | WEIR_TAKES(WEIR_STRING))

#define WEIR_SAME_TYPE (-1)
#define WEIR_MANY_ARGS 0        /* Two or more, folded from the left. */

/* An operation whose operands all have one type. */
struct weir_operation {
    const char *name;
    size_t n_args;
    unsigned int takes;
    int result;                 /* enum weir_type or WEIR_SAME_TYPE. */
    weir_step_func *func;
    double (*math)(double);
};

const struct weir_operation *weir_operation_find(const char *name,
                                                 enum weir_type);

void weir_expr_choose_sieve(struct weir_expr *);

/* Operations with a syntax of their own. */
weir_step_func weir_step_cast, weir_step_if, weir_step_in, weir_step_like;

/* A cast to a string keeps its text in the columns after its own. */
#define WEIR_TEXT_COLUMNS 2

#define WEIR_MAX_ARGS 3

struct weir_step {
    struct weir_step *next;
    weir_step_func *func;
    const struct weir_operation *operation;     /* Or null. */

    struct weir_operand args[WEIR_MAX_ARGS];
    size_t n_args;
    struct weir_operand result;

    const struct weir_like *pattern;            /* For "like". */
    const struct weir_value *set;               /* For "in", sorted. */
    size_t set_size;
};

#endif /* expr-private.h */
