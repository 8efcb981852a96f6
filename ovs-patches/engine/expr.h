#ifndef WEIR_EXPR_H
#define WEIR_EXPR_H 1

/* Typed expressions.
 *
 * An expression compiles to a straight line of steps.  Each step fills a
 * scratch column for all rows, so nothing branches or loops, and the verifier
 * knows the time and memory that it takes.  Operands must have equal types:
 * the compiler on the controller writes out every conversion. */

#include "value.h"

#define WEIR_MAX_STEPS 1024     /* In all expressions of one operator. */

/* What the expressions of one operator share. */
struct weir_scope {
    uint64_t fields_used;                       /* Bit N is input field N. */
    uint8_t field_types[WEIR_MAX_FIELDS];       /* enum weir_type. */
    size_t n_columns;                           /* Of scratch space. */
};

struct weir_operand {
    enum { WEIR_FIELD, WEIR_SCRATCH, WEIR_CONSTANT } kind;
    enum weir_type type;
    size_t index;
    struct weir_value constant;
};

typedef weir_rows weir_sieve_func(const struct weir_value *constant,
                                  struct weir_vector, weir_rows);

struct weir_expr {
    const struct weir_step *steps;
    struct weir_operand result;

    /* Set where it compares a field with a constant, and needs no column. */
    weir_sieve_func *sieve;
};

struct weir_exprs {
    struct weir_expr *items;
    size_t n;
};

bool weir_expr_compile(const struct weir_sexp *, struct weir_scope *,
                       struct weir_expr *, struct weir_verifier *);

/* Compiles each argument of 'list'.  A null 'list' has none. */
bool weir_exprs_compile(const struct weir_sexp *list, struct weir_scope *,
                        struct weir_exprs *, struct weir_verifier *);

/* The same, for expressions that must be boolean. */
bool weir_conditions_compile(const struct weir_sexp *list, struct weir_scope *,
                             struct weir_exprs *, struct weir_verifier *);

/* Where expressions run. */
struct weir_frame {
    const struct weir_vector *fields;
    struct weir_column *scratch;
};

struct weir_vector weir_expr_eval(const struct weir_expr *,
                                  const struct weir_frame *, weir_rows);

/* Starts to load the first step into the cache. */
void weir_expr_prefetch(const struct weir_expr *);

/* Returns the rows for which a boolean expression is true. */
weir_rows weir_expr_filter(const struct weir_expr *,
                           const struct weir_frame *, weir_rows);

/* Something that a field must satisfy for a condition to be true.  The reverse
 * need not hold. */
struct weir_constraint {
    size_t field;
    enum weir_type type;        /* The field's. */

    /* The field is one of 'values', or, if there are none, lies between 'low'
     * and 'high', inclusive. */
    const struct weir_value *values;
    size_t n_values;
    double low, high;
};

bool weir_expr_constraint(const struct weir_expr *, struct weir_constraint *);

#endif /* expr.h */
