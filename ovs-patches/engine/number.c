#include "number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define MAX_EXACT_POWER 22
#define MAX_EXACT_FLOAT_POWER 10

/* The value 'digits' * 10**'exponent'. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
    bool inexact;               /* Nonzero digits did not fit. */
};

double
weir_power_of_ten(int exponent)
{
    static const double powers[MAX_EXACT_POWER + 1] = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12,
        1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    };

    return powers[exponent];
}

static const char *
scan_digits(const char *p, const char *end, bool fraction, struct decimal *d)
{
    for (; p < end && weir_is_digit(*p); p++) {
        if (WEIR_LIKELY(d->digits < UINT64_MAX / 10)) {
            d->digits = d->digits * 10 + (*p - '0');
            d->exponent -= fraction;
        } else {
            d->inexact |= *p != '0';
            d->exponent += !fraction;
        }
    }
    return p;
}

static bool
scan_exponent(const char *p, const char *end, struct decimal *d)
{
    bool negative = p < end && *p == '-';
    int exponent = 0;

    p += p < end && (*p == '-' || *p == '+');
    if (p == end) {
        return false;
    }
    for (; p < end && weir_is_digit(*p); p++) {
        if (exponent < 10000) { /* Anything larger is 0 or infinite too. */
            exponent = exponent * 10 + (*p - '0');
        }
    }
    d->exponent += negative ? -exponent : exponent;
    return p == end;
}

static bool
scan_decimal(struct weir_text text, struct decimal *d)
{
    const char *p = text.start;
    const char *end = text.end;

    *d = (struct decimal) { .negative = p < end && *p == '-' };
    p += p < end && (*p == '-' || *p == '+');

    const char *first = p;

    p = scan_digits(p, end, false, d);
    if (p < end && *p == '.') {
        p = scan_digits(p + 1, end, true, d);
        first++;
    }
    return (p > first && weir_text_len(text) <= WEIR_MAX_NUMBER_INPUT
            && (p == end
                || ((*p | 0x20) == 'e' && scan_exponent(p + 1, end, d))));
}

bool
weir_parse_long(struct weir_text text, int64_t *result)
{
    const char *end = weir_scan_long(text.start, text.end, result);
    struct decimal d;

    if (WEIR_LIKELY(end && end == text.end)) {
        return true;
    }
    if (!scan_decimal(text, &d) || d.inexact) {
        return false;
    }
    for (; d.digits && d.exponent < 0; d.exponent++) {
        if (d.digits % 10) {
            return false;
        }
        d.digits /= 10;
    }
    for (; d.digits && d.exponent > 0; d.exponent--) {
        if (__builtin_mul_overflow(d.digits, 10, &d.digits)) {
            return false;
        }
    }
    *result = (int64_t) (d.negative ? -d.digits : d.digits);
    return d.digits <= (uint64_t) INT64_MAX + d.negative;
}

static bool
parse_non_finite(struct weir_text text, double *result)
{
    double sign = weir_text_starts_with(text, "-") ? -1 : 1;

    text.start += sign < 0 || weir_text_starts_with(text, "+");

    size_t len = weir_text_len(text);

    if (len == 3 && !strncasecmp(text.start, "nan", len)) {
        *result = NAN;
        return true;
    }
    *result = sign * INFINITY;
    return (len == 3 || len == 8) && !strncasecmp(text.start, "infinity", len);
}

/* When the digits and the power of ten are both exact, one multiplication or
 * division rounds correctly.  Rounding that on to a float is safe too, since a
 * double has more than twice a float's precision. */
static bool
convert_exactly(const struct decimal *d, bool single, double *result)
{
    int max_power = single ? MAX_EXACT_FLOAT_POWER : MAX_EXACT_POWER;

    if (d->digits >> (single ? FLT_MANT_DIG : DBL_MANT_DIG)
        || abs(d->exponent) > max_power) {
        return false;
    }

    double power = weir_power_of_ten(abs(d->exponent));
    double value = (d->exponent < 0 ? (double) d->digits / power
                    : (double) d->digits * power);

    value = single ? (float) value : value;
    *result = d->negative ? -value : value;
    return true;
}

static double
convert_with_libc(const char *s, bool single)
{
    return single ? strtof(s, NULL) : strtod(s, NULL);
}

bool
weir_parse_real(struct weir_text text, bool single, double *result)
{
    struct decimal d;

    if (WEIR_UNLIKELY(!scan_decimal(text, &d))) {
        return parse_non_finite(text, result);
    }
    if (!convert_exactly(&d, single, result)) {
        char copy[WEIR_MAX_NUMBER_INPUT + 1];

        memcpy(copy, text.start, weir_text_len(text));
        copy[weir_text_len(text)] = '\0';
        *result = convert_with_libc(copy, single);
    }
    return true;
}

/* Writes 'value' so that it ends at 'end', and returns its start. */
static char *
format_digits(char *end, uint64_t value)
{
    do {
        *--end = (char) ('0' + value % 10);
        value /= 10;
    } while (value);
    return end;
}

void
weir_put_long(struct weir_writer *w, int64_t value)
{
    char buffer[WEIR_MAX_NUMBER_OUTPUT];
    char *end = buffer + sizeof buffer;
    char *p = format_digits(end, value < 0 ? -(uint64_t) value
                                           : (uint64_t) value);

    if (value < 0) {
        *--p = '-';
    }
    weir_put(w, p, end - p);
}

/* Measurements mostly have a few decimal places, and need no printf(). */
static bool
find_few_digits(double magnitude, bool single, struct decimal *d)
{
    double limit = weir_power_of_ten(single ? FLT_DIG : DBL_DIG);

    for (int places = 0; places <= MAX_EXACT_FLOAT_POWER; places++) {
        double scaled = magnitude * weir_power_of_ten(places);
        double back;

        if (scaled >= limit) {
            break;
        }
        *d = (struct decimal) { .digits = llrint(scaled),
                                .exponent = -places };
        if (convert_exactly(d, single, &back) && back == magnitude) {
            return true;
        }
    }
    return false;
}

/* Finds the fewest of 15 to 17 digits that read back as the same double.  At
 * such magnitudes, whole numbers of 128 bits hold all of that exactly. */
static bool
find_digits_exactly(double magnitude, struct decimal *d)
{
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    const uint64_t least = UINT64_C(1) << (DBL_MANT_DIG - 1);
    int shift, places = 0;
    uint64_t bits = (uint64_t) (frexp(magnitude, &shift) * 2 * (double) least);
    wide power = 1;

    /* Below a power of two, doubles lie twice as close. */
    if (magnitude < 1e-5 || magnitude >= 1e15 || bits == least) {
        return false;
    }
    shift = DBL_MANT_DIG - shift;
    for (; bits * power >> shift < UINT64_C(100000000000000); power *= 10) {
        places++;
    }
    for (;; power *= 10, places++) {
        wide unit = (wide) 1 << shift;
        wide below = bits * power & (unit - 1);
        wide error = below < unit - below ? below : unit - below;

        if (2 * below == unit || 2 * error == power) {
            return false;       /* A tie. */
        } else if (2 * error < power) {
            *d = (struct decimal) {
                .digits = (bits * power >> shift) + (2 * below > unit),
                .exponent = -places,
            };
            return true;
        }
    }
#else
    return false;
#endif
}

static void
find_many_digits(double magnitude, bool single, struct decimal *d)
{
    int most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int n = single ? FLT_DIG : DBL_DIG;
    char buffer[WEIR_MAX_NUMBER_OUTPUT];
    int len;

    if (magnitude < (single ? FLT_MIN : DBL_MIN)) {
        n = 2;                  /* Subnormal numbers have fewer digits. */
    }
    do {
        len = snprintf(buffer, sizeof buffer, "%.*e", n - 1, magnitude);
    } while (n++ < most && convert_with_libc(buffer, single) != magnitude);
    scan_decimal(weir_text(buffer, buffer + len), d);
}

static void
put_zeros(struct weir_writer *w, int n)
{
    for (int i = 0; i < n; i++) {
        weir_put_char(w, '0');
    }
}

/* Writes the 'n' 'digits' with the decimal point after 'point' of them. */
static void
put_fixed(struct weir_writer *w, const char *digits, int n, int point)
{
    if (point <= 0) {
        weir_put_cstr(w, "0.");
        put_zeros(w, -point);
        weir_put(w, digits, n);
    } else if (point >= n) {
        weir_put(w, digits, n);
        put_zeros(w, point - n);
        weir_put_cstr(w, ".0");
    } else {
        weir_put(w, digits, point);
        weir_put_char(w, '.');
        weir_put(w, digits + point, n - point);
    }
}

void
weir_put_real(struct weir_writer *w, double value, bool single,
              enum weir_real_style style)
{
    char buffer[WEIR_MAX_NUMBER_OUTPUT];
    char *end = buffer + sizeof buffer;
    struct decimal d;

    if (isnan(value)) {
        weir_put_cstr(w, "NaN");
        return;
    }
    if (signbit(value)) {
        weir_put_char(w, '-');
    }
    if (isinf(value)) {
        weir_put_cstr(w, "Infinity");
        return;
    }

    if (!find_few_digits(fabs(value), single, &d)
        && (single || !find_digits_exactly(fabs(value), &d))) {
        find_many_digits(fabs(value), single, &d);
    }
    for (; d.digits && d.digits % 10 == 0; d.digits /= 10) {
        d.exponent++;
    }

    const char *digits = format_digits(end, d.digits);
    int n = (int) (end - digits);
    int point = n + d.exponent;

    if (style == WEIR_REAL_JAVA ? point > -3 && point <= 7
                                : point > -7 && point <= 21) {
        put_fixed(w, digits, n, point);
    } else {
        put_fixed(w, digits, n, 1);
        weir_put_char(w, 'E');
        weir_put_long(w, point - 1);
    }
}
