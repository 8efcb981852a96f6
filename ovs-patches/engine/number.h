#ifndef WEIR_NUMBER_H
#define WEIR_NUMBER_H 1

/* Decimal numbers, read to the same values as in Java. */

#include "text.h"

#define WEIR_MAX_NUMBER_INPUT 512
#define WEIR_MAX_NUMBER_OUTPUT 32

/* Reads a sign and digits at 'p'.  Returns where they end, or null if there
 * are none or they overflow. */
static inline const char *
weir_scan_long(const char *p, const char *end, int64_t *result)
{
    bool negative = p < end && *p == '-';
    uint64_t value = 0;

    p += p < end && (*p == '-' || *p == '+');

    const char *first = p;

    for (; p < end && weir_is_digit(*p); p++) {
        if (WEIR_UNLIKELY(value > INT64_MAX / 10)) {
            return NULL;
        }
        value = value * 10 + (*p - '0');
    }
    if (p == first || value > (uint64_t) INT64_MAX + negative) {
        return NULL;
    }
    *result = (int64_t) (negative ? -value : value);
    return p;
}

/* These take the short, plain numbers that most are, and refuse any other. */

/* Up to 16 digits, perhaps after a minus. */
static inline __attribute__((always_inline)) bool
weir_parse_plain_long(struct weir_text text, int64_t *result)
{
    bool negative = text.start < text.end && *text.start == '-';
    const char *p = text.start + negative;
    size_t len = text.end - p;
    uint64_t high = 0;

    if (len - 1 >= 16) {
        return false;
    } else if (len > 8) {
        high = weir_load_digits(p, len - 8);
        p += len - 8;
        len = 8;
    }

    uint64_t low = weir_load_digits(p, len);
    int64_t value = weir_join_digits(low);

    value += high ? weir_join_digits(high) * INT64_C(100000000) : 0;
    *result = negative ? -value : value;
    return !(weir_non_digits(high) | weir_non_digits(low));
}

/* Up to 8 characters, of which one may be a point, perhaps after a minus. */
static inline __attribute__((always_inline)) bool
weir_parse_plain_double(struct weir_text text, double *result)
{
    static const double powers[] = { 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1 };
    bool negative = text.start < text.end && *text.start == '-';
    size_t len = weir_text_len(text) - negative;

    if (len - 1 >= 8) {
        return false;
    }

    uint64_t word = weir_load_digits(text.start + negative, len);
    uint64_t point = weir_non_digits(word) >> 7;
    double divisor = 1;

    if (point) {
        if (point & (point - 1) || len == 1
            || (word & point * 0xff) != point * ('.' ^ '0')) {
            return false;
        }
        word = (word & (point - 1)) << 8 | (word & ~(point * 0x100 - 1));
        divisor = powers[__builtin_ctzll(point) / 8];
    }
    *result = weir_join_digits(word) / (negative ? -divisor : divisor);
    return true;
}

/* Also takes a whole number that is written as "12.000" or "1e3". */
bool weir_parse_long(struct weir_text, int64_t *);

/* Also takes the usual spellings of NaN and infinity.  With 'single', rounds
 * once, to a float. */
bool weir_parse_real(struct weir_text, bool single, double *);

enum weir_real_style {
    WEIR_REAL_PLAIN,            /* An exponent only below 1e-7, from 1e21. */
    WEIR_REAL_JAVA,             /* As Double.toString(). */
};

void weir_put_long(struct weir_writer *, int64_t);

/* Writes the fewest digits that read back as the same value. */
void weir_put_real(struct weir_writer *, double, bool single,
                   enum weir_real_style);

/* Exact for exponents from 0 to 22. */
double weir_power_of_ten(int exponent);

#endif /* number.h */
