/* Finds the conditions that an index can use. */

#include "expr-private.h"

#include <math.h>

static bool
is_constant(const struct weir_operand *operand)
{
    return operand->kind == WEIR_CONSTANT && !operand->constant.null;
}

static double
as_double(const struct weir_operand *operand)
{
    return (weir_type_is_real(operand->type) ? operand->constant.d
            : (double) operand->constant.i);
}

/* Such a cast does not change the number as a double. */
static bool
is_widening(const struct weir_step *step)
{
    enum weir_type from = step->args[0].type;

    return (step->func == weir_step_cast && from != WEIR_STRING
            && (step->result.type == WEIR_DOUBLE
                || (step->result.type == WEIR_LONG && from == WEIR_INT)));
}

static bool
find_bounds(const struct weir_step *step, struct weir_constraint *c)
{
    const char *name = step->operation->name;
    double first = as_double(&step->args[1]);
    double last = as_double(&step->args[step->n_args - 1]);

    if (weir_word_index("= between ", name) >= 0) {
        c->low = fmin(first, last);
        c->high = fmax(first, last);
    } else if (weir_word_index("> >= ", name) >= 0) {
        c->low = first;
    } else if (weir_word_index("< <= ", name) >= 0) {
        c->high = first;
    } else {
        return false;
    }
    return !isnan(first) && !isnan(last);
}

/* Knows a field, perhaps widened, compared to constants on its right. */
bool
weir_expr_constraint(const struct weir_expr *expr, struct weir_constraint *c)
{
    const struct weir_step *step = expr->steps;

    if (!step || step->args[0].kind != WEIR_FIELD) {
        return false;
    }
    *c = (struct weir_constraint) {
        .field = step->args[0].index, .type = step->args[0].type,
        .low = -INFINITY, .high = INFINITY,
    };

    bool widened = is_widening(step) && step->next;

    step = widened ? step->next : step;
    if (step->next || (widened && step->args[0].kind != WEIR_SCRATCH)) {
        return false;
    }

    /* An int and a long hash alike, and so do a float and a double. */
    bool hashable = (weir_type_is_real(c->type)
                     == weir_type_is_real(step->args[0].type));

    if (step->func == weir_step_in) {
        c->values = step->set;
        c->n_values = step->set_size;
        return hashable;
    }
    if (!step->operation || step->n_args < 2 || !is_constant(&step->args[1])
        || !is_constant(&step->args[step->n_args - 1])) {
        return false;
    }
    if (hashable && !strcmp(step->operation->name, "=")) {
        c->values = &step->args[1].constant;
        c->n_values = 1;
        return true;
    }
    return WEIR_TAKES(c->type) & WEIR_TAKES_NUMBER && find_bounds(step, c);
}
