/* The C library rounds correctly, as Java does, so it serves as the judge. */

#include "test.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "number.h"

#define N_TRIALS 200000

static struct weir_text
text_of(const char *s)
{
    return weir_text(s, s + strlen(s));
}

static void
check_against_libc(const char *s)
{
    for (int single = 0; single < 2; single++) {
        double expected = single ? strtof(s, NULL) : strtod(s, NULL);
        double actual;

        if (!weir_parse_real(text_of(s), single, &actual) || actual != expected
            || signbit(actual) != signbit(expected)) {
            fail_msg("%s is %a, not %a", s, expected, actual);
        }
    }
}

TEST(number_hard_cases)
{
    static const char *const cases[] = {
        "0.1", "-0", "-0.0e5", "1e22", "1e23", "8.5e22", "9007199254740993",
        "9007199254740992.5", "2.2250738585072011e-308", "4.9e-324", "2e-324",
        "1.7976931348623157e308", "1.7976931348623159e308", "1e400", "1e-400",
        "16777217", "1.00000017881393432617187499", "7.038531e-26", "5.", ".5",
        "18446744073709551616", "0e99999999999", "1e-99999999999", "+1E+2",
        "0.000000000000000000000000000001e30",
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        check_against_libc(cases[i]);
    }
}

TEST(number_random_decimals)
{
    for (int trial = 0; trial < N_TRIALS; trial++) {
        size_t n_digits = 1 + rig_below(22);
        size_t point = rig_below(n_digits + 1);
        char s[64] = "-";
        char *p = s + rig_below(2);

        for (size_t i = 0; i < n_digits; i++) {
            *p = '.';
            p += i == point;
            *p++ = (char) ('0' + rig_below(10));
        }
        if (rig_below(2)) {
            rig_print(p, 8, "e%d", (int) rig_below(70) - 35);
        }
        check_against_libc(s);
    }
}

TEST(number_refusals)
{
    static const char *const cases[] = {
        "", "-", ".", "e5", "1e", "1e+", "1.2.3", "1,5", "0x10", "1d", "--1",
        "1 2", "infinit",
    };
    int64_t integer;
    double real;

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        assert_false(weir_parse_real(text_of(cases[i]), false, &real));
        assert_false(weir_parse_long(text_of(cases[i]), &integer));
    }
    check_against_libc(repeat("1", WEIR_MAX_NUMBER_INPUT));
    assert_false(weir_parse_real(
        text_of(repeat("1", WEIR_MAX_NUMBER_INPUT + 1)), false, &real));
}

TEST(number_integers)
{
    static const char *const refused[] = {
        "9223372036854775808", "-9223372036854775809", "1e19", "0.5", "15e-1",
        "18446744073709551617", "1.00000000000000000000001", "nan",
    };
    int64_t value;

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(refused); i++) {
        assert_false(weir_parse_long(text_of(refused[i]), &value));
    }
    for (int trial = 0; trial < N_TRIALS; trial++) {
        static const char *const endings[] = { "", ".000", "0e-1", "E0" };
        int64_t expected = (trial < 4 ? INT64_MIN : trial < 8 ? INT64_MAX
                            : (int64_t) rig_random() >> rig_below(64));
        char s[64];

        rig_print(s, sizeof s, "%"PRId64"%s", expected, endings[trial % 4]);
        assert_true(weir_parse_long(text_of(s), &value));
        assert_int_equal(value, expected);
    }
}

static const char *
written(double value, bool single, enum weir_real_style style)
{
    static char s[WEIR_MAX_NUMBER_OUTPUT + 1];
    struct weir_writer w = { s, s + WEIR_MAX_NUMBER_OUTPUT, false };

    weir_put_real(&w, value, single, style);
    assert_false(w.overflow);
    *w.pos = '\0';
    return s;
}

TEST(number_styles)
{
    static const struct {
        double value;
        const char *plain, *java;
    } cases[] = {
        { -0.0, "-0.0", "-0.0" },
        { 100, "100.0", "100.0" },
        { 0.001, "0.001", "0.001" },
        { 0.0001, "0.0001", "1.0E-4" },
        { 9999999, "9999999.0", "9999999.0" },
        { 1e7, "10000000.0", "1.0E7" },
        { 0.000000015, "1.5E-8", "1.5E-8" },
        { 1e21, "1.0E21", "1.0E21" },
        { DBL_TRUE_MIN, "4.9E-324", "4.9E-324" },
        { -INFINITY, "-Infinity", "-Infinity" },
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        assert_string_equal(written(cases[i].value, false, WEIR_REAL_PLAIN),
                            cases[i].plain);
        assert_string_equal(written(cases[i].value, false, WEIR_REAL_JAVA),
                            cases[i].java);
    }
    assert_string_equal(written(0.1F, true, WEIR_REAL_PLAIN), "0.1");
}

TEST(number_output_reads_back)
{
    for (int trial = 0; trial < N_TRIALS / 4; trial++) {
        union { uint64_t bits; double d; float f; } any = { rig_random() };
        double d = (trial % 2 ? any.d : (double) (any.bits >> rig_below(64))
                                        / weir_power_of_ten(trial % 23));
        float f = trial % 2 ? any.f : (float) d;

        assert_true(isnan(d)
                    || strtod(written(d, false, WEIR_REAL_PLAIN), NULL) == d);
        assert_true(isnan(f)
                    || strtof(written(f, true, WEIR_REAL_JAVA), NULL) == f);
    }
}
