/* libFuzzer's entry into the decoder that FUZZ_TARGET names.
 *
 * The first byte of an input picks a variant, and the rest is a datagram.  Its
 * rows go to every encoder.  The rig checks that no record goes uncounted. */

#include <stdio.h>

#include "classic.h"
#include "rig.h"

#define MTU 576

/* Field 0 is always a string, and field 1 a long. */
struct variant {
    const char *target;
    const char *format;
    const char *source;
    const char *schema;
    const char *other_schema;   /* With a discriminator. */
};

#define CSV_SCHEMAS                                                         \
    "(size 7) (fields (string (at 0)) (long (at 1)) (double (at 2)) "       \
    "(float (at 3)) - (int (at 5)) (boolean (at 6)))",                      \
    "(size 3) (fields (string (at 0) (like \"a%b_\")) (long (at 2)))"
#define STATSD_SCHEMAS                                                      \
    "(fields (string (part name)) (long (part time)) "                      \
    "(double (part value)) (string (part type)) (double (part rate)) "      \
    "(boolean (part delta)) (string (part tag) (key \"k\")) "               \
    "(boolean (part tag) (key \"b\")))",                                    \
    "(fields (string (part value)) (long (part tag) (key \"n\")) "          \
    "(string (part name) (like \"a%\")))"
#define BINARY_SCHEMAS                                                      \
    "(size 16) (fields (string (at 0) (width 4) (layout text)) "            \
    "(long (at 4) (width 8) (layout unsigned)) (int (at 1) (width 5)) "     \
    "(double (at 8) (width 8) (layout float) (order little)) "              \
    "(float (at 12) (width 4) (layout float)) (boolean (at 0) (width 1)) "  \
    "(double (at 2) (width 3) (scale 4)))",                                 \
    "(size 9) (fields (string (at 0) (width 1) (layout text) "              \
    "(equals \"A\")) (long (at 1) (width 8) (layout text)))"

static const struct variant variants[] = {
    { "binary", "binary", "(record 16)", BINARY_SCHEMAS },
    { "binary", "binary", "(header 4) (count-at 2) (count-width 2) (length 2)",
      BINARY_SCHEMAS },
    { "binary", "binary", "(length 1) (length-includes-prefix) (order little)",
      BINARY_SCHEMAS },
    { "classic", "classic", "",
      "(fields (string (at 0)) (long (at 1)) (long (at 2)) (long (at 3)))",
      "(fields (string (at 0) (equals \"TEMP\")) (long (at 3)))" },
    { "csv", "csv", "", CSV_SCHEMAS },
    { "csv", "csv", "(separator \" \")", CSV_SCHEMAS },
    { "csv", "csv", "(separator \"\\09\")", CSV_SCHEMAS },
    { "influx", "influx", "",
      "(fields (string (part name)) (long (part time)) (double (key \"v\")) "
      "(string (part tag) (key \"k\")) (string (part field) (key \"s\")) "
      "(boolean (key \"b\")) (int (key \"i\")))",
      "(fields (string (part name) (equals \"a b\")) (long (key \"n\")))" },
    { "json", "json", "",
      "(fields (string (key \"s\")) (long (key \"n\")) (double (key \"d\")) "
      "(float (key \"f\")) (int (key \"i\")) (boolean (key \"b\")))",
      "(fields (string (key \"t\") (equals \"a\")) (long (key \"n\")))" },
    { "packets", "packets", "",
      "(fields (string (at 0)) (long (at 5)) (string (at 1)) (int (at 2)) "
      "(int (at 3)) (int (at 4)) (int (at 6)) (boolean (at 7)) (int (at 12)))",
      "(fields (string (at 1)) (long (at 13)))" },
    { "statsd", "statsd", "", STATSD_SCHEMAS },
    { "statsd", "dogstatsd", "", STATSD_SCHEMAS },
};

#define TEXT "(field 0 string)"
#define NUMBER "(field 1 long)"

/* Each of these writes one line for each row, whatever the text. */
static const char *const encoders[] = {
    "(format json) (columns (key \"s\" " TEXT ") (key \"n\" " NUMBER "))",
    "(format dogstatsd) (columns (name \"\" " TEXT ") (type \"\" " TEXT ") "
    "(value \"\" " TEXT ") (tag \"k\" " TEXT "))",
    "(format influx) (columns (name \"\" " TEXT ") (tag \"k\" " TEXT ") "
    "(field \"s\" " TEXT ") (time \"\" " NUMBER "))",
    "(format classic) (columns (key \"\" " TEXT ") (key \"\" " NUMBER ") "
    "(key \"\" " NUMBER ") (key \"\" " NUMBER "))",
};
#define FIRST_ENCODER 10

static struct weir_graph *graphs[WEIR_ARRAY_SIZE(variants)];
static size_t n_graphs;

static void
add_graph(const struct variant *v)
{
    RIG_CHANGE("add 1 (source (format %s) (table 0) %s)\n"
               "add 2 (decode (input 1) (format %s) %s)\n"
               "add 3 (decode (input 1) (format %s) %s)\n"
               "add 4 (encode (input 2 3) (mtu %d) " RIG_ROUTE ")\n"
               "add 5 (encode (input 2 3) (mtu %d) (format csv) "
               "(columns (key \"\" " TEXT ")) " RIG_ROUTE ")",
               v->format, v->source, v->format, v->schema, v->format,
               v->other_schema, MTU, MTU);
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(encoders); i++) {
        RIG_CHANGE("add %zu (encode (input 2 3) (mtu %d) %s "
                   "(from 10.0.0.254:1) (to 10.0.0.2:%zu))",
                   FIRST_ENCODER + i, MTU, encoders[i], FIRST_ENCODER + i);
    }
    graphs[n_graphs++] = rig.graph;
    rig.graph = NULL;
}

static uint64_t
count_rows(void)
{
    uint64_t n = 0;

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(encoders); i++) {
        n += rig_count(FIRST_ENCODER + i, WEIR_PASSED);
    }
    return n;
}

static uint64_t
count_lines(void)
{
    uint64_t n = 0;

    for (size_t i = 0; i < rig.n_results; i++) {
        const struct rig_result *result = &rig.results[i];

        RIG_REQUIRE(result->size && result->size <= MTU - 28);
        if (result->to.port < FIRST_ENCODER + WEIR_ARRAY_SIZE(encoders)) {
            for (size_t j = 0; j < result->size; j++) {
                n += result->payload[j] == '\n';
            }
        }
    }
    return n;
}

int LLVMFuzzerTestOneInput(const uint8_t *, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!n_graphs) {
        for (size_t i = 0; i < WEIR_ARRAY_SIZE(variants); i++) {
            if (!strcmp(variants[i].target, FUZZ_TARGET)) {
                add_graph(&variants[i]);
            }
        }
    }
    RIG_REQUIRE(n_graphs);
    if (!size) {
        return 0;
    }
    rig.graph = graphs[data[0] % n_graphs];

    uint64_t before = count_rows();

    rig_send_bytes(data + 1, size - 1);
    RIG_REQUIRE(count_lines() == count_rows() - before);

    /* Single rules give this parser whole payloads, not lines. */
    if (!strcmp(FUZZ_TARGET, "classic")) {
        struct weir_classic_event event;

        RIG_REQUIRE(weir_classic_parse((const char *) data + 1, size - 1,
                                       &event) != WEIR_CLASSIC_EVENT
                    || event.type[0]);
    }
    return 0;
}
