#include "test.h"

#define METRIC "(string (part name)) (double (part value)) "
#define TAG(TYPE, KEY) "(" #TYPE " (part tag) (key \"" #KEY "\"))"

static void
read_statsd(const char *fields)
{
    rig_read("statsd", "", "", fields);
}

TEST(statsd_several_metrics_in_a_datagram)
{
    read_statsd(METRIC);
    EXPECT("a:1|c\nb:7|g", "a,1.0\nb,7.0\n");
    EXPECT_REST("garbage\nb:7|g", "b,7.0\n", "garbage\n");
}

TEST(statsd_newlines_are_optional)
{
    read_statsd(METRIC);
    EXPECT("a:1|c\n", "a,1.0\n");
    EXPECT("\n\na:1|c\n\nb:2|c", "a,1.0\nb,2.0\n");
    assert_int_equal(rig_count(1, WEIR_IN), 3);
}

TEST(statsd_crlf)
{
    read_statsd(METRIC "(string (part type))");
    EXPECT("a:5|g\r\n", "a,5.0,g\n");
}

TEST(statsd_rate_is_a_field_and_scales_nothing)
{
    read_statsd(METRIC "(double (part rate))");
    EXPECT("hits:3|c|@0.25\nrt:40|ms|@0.25\nn:1|c",
           "hits,3.0,0.25\nrt,40.0,0.25\nn,1.0,1.0\n");
    EXPECT("g:2|g|@0.25\ns:2|s|@0.25", "g,2.0,1.0\ns,,1.0\n");
}

TEST(statsd_signed_gauges_differ_by_dialect)
{
    static const char lines[] = "q:10|g\nq:-4|g\nq:+4|g\nq:0|g";

    read_statsd(METRIC "(boolean (part delta))");
    EXPECT(lines, "q,10.0,false\nq,-4.0,true\nq,4.0,true\nq,0.0,false\n");
    rig_read("dogstatsd", "", "", METRIC "(boolean (part delta))");
    EXPECT(lines, "q,10.0,false\nq,-4.0,false\nq,4.0,false\nq,0.0,false\n");
}

TEST(statsd_negative_and_fractional_counters)
{
    read_statsd(METRIC "(boolean (part delta))");
    EXPECT("jobs:-1|c\ncost:0.5|c", "jobs,-1.0,false\ncost,0.5,false\n");
}

TEST(statsd_timers_with_six_places)
{
    read_statsd("(long (part value))");
    EXPECT("rt:12.000000|ms", "12\n");
    EXPECT_DROP("rt:12.500000|ms", WEIR_MALFORMED);
}

TEST(statsd_number_forms)
{
    read_statsd("(double (part value)) (double (part rate))");
    EXPECT("p:1e-05|g\np:0.30000000000000004|g\np:1|c|@1e-05",
           "0.00001,1.0\n0.30000000000000004,1.0\n1.0,0.00001\n");
    EXPECT("p:nan|g\np:NaN|g\np:-inf|g", ",1.0\n,1.0\n,1.0\n");
    assert_int_equal(rig_count(2, WEIR_NON_FINITE), 3);
}

TEST(statsd_set_members_are_text)
{
    rig_read("dogstatsd", "", "", "(string (part value))");
    EXPECT("seen:bob|s\nseen:fe80::1|s", "bob\nfe80::1\n");
    read_statsd(METRIC);
    EXPECT("seen:bob|s", "seen,\n");
}

TEST(statsd_types)
{
    read_statsd("(string (part type))");
    EXPECT("a:1|c\na:1|g\na:1|ms\na:1|s\na:1|h\na:1|d\na:1|kv",
           "c\ng\nms\ns\nh\nd\nkv\n");
    EXPECT_DROP("a:1", WEIR_MALFORMED);
    EXPECT_DROP("a:1|", WEIR_MALFORMED);
    EXPECT_DROP("a:|c", WEIR_MALFORMED);
    EXPECT_DROP(":1|c", WEIR_MALFORMED);
}

TEST(statsd_packed_values_share_their_sections)
{
    read_statsd(METRIC "(double (part rate))" TAG(string, dc));
    EXPECT("rt:3:9:4|d|@0.5|#dc:x",
           "rt,3.0,0.5,x\nrt,9.0,0.5,x\nrt,4.0,0.5,x\n");
    WRITE_AS("");
    EXPECT("rt:3:9|d|#dc:x", "rt:3|d|#dc:x\nrt:9|d|#dc:x\n");
}

TEST(statsd_packed_values_with_types_of_their_own)
{
    read_statsd(METRIC "(string (part type)) (double (part rate))");
    EXPECT("job:1|c:250|ms", "job,1.0,c,1.0\njob,250.0,ms,1.0\n");
    EXPECT("job:1|c|@0.5:2|ms", "job,1.0,c,0.5\njob,2.0,ms,1.0\n");
}

TEST(statsd_packed_line_goes_on_unless_all_of_it_is_taken)
{
    read_statsd(METRIC "(string (part type) (equals \"c\"))");
    EXPECT_REST("a:1|c\njob:1|c:250|ms\nb:2:3|c",
                "a,1.0,c\njob,1.0,c\nb,2.0,c\nb,3.0,c\n", "job:1|c:250|ms\n");
}

TEST(statsd_packed_line_longer_than_a_chunk)
{
    char line[WEIR_MAX_PAYLOAD];

    read_statsd("(long (part value))");
    rig_print(line, sizeof line, "%.1000s", repeat("n", 1000));
    rig_print(line + 1000, sizeof line - 1000, "%s|d", repeat(":7", 4000));
    EXPECT(line, repeat("7\n", 4000));
}

TEST(statsd_tags)
{
    read_statsd(TAG(string, peer) TAG(boolean, canary) TAG(string, zone));
    EXPECT("a:1|c|#zone:n1,canary,peer:db:5432", "db:5432,true,n1\n");
    EXPECT("a:1|c|#peer:db,zoned:x,zone:n2", "db,,n2\n");
}

TEST(statsd_sections_after_the_tags)
{
    read_statsd(TAG(string, k) "(string (part type)) (long (part time))");
    EXPECT("a:1|c|#k:v|c:in-42|e:it-false,cn-web|T1700000000|card:low\n"
           "a:1|g|c:in-42|card:low|T17|#k:w", "v,c,1700000000\nw,g,17\n");
}

TEST(statsd_tags_inside_the_name)
{
    read_statsd(METRIC TAG(string, zone));
    EXPECT("a,zone=n1:1|c\na#zone=n1:1|c\na[zone=n1]:1|c\na[x=1,zone=n1]b:1|c",
           "a,1.0,n1\na,1.0,n1\na,1.0,n1\nab,1.0,n1\n");
}

TEST(statsd_events_and_service_checks_go_on)
{
    read_statsd(METRIC);
    EXPECT_DROP("_e{2,4}:up|done", WEIR_UNMATCHED);
    EXPECT_DROP("_sc|db|0", WEIR_UNMATCHED);
}

TEST(statsd_client_telemetry_goes_on)
{
    read_statsd("(string (part name) (like \"app.%\"))");
    EXPECT_REST("datadog.dogstatsd.client.metrics:9|c|#client:go\napp.a:1|c",
                "app.a\n",
                "datadog.dogstatsd.client.metrics:9|c|#client:go\n");
    assert_int_equal(rig_count(1, WEIR_UNMATCHED), 1);
}

TEST(statsd_aggregated_count_is_one_event)
{
    read_statsd(METRIC);
    EXPECT("hits:500|c", "hits,500.0\n");
}

TEST(statsd_names_are_not_rewritten)
{
    char line[1024];

    read_statsd("(string (part name))");
    EXPECT("my app/x\\y:1|c", "my app/x\\y\n");
    rig_print(line, sizeof line, "%s:1|c", repeat("n", 1000));
    assert_int_equal(strlen(rig_send(line)), 1001);
}

#define OUTPUTS                                                             \
    "(columns (name \"\" (field 0 string)) (value \"\" (field 1 long)) "    \
    "(type \"\" (field 2 string)) (delta \"\" (field 3 boolean)) "          \
    "(tag \"k\" (field 4 string)) (rate \"\" (field 5 double)))"

TEST(statsd_encoder)
{
    rig_read("csv", "", "(size 6)", "(string (at 0)) (long (at 1)) "
             "(string (at 2)) (boolean (at 3)) (string (at 4)) "
             "(double (at 5))");
    WRITE_AS("(format statsd) " OUTPUTS);
    EXPECT("a,1,c,,v,0.5\na,4,g,t,,1\na,-4,g,t,,",
           "a:1|c|@0.5|#k:v\na:+4|g\na:-4|g\n");
    EXPECT("a,-4,g,f,,", "a:0|g\na:-4|g\n");
    EXPECT("\"a:9|c\nb\",1,c,,\"x,y|z\",", "a_9_c_b:1|c|#k:x_y_z\n");
    EXPECT(",1,c,,,\na,,c,,,\na,1,,,,", "");
    assert_int_equal(rig_count(3, WEIR_UNENCODABLE), 3);

    WRITE_AS("(format dogstatsd) " OUTPUTS);
    EXPECT("a,-4,g,f,,", "a:-4|g\n");
}
