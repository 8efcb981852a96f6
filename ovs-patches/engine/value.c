#include "value.h"

#include <math.h>
#include <strings.h>

#include "number.h"

static bool
parse_boolean(struct weir_text text, int64_t *result)
{
    static const char *const words[] = { "false", "true", "f", "t", "0", "1" };
    size_t len = weir_text_len(text);

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(words); i++) {
        if (len == strlen(words[i])
            && !strncasecmp(text.start, words[i], len)) {
            *result = i % 2 != 0;
            return true;
        }
    }
    return false;
}

bool
weir_value_parse(enum weir_type type, struct weir_text text,
                 struct weir_value *value)
{
    *value = weir_string(text);
    switch (type) {
    case WEIR_BOOLEAN:
        return parse_boolean(text, &value->i);
    case WEIR_INT:
        return (weir_parse_long(text, &value->i)
                && value->i == (int32_t) value->i);
    case WEIR_LONG:
        return weir_parse_long(text, &value->i);
    case WEIR_FLOAT:
    case WEIR_DOUBLE:
        return weir_parse_real(text, type == WEIR_FLOAT, &value->d);
    case WEIR_STRING:
        break;
    }
    return true;
}

bool
weir_value_from_sexp(enum weir_type type, const struct weir_sexp *sexp,
                     struct weir_value *value, struct weir_verifier *v)
{
    if (sexp->kind != (type == WEIR_STRING ? WEIR_SEXP_STRING : WEIR_SEXP_WORD)
        || sexp->len > WEIR_MAX_PAYLOAD
        || !weir_value_parse(type, weir_text(sexp->text,
                                             sexp->text + sexp->len), value)) {
        return WEIR_FAIL(v->error, "\"%s\" is not a value of its type",
                         sexp->text);
    }
    if (type == WEIR_STRING) {
        value->s = weir_pool_strndup(v->pool, sexp->text, sexp->len);
    }
    return true;
}

/* Maps doubles to integers of the same order. */
static int64_t
real_rank(double d)
{
    int64_t bits;

    if (isnan(d)) {
        return INT64_MAX;
    }
    memcpy(&bits, &d, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

/* Java orders by UTF-16, where U+E000 to U+FFFF follow the surrogates. */
static int
utf16_rank(char c)
{
    uint8_t byte = c;

    return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
}

static int
compare_strings(const struct weir_value *a, const struct weir_value *b)
{
    for (size_t i = 0; i < a->len && i < b->len; i++) {
        if (a->s[i] != b->s[i]) {
            return utf16_rank(a->s[i]) - utf16_rank(b->s[i]);
        }
    }
    return (a->len > b->len) - (a->len < b->len);
}

int
weir_value_compare(enum weir_type type, const struct weir_value *a,
                   const struct weir_value *b)
{
    if (type == WEIR_STRING) {
        return compare_strings(a, b);
    }

    int64_t x = weir_type_is_real(type) ? real_rank(a->d) : a->i;
    int64_t y = weir_type_is_real(type) ? real_rank(b->d) : b->i;

    return (x > y) - (x < y);
}

uint64_t
weir_value_hash(enum weir_type type, const struct weir_value *value,
                uint64_t basis)
{
    if (type != WEIR_STRING) {
        /* Adding 0.0 gives both zeros one hash. */
        return weir_hash_mix(basis + (weir_type_is_real(type)
                                      ? real_rank(value->d + 0.0) : value->i));
    }

    uint64_t word = 0;

    /* Each 8 bytes, and then the rest, count as a big-endian number. */
    for (size_t at = 0; at < value->len; at += sizeof word) {
        size_t left = value->len - at;

        word = __builtin_bswap64(weir_load_word(value->s + at, left));
        if (left >= sizeof word) {
            basis = weir_hash_mix(basis + word);
            word = 0;
        } else {
            word >>= 64 - 8 * left;
        }
    }
    return weir_hash_mix(basis + word + ((uint64_t) value->len << 56));
}

void
weir_put_scalar(struct weir_writer *w, enum weir_type type,
                const struct weir_value *value)
{
    if (type == WEIR_BOOLEAN) {
        weir_put_cstr(w, value->i ? "true" : "false");
    } else if (weir_type_is_integer(type)) {
        weir_put_long(w, value->i);
    } else {
        weir_put_real(w, value->d, type == WEIR_FLOAT, WEIR_REAL_PLAIN);
    }
}
