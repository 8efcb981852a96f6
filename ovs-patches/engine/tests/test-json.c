#include "test.h"

static void
read_json(void)
{
    rig_read("json", "", "", "(string (key \"s\")) (long (key \"n\")) "
             "(double (key \"d\")) (boolean (key \"b\"))");
}

TEST(json_any_order_and_missing_keys)
{
    read_json();
    EXPECT("{\"b\":true,\"d\":-1.5E+2,\"n\":1e3,\"s\":\"x\"}\n"
           "{\"n\":null}\n{}", "x,1000,-150.0,true\n,,,\n,,,\n");
}

TEST(json_unknown_and_nested_keys_are_skipped)
{
    read_json();
    EXPECT("{\"o\":{\"n\":1,\"x\":[\"}]\\\"\",{}]},\"nn\":2,\"n\":3,\"N\":4}",
           ",3,,\n");
    EXPECT_DROP("{\"n\":{\"n\":1}}", WEIR_MALFORMED);
}

TEST(json_last_duplicate_wins)
{
    read_json();
    EXPECT("{\"n\":\"x\",\"n\":2}", ",2,,\n");
}

TEST(json_escapes)
{
    read_json();
    EXPECT("{\"\\u0073\":\"\\u00e9\\/\\t\\\\\\ud83d\\ude00\\ud83d.\"}",
           "\xc3\xa9/\t\\\xf0\x9f\x98\x80\xef\xbf\xbd.,,,\n");
    EXPECT_DROP("{\"s\":\"\\x\"}", WEIR_MALFORMED);
    EXPECT_DROP("{\"s\":\"\\u12\"}", WEIR_MALFORMED);
}

TEST(json_values_take_the_fields_type)
{
    read_json();
    EXPECT("{\"s\":12.50,\"n\":\"7\",\"d\":3}", "12.50,7,3.0,\n");
    EXPECT("{\"d\":NaN}\n{\"d\":1e999}", ",,,\n,,,\n");
    assert_int_equal(rig_count(2, WEIR_NON_FINITE), 2);
}

TEST(json_objects_span_and_share_lines)
{
    read_json();
    EXPECT(" {\r\n \"n\" : 1\r\n}\r\n{\"n\":2} {\"n\":3}{\"n\":4}",
           ",1,,\n,2,,\n,3,,\n,4,,\n");
}

TEST(json_bad_records)
{
    read_json();
    EXPECT_REST("{\"n\":1\n{\"n\":2}\n", ",2,,\n", "{\"n\":1\n");
    EXPECT_DROP("[{\"n\":1}]", WEIR_MALFORMED);
    EXPECT_DROP("{\"n\":1,}", WEIR_MALFORMED);
    EXPECT_DROP("{\"n\" 1}", WEIR_MALFORMED);
    EXPECT_DROP("{\"n\":1} x", WEIR_MALFORMED);
    EXPECT_DROP(repeat("{\"a\":[", 1500), WEIR_MALFORMED);
}

TEST(json_encoder)
{
    rig_read("csv", "", "(size 2)", "(string (at 0)) (double (at 1))");
    WRITE_AS("(format json) (columns (key \"a\\22\" (field 0 string)) "
             "(key \"r\" (/ (double 1) (field 1 double))))");
    EXPECT("\"\"\"\\\n\x01\xc3\xa9\xff\",4\n,0",
           "{\"a\\\"\":\"\\\"\\\\\\n\\u0001\xc3\xa9\xef\xbf\xbd\",\"r\":0.25}"
           "\n{\"a\\\"\":null,\"r\":null}\n");
    assert_int_equal(rig_count(3, WEIR_NON_FINITE), 1);
}
