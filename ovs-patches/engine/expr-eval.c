/* Runs expressions, with Java's arithmetic and SQL's nulls. */

#include "expr-private.h"

#include <math.h>

#include "like.h"
#include "number.h"

/* Defines a step that computes EXPRESSION from the row's operands 'a', 'b' and
 * 'c'.  A step with fewer operands sees its last one again. */
#define DEFINE_STEP(NAME, EXPRESSION)                                       \
    void                                                                    \
    NAME(const struct weir_step *step WEIR_UNUSED,                          \
         const struct weir_vector args[], weir_rows rows,                   \
         struct weir_column *out)                                           \
    {                                                                       \
        const struct weir_vector as = args[0], bs = args[1], cs = args[2];  \
                                                                            \
        WEIR_FOR_EACH_BIT (row, rows) {                                     \
            const struct weir_value *a WEIR_UNUSED = weir_vector_at(as, row); \
            const struct weir_value *b WEIR_UNUSED = weir_vector_at(bs, row); \
            const struct weir_value *c WEIR_UNUSED = weir_vector_at(cs, row); \
                                                                            \
            out->values[row] = (EXPRESSION);                                \
        }                                                                   \
    }

/* The same, for an operation that gives null for any null operand. */
#define DEFINE_STRICT(NAME, EXPRESSION)                                     \
    DEFINE_STEP(NAME, (a->null | b->null | c->null) ? WEIR_NULL             \
                                                    : (EXPRESSION))

#define DEFINE_INTEGER(NAME, EXPRESSION) \
    static DEFINE_STRICT(NAME, wrap(step, EXPRESSION))
#define DEFINE_REAL(NAME, EXPRESSION) \
    static DEFINE_STRICT(NAME, narrow(step, EXPRESSION))
#define DEFINE_TEST(NAME, EXPRESSION) \
    static DEFINE_STRICT(NAME, weir_integer(EXPRESSION))

static inline struct weir_value
wrap(const struct weir_step *step, uint64_t i)
{
    return weir_integer(step->result.type == WEIR_INT ? (int32_t) i
                                                      : (int64_t) i);
}

static inline struct weir_value
narrow(const struct weir_step *step, double d)
{
    return weir_real(step->result.type == WEIR_FLOAT ? (float) d : d);
}

static inline int
compare(const struct weir_step *step, const struct weir_value *a,
        const struct weir_value *b)
{
    return weir_value_compare(step->args[0].type, a, b);
}

static inline bool
is_true(const struct weir_value *value)
{
    return !value->null && value->i;
}

static inline bool
is_false(const struct weir_value *value)
{
    return !value->null && !value->i;
}

static struct weir_value
saturate(enum weir_type type, double d)
{
    int64_t max = type == WEIR_INT ? INT32_MAX : INT64_MAX;
    double limit = type == WEIR_INT ? 0x1p31 : 0x1p63;

    return weir_integer(isnan(d) ? 0
                        : d >= limit ? max
                        : d <= -limit ? -max - 1
                        : (int64_t) d);
}

static double
round_half_up(double d)
{
    return floor(d) + (d - floor(d) >= 0.5);
}

static double
signum(double d)
{
    return d == 0 || isnan(d) ? d : copysign(1, d);
}

/* Unlike C, Java gives NaN for 1 to the power of NaN or infinity. */
static double
power(double base, double exponent)
{
    return (fabs(base) == 1 && !isfinite(exponent) ? NAN
            : pow(base, exponent));
}

DEFINE_INTEGER(add_integers, (uint64_t) a->i + b->i)
DEFINE_INTEGER(subtract_integers, (uint64_t) a->i - b->i)
DEFINE_INTEGER(multiply_integers, (uint64_t) a->i * b->i)
DEFINE_INTEGER(abs_integer, a->i < 0 ? -(uint64_t) a->i : (uint64_t) a->i)
static DEFINE_STRICT(modulo_integers,
                     !b->i ? WEIR_NULL
                     : weir_integer(b->i == -1 ? 0 : a->i % b->i))

DEFINE_REAL(add_reals, a->d + b->d)
DEFINE_REAL(subtract_reals, a->d - b->d)
DEFINE_REAL(multiply_reals, a->d * b->d)
DEFINE_REAL(divide_reals, a->d / b->d)
DEFINE_REAL(modulo_reals, fmod(a->d, b->d))
DEFINE_REAL(power_reals, power(a->d, b->d))
DEFINE_REAL(math_real, step->operation->math(a->d))
static DEFINE_STRICT(round_real, saturate(step->result.type,
                                          round_half_up(a->d)))

DEFINE_TEST(equal_integers, a->i == b->i)
DEFINE_TEST(equal_strings, weir_text_equals(weir_value_text(a), b->s, b->len))
DEFINE_TEST(equal_reals, !compare(step, a, b))

#define LESS(X, Y) ((X) < (Y))
#define AT_MOST(X, Y) ((X) <= (Y))
#define GREATER(X, Y) ((X) > (Y))
#define AT_LEAST(X, Y) ((X) >= (Y))
#define EQUAL(X, Y) ((X) == (Y))

/* Returns the rows whose value's MEMBER stands so to the constant's. */
#define DEFINE_SIEVE(NAME, HOLDS, MEMBER)                                   \
    static WEIR_HOT weir_rows                                               \
    NAME##_sieve(const struct weir_value *constant_,                        \
                 struct weir_vector values, weir_rows rows)                 \
    {                                                                       \
        const struct weir_value constant = *constant_;                      \
        weir_rows passed = 0;                                               \
                                                                            \
        WEIR_FOR_EACH_BIT (row, rows) {                                     \
            const struct weir_value *a = weir_vector_at(values, row);       \
                                                                            \
            passed |= (weir_rows) (HOLDS(a->MEMBER, constant.MEMBER)        \
                                   & !a->null) << row;                      \
        }                                                                   \
        return passed;                                                      \
    }
DEFINE_SIEVE(equal_integers, EQUAL, i)

#define DEFINE_ORDER(NAME, HOLDS)                                           \
    DEFINE_SIEVE(NAME##_integers, HOLDS, i)                                 \
    DEFINE_SIEVE(NAME##_reals, HOLDS, d)                                    \
    DEFINE_TEST(NAME##_integers, HOLDS(a->i, b->i))                         \
    DEFINE_TEST(NAME##_reals, HOLDS(a->d, b->d))                            \
    DEFINE_TEST(NAME##_strings, HOLDS(compare(step, a, b), 0))
DEFINE_ORDER(less, LESS)
DEFINE_ORDER(at_most, AT_MOST)
DEFINE_ORDER(greater, GREATER)
DEFINE_ORDER(at_least, AT_LEAST)

#define WITHIN(X, Y, Z) (((Y) <= (X) && (X) <= (Z)) \
                         || ((Z) <= (X) && (X) <= (Y)))
DEFINE_TEST(between_integers, WITHIN(a->i, b->i, c->i))
DEFINE_TEST(between_reals, WITHIN(a->d, b->d, c->d))
DEFINE_TEST(between_strings, WITHIN(0, compare(step, b, a),
                                    compare(step, c, a)))

DEFINE_TEST(logical_not, !a->i)
static DEFINE_STEP(logical_and, is_false(a) || (a->null && !is_false(b))
                                ? *a : *b)
static DEFINE_STEP(logical_or, is_true(a) || (a->null && !is_true(b))
                               ? *a : *b)
static DEFINE_STEP(same, weir_integer(a->null || b->null ? a->null == b->null
                                      : !compare(step, a, b)))
static DEFINE_STEP(coalesce, a->null ? *b : *a)

/* Esper's min() and max() differ from those of Java's Math on NaN and -0.0. */
DEFINE_INTEGER(least_integers, a->i < b->i ? a->i : b->i)
DEFINE_INTEGER(greatest_integers, a->i > b->i ? a->i : b->i)
DEFINE_REAL(least_reals, a->d < b->d ? a->d : b->d)
DEFINE_REAL(greatest_reals, a->d > b->d ? a->d : b->d)
DEFINE_REAL(min_reals, isnan(a->d) || isnan(b->d) ? NAN
                       : compare(step, a, b) < 0 ? a->d : b->d)
DEFINE_REAL(max_reals, compare(step, a, b) > 0 ? a->d : b->d)

static bool
set_contains(const struct weir_step *step, const struct weir_value *value)
{
    size_t low = 0;
    size_t high = step->set_size;

    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare(step, value, &step->set[middle]);

        if (!order) {
            return true;
        }
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return false;
}

static struct weir_value
cast_to_string(enum weir_type from, const struct weir_value *value, char *text)
{
    struct weir_writer w = { text, text + WEIR_MAX_NUMBER_OUTPUT, false };

    if (weir_type_is_real(from)) {
        weir_put_real(&w, value->d, from == WEIR_FLOAT, WEIR_REAL_JAVA);
    } else {
        weir_put_scalar(&w, from, value);
    }
    return weir_string(weir_text(text, w.pos));
}

_Static_assert(WEIR_TEXT_COLUMNS * sizeof(struct weir_value)
               >= WEIR_MAX_NUMBER_OUTPUT, "each row's text has room");

static struct weir_value
cast(const struct weir_step *step, const struct weir_value *value, char *text)
{
    enum weir_type from = step->args[0].type;
    enum weir_type to = step->result.type;
    struct weir_value parsed;

    if (to == WEIR_STRING) {
        return cast_to_string(from, value, text);
    } else if (from == WEIR_STRING) {
        return (weir_value_parse(to, weir_text_trim(weir_value_text(value)),
                                 &parsed) ? parsed : WEIR_NULL);
    } else if (weir_type_is_real(from)) {
        return (weir_type_is_real(to) ? narrow(step, value->d)
                : saturate(to, value->d));
    }
    return (to == WEIR_FLOAT ? weir_real((float) value->i)
            : to == WEIR_DOUBLE ? weir_real((double) value->i)
            : wrap(step, value->i));
}

DEFINE_STRICT(weir_step_cast,
              cast(step, a, (char *) (out + 1) + row * WEIR_MAX_NUMBER_OUTPUT))
DEFINE_STEP(weir_step_if, is_true(a) ? *b : *c)
DEFINE_STRICT(weir_step_in, weir_integer(set_contains(step, a)))
DEFINE_STRICT(weir_step_like,
              weir_integer(weir_like_matches(step->pattern,
                                             weir_value_text(a))))

#define INTEGER WEIR_TAKES_INTEGER
#define REAL WEIR_TAKES_REAL
#define BOOLEAN WEIR_TAKES(WEIR_BOOLEAN)
#define DOUBLE WEIR_TAKES(WEIR_DOUBLE)
#define STRING WEIR_TAKES(WEIR_STRING)

#define ARITHMETIC(NAME, FUNC)                                              \
    { NAME, 2, INTEGER, WEIR_SAME_TYPE, FUNC##_integers, NULL },            \
    { NAME, 2, REAL, WEIR_SAME_TYPE, FUNC##_reals, NULL }
#define COMPARISON(NAME, N_ARGS, FUNC)                                      \
    { NAME, N_ARGS, INTEGER, WEIR_BOOLEAN, FUNC##_integers, NULL },         \
    { NAME, N_ARGS, REAL, WEIR_BOOLEAN, FUNC##_reals, NULL },               \
    { NAME, N_ARGS, STRING, WEIR_BOOLEAN, FUNC##_strings, NULL }
#define FOLD(NAME, TAKES, FUNC) \
    { NAME, WEIR_MANY_ARGS, TAKES, WEIR_SAME_TYPE, FUNC, NULL }
#define MATH(NAME, TAKES, FUNC) \
    { NAME, 1, TAKES, WEIR_SAME_TYPE, math_real, FUNC }

static const struct weir_operation operations[] = {
    ARITHMETIC("+", add),
    ARITHMETIC("-", subtract),
    ARITHMETIC("*", multiply),
    ARITHMETIC("%", modulo),
    { "/", 2, DOUBLE, WEIR_DOUBLE, divide_reals, NULL },

    COMPARISON("=", 2, equal),
    COMPARISON("<", 2, less),
    COMPARISON("<=", 2, at_most),
    COMPARISON(">", 2, greater),
    COMPARISON(">=", 2, at_least),
    COMPARISON("between", 3, between),
    { "=", 2, BOOLEAN, WEIR_BOOLEAN, equal_integers, NULL },
    { "is", 2, WEIR_TAKES_ANY, WEIR_BOOLEAN, same, NULL },

    { "not", 1, BOOLEAN, WEIR_BOOLEAN, logical_not, NULL },
    FOLD("and", BOOLEAN, logical_and),
    FOLD("or", BOOLEAN, logical_or),
    FOLD("coalesce", WEIR_TAKES_ANY, coalesce),
    ARITHMETIC("least", least),
    ARITHMETIC("greatest", greatest),
    FOLD("min", INTEGER, least_integers),
    FOLD("min", REAL, min_reals),
    FOLD("max", INTEGER, greatest_integers),
    FOLD("max", REAL, max_reals),

    { "abs", 1, INTEGER, WEIR_SAME_TYPE, abs_integer, NULL },
    { "round", 1, WEIR_TAKES(WEIR_FLOAT), WEIR_INT, round_real, NULL },
    { "round", 1, DOUBLE, WEIR_LONG, round_real, NULL },
    { "pow", 2, DOUBLE, WEIR_DOUBLE, power_reals, NULL },
    MATH("abs", REAL, fabs),
    MATH("signum", REAL, signum),
    MATH("floor", DOUBLE, floor),
    MATH("ceil", DOUBLE, ceil),
    MATH("rint", DOUBLE, rint),
    MATH("sqrt", DOUBLE, sqrt),
    MATH("exp", DOUBLE, exp),
    MATH("log", DOUBLE, log),
    MATH("log10", DOUBLE, log10),
    MATH("sin", DOUBLE, sin),
    MATH("cos", DOUBLE, cos),
    MATH("tan", DOUBLE, tan),
};

const struct weir_operation *
weir_operation_find(const char *name, enum weir_type type)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(operations); i++) {
        if (operations[i].takes & WEIR_TAKES(type)
            && !strcmp(operations[i].name, name)) {
            return &operations[i];
        }
    }
    return NULL;
}

static inline struct weir_vector
resolve(const struct weir_operand *operand, const struct weir_frame *frame)
{
    return (operand->kind == WEIR_FIELD ? frame->fields[operand->index]
            : operand->kind == WEIR_SCRATCH
            ? weir_vector_of(&frame->scratch[operand->index])
            : (struct weir_vector) { &operand->constant, 0 });
}

struct weir_vector
weir_expr_eval(const struct weir_expr *expr, const struct weir_frame *frame,
               weir_rows rows)
{
    for (const struct weir_step *step = expr->steps; step; step = step->next) {
        struct weir_vector args[WEIR_MAX_ARGS];

        args[0] = resolve(&step->args[0], frame);
        for (size_t i = 1; i < WEIR_MAX_ARGS; i++) {
            args[i] = (i < step->n_args ? resolve(&step->args[i], frame)
                       : args[i - 1]);
        }
        step->func(step, args, rows, &frame->scratch[step->result.index]);
    }
    return resolve(&expr->result, frame);
}

void
weir_expr_prefetch(const struct weir_expr *expr)
{
    const struct weir_step *step = expr->steps;

    if (step) {
        __builtin_prefetch(step);
        __builtin_prefetch(&step->args[1]);
        __builtin_prefetch(&step->args[2]);
        __builtin_prefetch(&step->result);
    }
}

void
weir_expr_choose_sieve(struct weir_expr *expr)
{
#define SIEVE(NAME) { NAME, NAME##_sieve }
#define SIEVES(NAME) SIEVE(NAME##_integers), SIEVE(NAME##_reals)
    static const struct {
        weir_step_func *func;
        weir_sieve_func *sieve;
    } sieves[] = {
        SIEVE(equal_integers), SIEVES(less), SIEVES(at_most), SIEVES(greater),
        SIEVES(at_least),
    };
    const struct weir_step *step = expr->steps;

    expr->sieve = NULL;
    for (size_t i = 0; step && i < WEIR_ARRAY_SIZE(sieves); i++) {
        if (step->func == sieves[i].func && !step->next
            && step->args[0].kind == WEIR_FIELD
            && step->args[1].kind == WEIR_CONSTANT
            && !step->args[1].constant.null) {
            expr->sieve = sieves[i].sieve;
        }
    }
}

weir_rows
weir_expr_filter(const struct weir_expr *expr, const struct weir_frame *frame,
                 weir_rows rows)
{
    if (expr->sieve) {
        const struct weir_operand *args = expr->steps->args;

        return expr->sieve(&args[1].constant, frame->fields[args->index],
                           rows);
    }

    struct weir_vector verdicts = weir_expr_eval(expr, frame, rows);
    weir_rows passed = 0;

    WEIR_FOR_EACH_BIT (row, rows) {
        weir_rows bit = is_true(weir_vector_at(verdicts, row));

        passed |= bit << row;
    }
    return passed;
}
