#include "aggregate.h"

#include <math.h>

#define FUNCTION_NAMES                                                      \
    "count-all count sum avg stddev min max first last distinct "           \
    "approx-distinct approx-percentile "

/* A distinct value that no event holds. */
struct distinct {
    union {
        struct weir_branch branch;
        struct weir_branch *next_garbage;       /* In place of its value. */
    };
    struct weir_value value[];
};

bool
weir_aggregate_verify(struct weir_aggregate *a, const struct weir_sexp *sexp,
                      const struct weir_row_type *row, struct weir_verifier *v)
{
    int f = weir_word_index(FUNCTION_NAMES, sexp->text);
    size_t n_args = (f != WEIR_COUNT_ALL) + (f == WEIR_APPROX_PERCENTILE);
    struct weir_value field = { .i = 0 };
    struct weir_value fraction = { .d = 0 };

    if (f < 0 || sexp->n_args != n_args
        || (n_args && (!weir_value_from_sexp(WEIR_INT, sexp->args, &field, v)
                       || (size_t) field.i >= row->n))
        || (n_args > 1 && (!weir_value_from_sexp(WEIR_DOUBLE, sexp->args->next,
                                                 &fraction, v)
                           || !(fraction.d >= 0 && fraction.d <= 1)))) {
        return WEIR_FAIL(v->error, "the aggregate \"%s\" is wrong",
                         sexp->text);
    }

    bool counts = (f <= WEIR_COUNT || f == WEIR_DISTINCT
                   || f == WEIR_APPROX_DISTINCT);
    bool needs_double = (f == WEIR_AVG || f == WEIR_STDDEV
                         || f == WEIR_APPROX_PERCENTILE);

    a->function = f;
    a->field = field.i;
    a->fraction = fraction.d;
    a->type = n_args ? row->types[field.i] : WEIR_LONG;
    a->result = counts ? WEIR_LONG : a->type;
    return ((needs_double ? a->type == WEIR_DOUBLE
             : f != WEIR_SUM || weir_type_is_integer(a->type)
               || weir_type_is_real(a->type))
            || WEIR_FAIL(v->error, "\"%s\" does not take this type",
                         sexp->text));
}

size_t
weir_aggregate_growth(const struct weir_aggregate *a)
{
    return (a->has_tree || a->function < WEIR_MIN ? 0
            : a->function >= WEIR_APPROX_DISTINCT ? WEIR_SKETCH_GROWTH
            : sizeof(struct distinct) + sizeof(struct weir_value)
              + WEIR_MAX_PAYLOAD + WEIR_ARENA_OVERHEAD);
}

/* Knuth's sum of two doubles keeps the part that rounding would lose. */
static inline struct weir_wide
wide_add(struct weir_wide a, struct weir_wide b)
{
    double sum = a.high + b.high;
    double moved = sum - a.high;
    double low = (a.high - (sum - moved)) + (b.high - moved) + a.low + b.low;
    double high = sum + low;

    return (isfinite(high) ? (struct weir_wide) { high, low - (high - sum) }
            : (struct weir_wide) { sum, 0 });
}

static struct weir_wide
wide_multiply(struct weir_wide a, struct weir_wide b)
{
    double high = a.high * b.high;

    return (struct weir_wide) {
        high, fma(a.high, b.high, -high) + a.high * b.low + a.low * b.high,
    };
}

static struct weir_wide
wide(double d)
{
    return (struct weir_wide) { d, 0 };
}

/* 'sign' is 1 or -1. */
static void
add_number(struct weir_tally *t, const struct weir_aggregate *a,
           const struct weir_value *value, int sign)
{
    if (!weir_type_is_real(a->type)) {
        t->total += (uint64_t) value->i * (uint64_t) sign;
        return;
    }
    t->sum = wide_add(t->sum, wide(sign * value->d));
    if (a->function == WEIR_STDDEV) {
        t->squares = wide_add(t->squares, wide_multiply(wide(sign * value->d),
                                                        wide(value->d)));
    }
}

static double
deviation(const struct weir_tally *t)
{
    double n = (double) t->count;
    struct weir_wide spread = wide_add(
        wide_multiply(t->squares, wide(n)),
        wide_multiply(t->sum, (struct weir_wide) { -t->sum.high,
                                                   -t->sum.low }));

    /* What is within the precision of the sums is noise. */
    return (spread.high < ldexp(t->squares.high * n, -96) ? 0
            : sqrt(fabs(spread.high) / (n * (n - 1))));
}

static bool
goes_by_arrival(const struct weir_aggregate *a)
{
    return a->function == WEIR_FIRST || a->function == WEIR_LAST;
}

static bool
counts_distinct(const struct weir_aggregate *a)
{
    return a->function == WEIR_DISTINCT || a->function == WEIR_APPROX_DISTINCT;
}

static bool
is_skipped(const struct weir_aggregate *a, const struct weir_value *value)
{
    return (a->function != WEIR_COUNT_ALL && !a->takes_nulls
            && (value->null || (a->function == WEIR_APPROX_PERCENTILE
                                && !isfinite(value->d))));
}

static enum weir_sketch_kind
sketch_kind(const struct weir_aggregate *a)
{
    return counts_distinct(a) ? WEIR_SKETCH_DISTINCT : WEIR_SKETCH_HISTOGRAM;
}

static void
free_chosen(struct weir_tally *t, const struct weir_aggregate *a,
            struct weir_arena *arena)
{
    if (a->type == WEIR_STRING && !t->chosen.null) {
        weir_arena_free(arena, (char *) t->chosen.s);
    }
}

static void
choose(struct weir_tally *t, const struct weir_aggregate *a,
       const struct weir_value *value, struct weir_arena *arena)
{
    free_chosen(t, a, arena);
    t->chosen = *value;
    if (a->type == WEIR_STRING && !value->null) {
        t->chosen.s = memcpy(weir_arena_alloc(arena, value->len), value->s,
                             value->len);
    }
}

static void
add_distinct(struct weir_tally *t, const struct weir_aggregate *a,
             const struct weir_value *value, struct weir_arena *arena)
{
    if (!weir_tree_contains(t->tree, a->type, value)) {
        struct weir_row_type type = { 1, { a->type } };
        struct distinct *d = weir_arena_alloc(
            arena, sizeof *d + weir_values_size(&type, value));

        weir_values_copy(&type, value, d->value);
        d->branch.value = d->value;
        d->branch.serial = t->n_distinct++;
        weir_tree_insert(&t->tree, (int) a->type, &d->branch);
    }
}

static bool
is_better(const struct weir_tally *t, const struct weir_aggregate *a,
          const struct weir_value *value)
{
    if (goes_by_arrival(a) || t->chosen.null) {
        return a->function == WEIR_LAST;
    }

    int order = weir_value_compare(a->type, value, &t->chosen);

    return a->function == WEIR_MIN ? order < 0 : order > 0;
}

static int
order_of(const struct weir_aggregate *a)
{
    return goes_by_arrival(a) ? WEIR_BY_SERIAL : (int) a->type;
}

/* For the functions that need neither a tree nor a sketch. */
static void
accumulate(struct weir_tally *t, const struct weir_aggregate *a,
           const struct weir_value *value, struct weir_arena *arena)
{
    if (a->function <= WEIR_COUNT) {
        return;
    } else if (a->function < WEIR_MIN) {
        add_number(t, a, value, 1);
    } else if (t->count == 1 || is_better(t, a, value)) {
        choose(t, a, value, arena);
    }
}

void
weir_tally_enter(struct weir_tally *t, const struct weir_aggregate *a,
                 const struct weir_value row[], struct weir_branch branches[],
                 struct weir_arena *arena)
{
    const struct weir_value *value = &row[a->field];

    if (is_skipped(a, value)) {
        return;
    }
    t->count++;
    if (a->function >= WEIR_MIN && a->has_tree) {
        t->n_distinct += (counts_distinct(a)
                          && !weir_tree_contains(t->tree, a->type, value));
        branches[a->branch].value = value;
        weir_tree_insert(&t->tree, order_of(a), &branches[a->branch]);
    } else if (a->function == WEIR_DISTINCT) {
        add_distinct(t, a, value, arena);
    } else if (a->function > WEIR_DISTINCT) {
        weir_sketch_put(&t->sketch, sketch_kind(a), arena,
                        weir_sketch_cell(sketch_kind(a), a->type, value));
    } else {
        accumulate(t, a, value, arena);
    }
}

bool
weir_aggregate_is_plain(const struct weir_aggregate *a)
{
    return (a->function < WEIR_MIN
            || (a->function <= WEIR_LAST && a->type != WEIR_STRING
                && !a->has_tree));
}

void
weir_tallies_enter(struct weir_tally *const tallies[], size_t index,
                   const struct weir_aggregate *a, struct weir_vector values,
                   weir_rows rows)
{
    bool adds_reals = ((a->function == WEIR_SUM || a->function == WEIR_AVG)
                       && weir_type_is_real(a->type));

    WEIR_FOR_EACH_BIT (row, rows) {
        const struct weir_value *value = weir_vector_at(values, row);
        struct weir_tally *t = &tallies[row][index];

        if (adds_reals && WEIR_LIKELY(!value->null)) {
            t->count++;
            t->sum = wide_add(t->sum, wide(value->d));
        } else if (!is_skipped(a, value)) {
            t->count++;
            accumulate(t, a, value, NULL);
        }
    }
}

void
weir_tally_leave(struct weir_tally *t, const struct weir_aggregate *a,
                 const struct weir_value row[], struct weir_branch branches[])
{
    const struct weir_value *value = &row[a->field];

    if (is_skipped(a, value)) {
        return;
    } else if (!--t->count) {
        memset(t, 0, sizeof *t);
    } else if (a->has_tree) {
        weir_tree_remove(&t->tree, order_of(a), &branches[a->branch]);
        t->n_distinct -= (counts_distinct(a)
                          && !weir_tree_contains(t->tree, a->type, value));
    } else if (a->function > WEIR_COUNT) {
        add_number(t, a, value, -1);
    }
}

/* A percentile is the value at the nearest rank.  The margin keeps 0.07 of 100
 * from counting as more than 7. */
static uint64_t
rank_of(const struct weir_tally *t, const struct weir_aggregate *a)
{
    double rank = ceil(a->fraction * (double) t->count * (1 - 1 / 0x1p50));

    return (a->function == WEIR_MIN || a->function == WEIR_FIRST ? 0
            : a->function != WEIR_APPROX_PERCENTILE ? (uint64_t) t->count - 1
            : rank < 1 ? 0 : (uint64_t) rank - 1);
}

struct weir_value
weir_tally_result(const struct weir_tally *t, const struct weir_aggregate *a)
{
    if (a->function <= WEIR_COUNT) {
        return weir_integer(t->count);
    } else if (counts_distinct(a)) {
        return weir_integer(a->has_tree || a->function == WEIR_DISTINCT
                            ? t->n_distinct
                            : weir_sketch_distinct(&t->sketch));
    } else if (t->count < (a->function == WEIR_STDDEV ? 2 : 1)) {
        return WEIR_NULL;
    } else if (a->function == WEIR_SUM) {
        return (a->type == WEIR_INT ? weir_integer((int32_t) t->total)
                : a->type == WEIR_LONG ? weir_integer((int64_t) t->total)
                : weir_real(a->type == WEIR_FLOAT ? (float) t->sum.high
                                                  : t->sum.high));
    } else if (a->function == WEIR_AVG) {
        return weir_real(t->sum.high / (double) t->count);
    } else if (a->function == WEIR_STDDEV) {
        return weir_real(deviation(t));
    } else if (a->has_tree) {
        return *weir_tree_at(t->tree, rank_of(t, a))->value;
    }
    return (a->function == WEIR_APPROX_PERCENTILE
            ? weir_real(weir_sketch_at(&t->sketch, rank_of(t, a)))
            : t->chosen);
}

void
weir_tally_merge(struct weir_tally *t, const struct weir_aggregate *a,
                 const struct weir_tally *later)
{
    if (a->function >= WEIR_MIN) {
        if (!t->count || is_better(t, a, &later->chosen)) {
            t->chosen = later->chosen;
        }
    } else if (a->function > WEIR_COUNT && weir_type_is_real(a->type)) {
        t->sum = wide_add(t->sum, later->sum);
        t->squares = wide_add(t->squares, later->squares);
    } else {
        t->total += later->total;
    }
    t->count += later->count;
}

void
weir_tally_merge_cell(struct weir_tally *t, const struct weir_aggregate *a,
                      uint64_t cell, struct weir_arena *arena)
{
    if (weir_sketch_put(&t->sketch, sketch_kind(a), arena, cell)) {
        t->count += (int64_t) weir_sketch_amount(cell);
    }
}

static void
add_garbage(struct weir_branch **garbage, struct weir_branch *tree)
{
    if (tree) {
        WEIR_OWNER(tree, struct distinct, branch)->next_garbage = *garbage;
        *garbage = tree;
    }
}

void
weir_garbage_free_one(struct weir_branch **garbage, struct weir_arena *arena)
{
    struct distinct *d = WEIR_OWNER(*garbage, struct distinct, branch);

    *garbage = d->next_garbage;
    add_garbage(garbage, d->branch.left);
    add_garbage(garbage, d->branch.right);
    weir_arena_free(arena, d);
}

void
weir_tally_clear(struct weir_tally *t, const struct weir_aggregate *a,
                 struct weir_arena *arena, struct weir_branch **garbage)
{
    if (a->function == WEIR_DISTINCT) {
        add_garbage(garbage, t->tree);
    } else if (a->function > WEIR_DISTINCT) {
        weir_arena_free(arena, t->sketch.cells);
    } else if (a->function >= WEIR_MIN) {
        free_chosen(t, a, arena);
    }
    memset(t, 0, sizeof *t);
}

static void
export_tree(const struct weir_branch *tree, enum weir_type type, FILE *out)
{
    if (tree) {
        export_tree(tree->left, type, out);
        weir_write_value(out, type, tree->value);
        export_tree(tree->right, type, out);
    }
}

void
weir_tally_export(const struct weir_tally *t, const struct weir_aggregate *a,
                  FILE *out)
{
    weir_write_integer(out, t->count);
    if (!t->count || a->function <= WEIR_COUNT) {
        return;
    } else if (a->function < WEIR_MIN && !weir_type_is_real(a->type)) {
        weir_write_integer(out, (int64_t) t->total);
    } else if (a->function < WEIR_MIN) {
        const struct weir_value parts[] = {
            weir_real(t->sum.high), weir_real(t->sum.low),
            weir_real(t->squares.high), weir_real(t->squares.low),
        };

        for (size_t i = 0; i < WEIR_ARRAY_SIZE(parts); i++) {
            weir_write_value(out, WEIR_DOUBLE, &parts[i]);
        }
    } else if (a->function < WEIR_DISTINCT) {
        weir_write_value(out, a->type, &t->chosen);
    } else if (a->function == WEIR_DISTINCT) {
        weir_write_integer(out, t->n_distinct);
        export_tree(t->tree, a->type, out);
    } else {
        weir_write_integer(out, (int64_t) t->sketch.n_cells);
        for (size_t i = 0; i < t->sketch.n_cells; i++) {
            weir_write_integer(out, (int64_t) t->sketch.cells[i]);
        }
    }
}

static void
import_members(struct weir_tally *t, const struct weir_aggregate *a,
               struct weir_reader *r, struct weir_arena *arena)
{
    for (int64_t n = weir_read_integer(r, 0, INT64_MAX); n; n--) {
        bool is_value = a->function == WEIR_DISTINCT;
        struct weir_value member = weir_read_value(r, is_value ? a->type
                                                               : WEIR_LONG);

        weir_read_check(r,
                        weir_arena_has_room(arena, weir_aggregate_growth(a)),
                        "it is larger than the operator's limit");
        if (!weir_read_check(r, !member.null, "a value is missing")) {
            return;
        } else if (is_value) {
            add_distinct(t, a, &member, arena);
        } else {
            weir_read_check(r, weir_sketch_put(&t->sketch, sketch_kind(a),
                                               arena, member.i),
                            "a sketch is wrong");
        }
    }
}

void
weir_tally_import(struct weir_tally *t, const struct weir_aggregate *a,
                  struct weir_reader *r, struct weir_arena *arena)
{
    t->count = weir_read_integer(r, 0, INT64_MAX / 2);
    if (!t->count || a->function <= WEIR_COUNT) {
        return;
    } else if (a->function < WEIR_MIN && !weir_type_is_real(a->type)) {
        t->total = weir_read_integer(r, INT64_MIN, INT64_MAX);
    } else if (a->function < WEIR_MIN) {
        t->sum.high = weir_read_value(r, WEIR_DOUBLE).d;
        t->sum.low = weir_read_value(r, WEIR_DOUBLE).d;
        t->squares.high = weir_read_value(r, WEIR_DOUBLE).d;
        t->squares.low = weir_read_value(r, WEIR_DOUBLE).d;
    } else if (a->function < WEIR_DISTINCT) {
        struct weir_value value = weir_read_value(r, a->type);

        if (weir_read_check(r, weir_arena_has_room(arena,
                                                   weir_aggregate_growth(a)),
                            "it is larger than the operator's limit")) {
            choose(t, a, &value, arena);
        }
    } else {
        import_members(t, a, r, arena);
    }
}
