#include "test.h"

#include "expr.h"

#define YES "(boolean true)"
#define NO "(boolean false)"
#define UNKNOWN "(null boolean)"
#define MIN_LONG "(long -9223372036854775808)"

/* A lone null is written as a separator. */
#define NULL_ROW ","

#define CHECK(...)                                                          \
    check((const char *const[][2]) { __VA_ARGS__, { NULL, NULL } })

static void
check(const char *const cases[][2])
{
    rig_read("csv", "", "(size 1)", "(long (at 0))");
    for (; (*cases)[0]; cases++) {
        RIG_CHANGE("add 3 (encode (input 2) (format csv) "
                   "(columns (key \"\" %s)) " RIG_ROUTE ")", (*cases)[0]);
        rig_send("7");
        rig.output[rig.output_size - 1] = '\0';
        if (strcmp(rig.output, (*cases)[1]) != 0) {
            fail_msg("%s is %s, not %s", (*cases)[0], (*cases)[1], rig.output);
        }
    }
}

TEST(expr_integers_wrap)
{
    CHECK({ "(- (* (field 0 long) (long 3)) (long 1))", "20" },
          { "(+ (int 2147483647) (int 1))", "-2147483648" },
          { "(- " MIN_LONG " (long 1))", "9223372036854775807" },
          { "(abs " MIN_LONG ")", "-9223372036854775808" },
          { "(% (long -7) (long 2))", "-1" },
          { "(% " MIN_LONG " (long -1))", "0" },
          { "(% (int 1) (int 0))", NULL_ROW });
}

TEST(expr_reals)
{
    CHECK({ "(/ (double 7) (double 2))", "3.5" },
          { "(/ (double -1) (double 0))", "-Infinity" },
          { "(+ (float 16777216) (float 1))", "16777216.0" },
          { "(% (double -7.5) (double 2))", "-1.5" },
          { "(< (double nan) (double 1))", "false" },
          { "(= (double 0) (double -0))", "false" });
}

TEST(expr_math)
{
    CHECK({ "(round (double -2.5))", "-2" },
          { "(round (double 0.49999999999999994))", "0" },
          { "(round (float 1e20))", "2147483647" },
          { "(rint (double 2.5))", "2.0" },
          { "(ceil (double -0.5))", "-0.0" },
          { "(floor (double -0.5))", "-1.0" },
          { "(signum (double -3))", "-1.0" },
          { "(sqrt (double -1))", "NaN" },
          { "(pow (double 2) (double 10))", "1024.0" },
          { "(pow (double 1) (double inf))", "NaN" },
          { "(log10 (double 1000))", "3.0" },
          { "(log (exp (cos (tan (sin (double 0))))))", "1.0" },
          { "(min (double 0) (double -0) (double 1))", "-0.0" },
          { "(max (double 1) (double nan))", "NaN" },
          { "(least (int 2) (greatest (int 1) (int 0)))", "1" });
}

TEST(expr_nulls)
{
    CHECK({ "(+ (long 1) (null long))", NULL_ROW },
          { "(not (= (long 1) (null long)))", NULL_ROW },
          { "(and " UNKNOWN " " NO ")", "false" },
          { "(and " YES " " UNKNOWN " " YES ")", NULL_ROW },
          { "(and " UNKNOWN " " YES ")", NULL_ROW },
          { "(or " UNKNOWN " " YES ")", "true" },
          { "(or " NO " " UNKNOWN ")", NULL_ROW },
          { "(is (null string) (null string))", "true" },
          { "(is (field 0 long) (null long))", "false" },
          { "(coalesce (null int) (int 2) (int 3))", "2" },
          { "(if " UNKNOWN " (int 1) (int 2))", "2" },
          { "(in (null int) (set 1))", NULL_ROW });
}

TEST(expr_comparisons)
{
    CHECK({ "(between (long 5) (long 9) (long 1))", "true" },
          { "(between (double 1) (double 1) (double 2))", "true" },
          { "(between (string \"c\") (string \"a\") (string \"b\"))",
            "false" },
          { "(in (field 0 long) (set 9 7 -1 3))", "true" },
          { "(in (string \"b\") (set \"c\" \"a\" \"bb\"))", "false" },
          { "(<= (string \"ab\") (string \"a\"))", "false" },
          { "(> (string \"\\ef\\bf\\bd\") (string \"\\f0\\9f\\98\\80\"))",
            "true" });
}

TEST(expr_like)
{
    CHECK({ "(like (string \"abcabd\") \"%ab_\")", "true" },
          { "(like (string \"abc\") \"a_\")", "false" },
          { "(like (string \"\\c3\\a9\") \"_\")", "true" },
          { "(like (string \"\\f0\\9f\\98\\80\") \"__\")", "true" },
          { "(like (string \"\") \"%%\")", "true" },
          { "(like (string \"a%\") \"a\\5c%\")", "true" },
          { "(like (string \"ab\") \"a\\5c%\")", "false" });
}

TEST(expr_casts)
{
    CHECK({ "(cast int (double -2.9))", "-2" },
          { "(cast int (double 1e10))", "2147483647" },
          { "(cast long (double nan))", "0" },
          { "(cast int (long 4294967297))", "1" },
          { "(cast double (float 0.1))", "0.10000000149011612" },
          { "(cast string (double 1e7))", "1.0E7" },
          { "(cast long (string \" 12 \"))", "12" },
          { "(cast long (string \"x\"))", NULL_ROW });
}

TEST(expr_refusals)
{
    static const char *const cases[][2] = {
        { "(= (long 1) (int 1))", "\"=\" does not take" },
        { "(not)", "\"not\" does not take" },
        { "(frob (long 1))", "\"frob\" does not take" },
        { "(long 1)", "must be boolean" },
        { "(int 2147483648)", "not a value of its type" },
        { "(field 64 boolean)", "\"field\" does not take" },
        { "(field 1 boolean)", "has no field 1" },
        { "(field 0 boolean)", "has no field 0" },
        { "(cast boolean (long 1))", "\"cast\" does not take" },
        { "true", "not an expression" },
    };

    rig_read("csv", "", "(size 1)", "(long (at 0))");
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        EXPECT_REFUSAL(cases[i][1], "add 4 (select (input 2) (where %s))",
                       cases[i][0]);
    }
}

TEST(expr_limits)
{
    rig_read("csv", "", "(size 1)", "(long (at 0))");
    RIG_CHANGE("add 4 (select (input 2) (where (and %s)))",
               repeat(YES, WEIR_MAX_STEPS + 1));
    EXPECT_REFUSAL("more than 1024 steps",
                   "add 4 (select (input 2) (where (and %s)))",
                   repeat(YES, WEIR_MAX_STEPS + 2));
    EXPECT_REFUSAL("nested more than 160", "add 4 (select (input 2) (where %s",
                   repeat("(not ", 10000));
    EXPECT_REFUSAL("up to 256 bytes", "add 4 (select (input 2) "
                   "(where (like (string \"\") \"%s\")))", repeat("%", 257));
}
