#include "test.h"

#include <stdlib.h>

#define SUM "(window (input 2) (takes (row long)) (aggregates (sum 0)))"
#define GRAPH                                                               \
    "add 1 (source (format csv) (table 0))\n"                               \
    "add 2 (decode (input 1) (format csv) (size 1) (fields (long (at 0))))\n" \
    "add 4 " SUM "\n"                                                       \
    "add 3 (encode (input 4) (format csv) "                                 \
    "(columns (key \"\" (field 1 long))) " RIG_ROUTE ")\n"

static char written[4096];

static const char *
take_samples(void)
{
    FILE *out = fmemopen(written, sizeof written, "w");

    *written = '\0';
    weir_graph_take_samples(rig.graph, out);
    assert_int_equal(fclose(out), 0);
    return written;
}

static struct weir_graph *
trace(const char *request)
{
    FILE *out = fmemopen(written, sizeof written, "w");
    struct weir_graph *graph = weir_trace(1, request, rig.now, out,
                                          &rig.error);

    assert_int_equal(fclose(out), 0);
    return graph;
}

TEST(samples_stop_at_the_number_wanted)
{
    rig_read("csv", "", "(size 2)", "(string (at 0)) (double (at 1))");
    rig_send("early,1");
    weir_graph_want_samples(rig.graph, 2, 2);
    EXPECT("\xff,NaN\nb,2\nc,3", "\xff,\nb,2.0\nc,3.0\n");
    assert_string_equal(
        take_samples(),
        "row 0x2 1700000000000 xff2c4e614e0a {\"0\":\"\xef\xbf\xbd\","
        "\"1\":null}\n"
        "row 0x2 1700000000000 x622c320a {\"0\":\"b\",\"1\":2.0}\n");
    rig_send("d,4");
    assert_string_equal(take_samples(), "");
}

TEST(samples_read_no_further_field)
{
    rig_reset();
    RIG_CHANGE("add 1 (source (format csv) (table 0))\n"
               "add 2 (decode (input 1) (format csv) (size 2) "
               "(fields - (long (at 1))))");
    weir_graph_want_samples(rig.graph, 2, 9);
    rig_send("x,7");
    assert_string_equal(take_samples(),
                        "row 0x2 1700000000000 x782c37 {\"1\":7}\n");
}

TEST(trace_works_on_a_copy_of_the_state)
{
    char request[2048];

    rig_reset();
    RIG_CHANGE(GRAPH);
    EXPECT("5", "5\n");

    char *exported = rig_export(4);

    rig_print(request, sizeof request,
              "weir-trace 1\ndatagram x320a78\nend\n\n" GRAPH "\n4\n%s",
              exported);
    free(exported);

    struct weir_graph *graph = trace(request);
    struct weir_operator_info source;

    assert_non_null(graph);
    assert_non_null(strstr(written, "result 10.0.0.2:9000 x370a\n"));
    assert_non_null(strstr(written, " {\"0\":2,\"1\":7}\nrest x78\n"));
    assert_true(weir_graph_describe_id(graph, 1, &source));
    assert_int_equal(source.counters[WEIR_IN], 2);
    weir_graph_destroy(graph);
    EXPECT("1", "6\n");
}

TEST(trace_refuses_what_is_incomplete)
{
    static const char *const requests[] = {
        "",
        "weir-trace 1\nend\n\n" GRAPH,
        "weir-trace 1\ndatagram -\nend\n\n" GRAPH,
        "weir-trace 1\ndatagram x31\nend\n",
        "weir-trace 1\ndatagram x31\nend\n\n" GRAPH "\n4",
        "weir-trace 2\ndatagram x31\nend\n\n" GRAPH,
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(requests); i++) {
        *rig.error.text = '\0';
        assert_null(trace(requests[i]));
        assert_true(*rig.error.text);
    }
}
