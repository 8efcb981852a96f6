#ifndef WEIR_VALUE_H
#define WEIR_VALUE_H 1

/* Typed values, and columns of them. */

#include "sexp.h"

#define WEIR_MAX_FIELDS 64

enum weir_type {
    WEIR_BOOLEAN,
    WEIR_INT,
    WEIR_LONG,
    WEIR_FLOAT,
    WEIR_DOUBLE,
    WEIR_STRING,
};
#define WEIR_NO_TYPE UINT8_MAX  /* Of a field that is not read. */
#define WEIR_TYPE_NAMES "boolean int long float double string "

static inline bool
weir_type_is_integer(enum weir_type type)
{
    return type == WEIR_INT || type == WEIR_LONG;
}

static inline bool
weir_type_is_real(enum weir_type type)
{
    return type == WEIR_FLOAT || type == WEIR_DOUBLE;
}

struct weir_value {
    union {
        int64_t i;              /* Boolean, int, long. */
        double d;               /* Float, double. */
        const char *s;          /* String, in UTF-8. */
    };
    uint32_t len;               /* Of a string. */
    bool null;                  /* If so, the rest means nothing. */
};

#define WEIR_NULL ((struct weir_value) { .null = true })

static inline struct weir_value
weir_integer(int64_t i)
{
    return (struct weir_value) { .i = i };
}

static inline struct weir_value
weir_real(double d)
{
    return (struct weir_value) { .d = d };
}

static inline struct weir_value
weir_string(struct weir_text text)
{
    return (struct weir_value) { .s = text.start,
                                 .len = weir_text_len(text) };
}

static inline struct weir_text
weir_value_text(const struct weir_value *value)
{
    return weir_text(value->s, value->s + value->len);
}

bool weir_value_parse(enum weir_type, struct weir_text, struct weir_value *);
bool weir_value_from_sexp(enum weir_type, const struct weir_sexp *,
                          struct weir_value *, struct weir_verifier *);

/* The following take no nulls. */

/* Orders as Java's compareTo(), so -0.0 is below 0.0 and NaN equals NaN. */
int weir_value_compare(enum weir_type, const struct weir_value *,
                       const struct weir_value *);

/* Must never change: it decides which receiver of a group gets a key. */
uint64_t weir_value_hash(enum weir_type, const struct weir_value *,
                         uint64_t basis);

static inline uint64_t
weir_hash_mix(uint64_t x)
{
    x = (x ^ (x >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 29)) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ (x >> 32);
}

/* The same, but it takes a null. */
static inline uint64_t
weir_key_hash(enum weir_type type, const struct weir_value *value,
              uint64_t basis)
{
    return (value->null ? weir_hash_mix(~basis)
            : type <= WEIR_LONG ? weir_hash_mix(basis + value->i)
            : weir_value_hash(type, value, basis));
}

/* Writes a boolean or a number. */
void weir_put_scalar(struct weir_writer *, enum weir_type,
                     const struct weir_value *);

/* Operators work on up to 64 rows at a time, a column at a time.  Rows keep
 * their place, and a set of bits says which of them are still there. */
#define WEIR_MAX_ROWS 64
typedef uint64_t weir_rows;

#define WEIR_FOR_EACH_BIT(INDEX, BITS)                                      \
    for (uint64_t INDEX##_left = (BITS), (INDEX);                           \
         INDEX##_left && ((INDEX) = __builtin_ctzll(INDEX##_left), true);   \
         INDEX##_left &= INDEX##_left - 1)

static inline weir_rows
weir_row_bit(size_t row)
{
    return UINT64_C(1) << row;
}

static inline weir_rows
weir_first_rows(size_t n)
{
    return n < WEIR_MAX_ROWS ? weir_row_bit(n) - 1 : UINT64_MAX;
}

static inline unsigned int
weir_rows_count(weir_rows rows)
{
    return rows & (rows - 1) ? __builtin_popcountll(rows) : rows != 0;
}

struct weir_column {
    struct weir_value values[WEIR_MAX_ROWS];
};

/* A column, or with a 'mask' of 0 a constant. */
struct weir_vector {
    const struct weir_value *values;
    size_t mask;
};

static inline struct weir_vector
weir_vector_of(const struct weir_column *column)
{
    return (struct weir_vector) { column->values, SIZE_MAX };
}

static inline const struct weir_value *
weir_vector_at(struct weir_vector vector, size_t row)
{
    return &vector.values[row & vector.mask];
}

#endif /* value.h */
