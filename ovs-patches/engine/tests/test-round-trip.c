/* Random rows through each encoder and back through its decoder. */

#include "test.h"

#include <inttypes.h>
#include <math.h>

#define N_TRIALS 3000

/* All that is special to some format, and a whole record of each. */
static const char *const hostile[] = {
    ",", ";", " ", "\t", "\n", "\r", "\"", "\\", "=", ":", "|", "#", "@", "[",
    "]", "{", "}", "_e{", "_sc", "a", "1", "\xc3\xa9", "\x01", "x:1|c",
    "m n=1i", "{\"n\":1}", "EVNT,A,1,2,3",
};

/* What a format without escapes can hold. */
static const char *const tame[] = { "a", "Z", "7", ".", "-", "_", "/" };

struct format {
    const char *name;
    const char *options;        /* Of the source and the encoder. */
    const char *size;
    const char *fields;         /* A string, a long, a double, a string. */
    const char *columns;
    bool escapes;               /* Does every string come back the same? */
};

#define COLUMNS(A, B, C, D, MORE)                                           \
    "(" A " (field 0 string)) (" B " (field 1 long)) "                      \
    "(" C " (field 2 double)) (" D " (field 3 string)) " MORE
#define KEYS COLUMNS("key \"a\"", "key \"n\"", "key \"d\"", "key \"b\"", "")
#define CELLS "(string (at 0)) (long (at 1)) (double (at 2)) (string (at 3))"
#define STATSD(NAME)                                                        \
    { NAME, "", "", "(string (part name)) (long (part time)) "              \
      "(double (part value)) (string (part tag) (key \"b\"))",              \
      COLUMNS("name \"\"", "time \"\"", "value \"\"", "tag \"b\"",          \
              "(type \"\" (string \"ms\"))"), false }

static const struct format formats[] = {
    { "csv", "", "(size 4)", CELLS, KEYS, true },
    { "csv", "(separator \" \")", "(size 4)", CELLS, KEYS, true },
    { "csv", "(separator \"-\")", "(size 4)", CELLS, KEYS, true },
    { "json", "", "", "(string (key \"a\")) (long (key \"n\")) "
      "(double (key \"d\")) (string (key \"b\"))", KEYS, true },
    { "influx", "", "", "(string (part name)) (long (key \"n\")) "
      "(double (key \"d\")) (string (key \"b\"))",
      COLUMNS("name \"\"", "field \"n\"", "field \"d\"", "field \"b\"",
              "(tag \"t\" (field 3 string))"), false },
    STATSD("statsd"),
    STATSD("dogstatsd"),
};

static void
put_random_string(FILE *out, bool is_hostile)
{
    fputc('"', out);
    for (size_t n = 1 + rig_below(5); n; n--) {
        for (const char *p = (is_hostile
                              ? hostile[rig_below(WEIR_ARRAY_SIZE(hostile))]
                              : tame[rig_below(WEIR_ARRAY_SIZE(tame))]);
             *p; p++) {
            fprintf(out, *p == '"' ? "\"\"" : "%c", *p);
        }
    }
    fputc('"', out);
}

static void
make_row(char *row, size_t size, bool is_hostile)
{
    union { uint64_t bits; double d; } any = { rig_random() };
    FILE *out = fmemopen(row, size, "w");

    put_random_string(out, is_hostile);
    fprintf(out, ",%"PRId64",%.17g,", (int64_t) rig_random() >> rig_below(64),
            isfinite(any.d) ? any.d : 0);
    put_random_string(out, is_hostile);
    fputc('\n', out);
    assert_int_equal(fclose(out), 0);
}

static struct weir_graph *
take_graph(void)
{
    struct weir_graph *graph = rig.graph;

    rig.graph = NULL;
    return graph;
}

static void
show(const char *columns)
{
    RIG_CHANGE("add 3 (encode (input 2) (format json) (columns %s) "
               RIG_ROUTE ")", columns);
}

/* Two random rows must come back as two rows that agree in 'columns'. */
static void
check_round_trip(const struct format *f, bool is_hostile, const char *columns)
{
    struct weir_graph *graphs[3];

    rig_read("csv", "", "(size 4)", CELLS);
    show(columns);
    graphs[0] = take_graph();
    rig_read("csv", "", "(size 4)", CELLS);
    RIG_CHANGE("add 3 (encode (input 2) (format %s) %s (columns %s) "
               RIG_ROUTE ")", f->name, f->options, f->columns);
    graphs[1] = take_graph();
    rig_read(f->name, f->options, f->size, f->fields);
    show(columns);
    graphs[2] = take_graph();

    for (int trial = 0; trial < N_TRIALS; trial++) {
        char rows[1024], expected[2048];

        make_row(rows, sizeof rows / 2, is_hostile);
        make_row(rows + strlen(rows), sizeof rows / 2, is_hostile);
        rig.graph = graphs[0];
        rig_print(expected, sizeof expected, "%s", rig_send(rows));
        assert_int_equal(rig_count(3, WEIR_PASSED), 2 * (trial + 1));
        rig.graph = graphs[1];
        rig_print(rows, sizeof rows, "%s", rig_send(rows));
        rig.graph = graphs[2];
        EXPECT(rows, expected);
    }
    weir_graph_destroy(graphs[0]);
    weir_graph_destroy(graphs[1]);
}

TEST(decoding_undoes_encoding)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(formats); i++) {
        check_round_trip(&formats[i], formats[i].escapes, KEYS);
    }
}

TEST(strings_cannot_forge_a_record_or_a_field)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(formats); i++) {
        check_round_trip(&formats[i], true, "(key \"n\" (field 1 long)) "
                                            "(key \"d\" (field 2 double))");
    }
}
