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
