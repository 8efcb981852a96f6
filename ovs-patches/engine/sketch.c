#include "sketch.h"

#include <math.h>

#define AMOUNT_BITS 48
#define MAX_AMOUNT ((UINT64_C(1) << AMOUNT_BITS) - 1)

/* A histogram's key is a small float, counted from the key for zero. */
#define FRACTION_BITS 6
#define DROPPED_BITS (52 - FRACTION_BITS)
#define SMALLEST ((uint64_t) (1023 - 64) << FRACTION_BITS)
#define ZERO_KEY ((UINT64_C(128) << FRACTION_BITS) + 1)

#define REGISTER_BITS 12
#define N_REGISTERS (UINT64_C(1) << REGISTER_BITS)
#define MAX_ZEROS (64 - REGISTER_BITS)

static uint64_t
make_cell(uint64_t key, uint64_t amount)
{
    return key << AMOUNT_BITS | amount;
}

static uint64_t
key_of(uint64_t cell)
{
    return cell >> AMOUNT_BITS;
}

uint64_t
weir_sketch_amount(uint64_t cell)
{
    return cell & MAX_AMOUNT;
}

static uint64_t
histogram_key(double d)
{
    double size = fmin(fabs(d), 0x1p64);
    uint64_t bits;

    if (size < 1 / 0x1p64) {
        return ZERO_KEY;
    }
    memcpy(&bits, &size, sizeof bits);
    bits = ((bits >> (DROPPED_BITS - 1)) + 1) / 2 - SMALLEST + 1;
    return d < 0 ? ZERO_KEY - bits : ZERO_KEY + bits;
}

static double
histogram_value(uint64_t key)
{
    uint64_t steps = key < ZERO_KEY ? ZERO_KEY - key : key - ZERO_KEY;
    uint64_t bits = steps ? (steps - 1 + SMALLEST) << DROPPED_BITS : 0;
    double size;

    memcpy(&size, &bits, sizeof size);
    return key < ZERO_KEY ? -size : size;
}

uint64_t
weir_sketch_cell(enum weir_sketch_kind kind, enum weir_type type,
                 const struct weir_value *value)
{
    if (kind == WEIR_SKETCH_HISTOGRAM) {
        return make_cell(histogram_key(value->d), 1);
    }

    uint64_t hash = weir_hash_mix(weir_value_hash(type, value, N_REGISTERS));

    return make_cell(hash >> MAX_ZEROS,
                     1 + __builtin_ctzll(hash | UINT64_C(1) << MAX_ZEROS));
}

static size_t
search(const struct weir_sketch *sketch, uint64_t key)
{
    size_t low = 0;
    size_t high = sketch->n_cells;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (key_of(sketch->cells[middle]) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The array doubles whenever its length reaches a power of two. */
static void
open_gap(struct weir_sketch *sketch, struct weir_arena *arena, size_t at)
{
    size_t n = sketch->n_cells++;

    if (!n || (n > 1 && !(n & (n - 1)))) {
        uint64_t *old = sketch->cells;

        sketch->cells = weir_arena_alloc(arena, (n ? 2 * n : 2) * sizeof *old);
        if (n) {
            memcpy(sketch->cells, old, n * sizeof *old);
        }
        weir_arena_free(arena, old);
    }
    memmove(&sketch->cells[at + 1], &sketch->cells[at],
            (n - at) * sizeof *sketch->cells);
}

bool
weir_sketch_put(struct weir_sketch *sketch, enum weir_sketch_kind kind,
                struct weir_arena *arena, uint64_t cell)
{
    uint64_t key = key_of(cell);
    uint64_t amount = weir_sketch_amount(cell);
    size_t at = search(sketch, key);

    if (!amount || (kind == WEIR_SKETCH_HISTOGRAM ? key > 2 * ZERO_KEY
                    : key >= N_REGISTERS || amount > MAX_ZEROS + 1)) {
        return false;
    }
    if (at == sketch->n_cells || key_of(sketch->cells[at]) != key) {
        open_gap(sketch, arena, at);
        sketch->cells[at] = make_cell(key, 0);
    }

    uint64_t old = weir_sketch_amount(sketch->cells[at]);

    if (kind == WEIR_SKETCH_HISTOGRAM) {
        amount = old + amount > MAX_AMOUNT ? MAX_AMOUNT : old + amount;
    } else if (amount > old) {
        sketch->weight += (ldexp(1, -(int) amount)
                           - (old ? ldexp(1, -(int) old) : 0));
    } else {
        amount = old;
    }
    sketch->cells[at] = make_cell(key, amount);
    return true;
}

double
weir_sketch_at(const struct weir_sketch *sketch, uint64_t rank)
{
    for (size_t i = 0; i < sketch->n_cells; i++) {
        if (rank < weir_sketch_amount(sketch->cells[i])) {
            return histogram_value(key_of(sketch->cells[i]));
        }
        rank -= weir_sketch_amount(sketch->cells[i]);
    }
    return NAN;
}

/* Ertl's estimator (2017), which needs no table of biases. */
int64_t
weir_sketch_distinct(const struct weir_sketch *sketch)
{
    const double m = N_REGISTERS;
    double empty = 1 - (double) sketch->n_cells / m;
    double sigma = empty;
    double factor = 1;

    while (sketch->n_cells && empty > 1 / 0x1p80) {
        empty *= empty;
        sigma += empty * factor;
        factor *= 2;
    }
    return (sketch->n_cells
            ? llround(fmin(m * m / (2 * M_LN2) / (m * sigma + sketch->weight),
                           0x1p62))
            : 0);
}
