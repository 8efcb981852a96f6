#include "summary.h"

#include "pack.h"

#define LONGEST_ITEM 48
#define MAX_COUNT (UINT64_C(1) << 40)

static bool
is_sketch(const struct weir_aggregate *a)
{
    return a->function > WEIR_DISTINCT;
}

static bool
chooses(const struct weir_aggregate *a)
{
    return a->function >= WEIR_MIN && a->function < WEIR_DISTINCT;
}

bool
weir_summary_verify(const struct weir_aggregate aggregates[], size_t n,
                    const struct weir_row_type *row, struct weir_verifier *v)
{
    for (size_t i = 0; i < n; i++) {
        const struct weir_aggregate *a = &aggregates[i];

        if (a->function == WEIR_DISTINCT
            || (chooses(a) && a->type == WEIR_STRING)) {
            return WEIR_FAIL(v->error, "aggregate %d has no summary", (int) i);
        }
    }
    return ((row->n && row->types[row->n - 1] == WEIR_STRING)
            || WEIR_FAIL(v->error, "its row must end with a string"));
}

static void
pack_wide(struct weir_writer *w, struct weir_wide wide)
{
    const struct weir_value high = weir_real(wide.high);
    const struct weir_value low = weir_real(wide.low);

    weir_pack_value(w, WEIR_DOUBLE, &high);
    weir_pack_value(w, WEIR_DOUBLE, &low);
}

static struct weir_wide
unpack_wide(struct weir_unpacker *u)
{
    double high = weir_unpack_value(u, WEIR_DOUBLE).d;

    return (struct weir_wide) { high, weir_unpack_value(u, WEIR_DOUBLE).d };
}

static void
pack_tally(struct weir_writer *w, const struct weir_tally *t,
           const struct weir_aggregate *a)
{
    weir_pack_number(w, t->count);
    if (chooses(a)) {
        weir_pack_number(w, t->chosen.null);
        if (!t->chosen.null) {
            weir_pack_value(w, a->type, &t->chosen);
        }
    } else if (a->function > WEIR_COUNT && weir_type_is_real(a->type)) {
        pack_wide(w, t->sum);
        if (a->function == WEIR_STDDEV) {
            pack_wide(w, t->squares);
        }
    } else if (a->function > WEIR_COUNT) {
        const struct weir_value total = weir_integer((int64_t) t->total);

        weir_pack_value(w, WEIR_LONG, &total);
    }
}

static struct weir_tally
unpack_tally(struct weir_unpacker *u, const struct weir_aggregate *a)
{
    struct weir_tally t = { .count = 0 };

    memset(&t, 0, sizeof t);
    t.count = (int64_t) weir_unpack_number(u, MAX_COUNT);
    if (chooses(a)) {
        t.chosen = (weir_unpack_number(u, a->takes_nulls) ? WEIR_NULL
                    : weir_unpack_value(u, a->type));
    } else if (a->function > WEIR_COUNT && weir_type_is_real(a->type)) {
        t.sum = unpack_wide(u);
        if (a->function == WEIR_STDDEV) {
            t.squares = unpack_wide(u);
        }
    } else if (a->function > WEIR_COUNT) {
        t.total = weir_unpack_value(u, WEIR_LONG).i;
    }
    return t;
}

/* An item is an aggregate's number, and its tally or one cell of it. */
bool
weir_summary_write(struct weir_writer *w, struct weir_tally tallies[],
                   const struct weir_aggregate aggregates[], size_t n,
                   struct weir_arena *arena)
{
    for (size_t i = 0; i < n; i++) {
        const struct weir_aggregate *a = &aggregates[i];
        struct weir_tally *t = &tallies[i];

        while (t->count) {
            if (w->end - w->pos < LONGEST_ITEM) {
                return false;
            }
            weir_pack_number(w, i);
            if (is_sketch(a)) {
                weir_pack_fixed(w, t->sketch.cells[--t->sketch.n_cells], 8);
            } else {
                pack_tally(w, t, a);
            }
            if (!is_sketch(a) || !t->sketch.n_cells) {
                weir_tally_clear(t, a, arena, NULL);
            }
        }
    }
    return true;
}

void
weir_summary_merge(struct weir_text summary, struct weir_tally tallies[],
                   const struct weir_aggregate aggregates[], size_t n,
                   struct weir_arena *arena)
{
    struct weir_unpacker u = { summary, !n };

    weir_unpack_bytes(&u, 1);
    while (weir_unpack_has_more(&u)) {
        size_t i = weir_unpack_number(&u, n - 1);
        const struct weir_aggregate *a = &aggregates[i];

        if (is_sketch(a)) {
            weir_tally_merge_cell(&tallies[i], a, weir_unpack_fixed(&u, 8),
                                  arena);
        } else {
            struct weir_tally other = unpack_tally(&u, a);

            if (!u.fault && other.count) {
                weir_tally_merge(&tallies[i], a, &other);
            }
        }
    }
}
