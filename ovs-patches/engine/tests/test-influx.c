#include "test.h"

#define NAME "(string (part name)) "
#define TIME "(long (part time)) "
#define TAG(KEY) "(string (part tag) (key \"" KEY "\"))"
#define FIELD(TYPE, KEY) "(" #TYPE " (part field) (key \"" KEY "\"))"

static void
read_influx(const char *fields)
{
    rig_read("influx", "", "", fields);
}

TEST(influx_tags_and_time_are_optional)
{
    read_influx(NAME FIELD(long, "v") TIME);
    EXPECT("m v=1,w=2\nm v=2 7\nm v=3\nm v=4", "m,1,\nm,2,7\nm,3,\nm,4,\n");
    EXPECT_DROP("m", WEIR_MALFORMED);
    EXPECT_DROP("m,t=1", WEIR_MALFORMED);
    EXPECT_DROP("m v=", WEIR_MALFORMED);
    EXPECT_DROP("m v=1,", WEIR_MALFORMED);
}

TEST(influx_suffixes)
{
    read_influx(FIELD(double, "a") FIELD(long, "b") FIELD(long, "c"));
    EXPECT("m a=7,b=-7i,c=7u\nm a=7i,b=7", "7.0,-7,7\n7.0,7,\n");
    EXPECT("m c=9223372036854775807u", ",,9223372036854775807\n");
    EXPECT_DROP("m c=9223372036854775808u", WEIR_MALFORMED);
    EXPECT("m a=18446744073709551615u", "18446744073709552000.0,,\n");
}

TEST(influx_floats)
{
    read_influx(FIELD(double, "a") FIELD(double, "b"));
    EXPECT("m a=-2.5e-3,b=4.E+2\nm a=.5", "-0.0025,400.0\n0.5,\n");
}

TEST(influx_booleans)
{
    read_influx(FIELD(boolean, "b"));
    EXPECT("m b=t\nm b=T\nm b=true\nm b=True\nm b=TRUE", repeat("true\n", 5));
    EXPECT("m b=f\nm b=F\nm b=false\nm b=False\nm b=FALSE",
           repeat("false\n", 5));
    EXPECT_DROP("m b=\"true\"", WEIR_MALFORMED);
}

TEST(influx_strings_hide_delimiters)
{
    read_influx(FIELD(long, "v") FIELD(string, "note"));
    EXPECT("m note=\"a, v=9 \\\"x\\\"\",v=2", "2,\"a, v=9 \"\"x\"\"\"\n");
    EXPECT("m note=\"a\\\\\",v=3\nm note=\"\\n\"", "3,a\\\n,\\n\n");
}

TEST(influx_escapes_in_names)
{
    read_influx(NAME TAG("room") TAG("a=b") FIELD(long, "c d"));
    EXPECT("air\\ temp,room=lab\\ 1\\,east,a\\=b=x\\=y c\\ d=3",
           "air temp,\"lab 1,east\",x=y,3\n");
    EXPECT("a=b\\=c v=1", "a=b\\=c,,,\n");
}

TEST(influx_other_backslashes_are_data)
{
    read_influx(TAG("dir"));
    EXPECT("m,dir=C:\\data v=1", "C:\\data\n");
}

TEST(influx_quotes_in_tags_are_data)
{
    read_influx(TAG("h"));
    EXPECT("m,h=\"a\" v=1\nm,h=\"b v=2\nm,h=c v=3",
           "\"\"\"a\"\"\"\n\"\"\"b\"\nc\n");
}

TEST(influx_position_means_nothing)
{
    read_influx(FIELD(long, "a") FIELD(long, "b") TAG("x") TAG("y"));
    EXPECT("m,x=p,y=q a=1,b=2\nm,y=q,x=p b=2,a=1\nm,y=q b=2",
           "1,2,p,q\n1,2,p,q\n,2,,q\n");
}

TEST(influx_whole_keys_in_the_right_section)
{
    read_influx(FIELD(long, "v") TAG("v"));
    EXPECT("m,v=east maxv=9,v=2,vv=3", "2,east\n");
    read_influx("(long (key \"v\")) (string (key \"t\"))");
    EXPECT("m,v=east,t=x maxv=9,v=2", "2,x\n");
}

TEST(influx_timestamps)
{
    read_influx(TIME);
    EXPECT("m v=1 1700000000123456789\nm v=1 1700000000\nm v=1 -5",
           "1700000000123456789\n1700000000\n-5\n");
    EXPECT_DROP("m v=1 9223372036854775808", WEIR_MALFORMED);
    EXPECT_DROP("m v=1 12x", WEIR_MALFORMED);
}

TEST(influx_goes_on_after_a_bad_line)
{
    read_influx(FIELD(long, "v"));
    EXPECT("m v=1\nm v=2\n", "1\n2\n");
    EXPECT_REST("m v=1\nbad\nm s=\"open\nm v=2", "1\n2\n",
                "bad\nm s=\"open\n");
    assert_int_equal(rig_count(1, WEIR_MALFORMED), 2);
}

TEST(influx_split_point_is_two_events)
{
    read_influx(FIELD(long, "a") FIELD(long, "b") TIME);
    EXPECT("m a=1 5\nm b=2 5\n", "1,,5\n,2,5\n");
}

TEST(influx_crlf)
{
    read_influx(FIELD(string, "s") TIME);
    EXPECT("m v=1 5\r\nm s=\"x\"\r\n", ",5\nx,\n");
}

TEST(influx_newline_in_a_string)
{
    read_influx(FIELD(string, "s") FIELD(long, "v"));
    EXPECT("m s=\"x\ny\",v=1\nm v=2", "\"x\ny\",1\n,2\n");
}

TEST(influx_comments_and_blanks)
{
    read_influx(NAME);
    EXPECT("# a v=1\n\n   b v=1\n  # \"c\n \nd v=1", "b\nd\n");
    assert_int_equal(rig_count(1, WEIR_IN), 2);
}

TEST(influx_measurement_tells_schemas_apart)
{
    read_influx("(string (part name) (equals \"cpu\"))" FIELD(long, "v"));
    EXPECT_REST("mem v=\"x\"\ncpu v=1\n", "cpu,1\n", "mem v=\"x\"\n");
    assert_int_equal(rig_count(1, WEIR_UNMATCHED), 1);
}

TEST(influx_encoder)
{
    rig_read("csv", "", "(size 5)", "(string (at 0)) (string (at 1)) "
             "(string (at 2)) (long (at 3)) (double (at 4))");
    WRITE_AS("(format influx) (columns (name \"\" (field 0 string)) "
             "(field \"s\" (field 2 string)) (tag \"t k\" (field 1 string)) "
             "(field \"n\" (field 3 long)) (time \"\" (field 3 long)) "
             "(field \"d\" (field 4 double)))");
    EXPECT("a b,\"x,y=\",\"q\"\"\\\",5,2",
           "a\\ b,t\\ k=x\\,y\\= s=\"q\\\"\\\\\",n=5i,d=2.0 5\n");
    EXPECT("#m,\"x\n\\\",\"\n\",,", "_#m,t\\ k=x__ s=\"\\n\"\n");
    EXPECT("m,t,,,\n,t,s,1,1", "");
    assert_int_equal(rig_count(3, WEIR_UNENCODABLE), 2);
}
