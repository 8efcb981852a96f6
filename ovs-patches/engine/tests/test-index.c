/* Subscriptions with an index get the same rows as without one. */

#include "test.h"

#include "graph.h"

#define N_SUBSCRIPTIONS 300
#define N_DATAGRAMS 40
#define FIELDS "(long (at 0)) (double (at 1)) (string (at 2)) (int (at 3)) " \
               "(float (at 4))"

#define PICK(...)                                                           \
    pick((const char *const[]) { __VA_ARGS__ },                             \
         sizeof(const char *const[]) { __VA_ARGS__ } / sizeof(char *))

static const char *
pick(const char *const choices[], size_t n)
{
    return choices[rig_below(n)];
}

/* Few values, so that they meet, and some that a double cannot tell apart. */
static const char *
random_value(const char *type)
{
    return (!strcmp(type, "string") ? PICK("\"a\"", "\"b\"", "\"\"",
                                           "\"123456789\"")
            : !strcmp(type, "int") ? PICK("-1", "0", "1", "2", "3")
            : !strcmp(type, "long") ? PICK("-1", "0", "1", "2",
                                           "9007199254740992",
                                           "9007199254740993")
            : PICK("-0.0", "0", "0.1", "1", "2", "9007199254740992", "inf",
                   "-inf", "nan"));
}

static void
put_condition(FILE *out)
{
    static const char *const subjects[][2] = {
        { "(field 0 long)", "long" },
        { "(field 1 double)", "double" },
        { "(field 2 string)", "string" },
        { "(field 3 int)", "int" },
        { "(field 4 float)", "float" },
        { "(cast double (field 0 long))", "double" },
        { "(cast long (field 3 int))", "long" },
        { "(cast double (field 4 float))", "double" },
        { "(cast int (field 1 double))", "int" },
        { "(abs (field 3 int))", "int" },
    };
    size_t index = rig_below(WEIR_ARRAY_SIZE(subjects));
    const char *subject = subjects[index][0], *type = subjects[index][1];
    const char *order = PICK("=", "=", "=", "<", "<=", ">", ">=", "is");
    const char *a = random_value(type);
    const char *b = random_value(type);

    switch (rig_below(8)) {
    case 0:
        fprintf(out, "(in %s (set %s %s))", subject, a, b);
        break;
    case 1:
        fprintf(out, "(between %s (%s %s) (%s %s))", subject, type, a,
                type, b);
        break;
    case 2:
        fprintf(out, "(%s (%s %s) %s)", order, type, a, subject);
        break;
    case 3:
        fprintf(out, "(not (%s %s (%s %s)))", order, subject, type, a);
        break;
    default:
        fprintf(out, "(%s %s (%s %s))", order, subject, type, a);
    }
}

/* A "select" with a second input is never indexed.  Operator 4 is silent. */
static void
subscribe(int number)
{
    char where[1024];
    FILE *out = fmemopen(where, sizeof where, "w");

    for (size_t n = 1 + rig_below(4); n; n--) {
        put_condition(out);
    }
    assert_int_equal(fclose(out), 0);
    for (int twin = 0; twin < 2; twin++) {
        int id = 1000 * (1 + twin) + number;

        RIG_CHANGE("add %d (select (input 2 %s) (where %s))\n"
                   "add %d (encode (input %d) (from 10.0.0.254:1) "
                   "(to 10.0.0.2:%d))",
                   id, twin ? "4" : "", where, 10000 + id, id, id);
    }
}

static void
send_random_rows(void)
{
    static const char *const types[] = {
        "long", "double", "string", "int", "float",
    };
    char rows[WEIR_MAX_PAYLOAD];
    FILE *out = fmemopen(rows, sizeof rows, "w");

    for (size_t i = 0; i < 20 * WEIR_ARRAY_SIZE(types); i++) {
        fprintf(out, "%s%c", rig_below(10) ? random_value(types[i % 5]) : "",
                i % 5 < 4 ? ',' : '\n');
    }
    assert_int_equal(fclose(out), 0);
    rig_send(rows);
}

static void
compare_twins(void)
{
    static uint64_t digests[2][1000];

    memset(digests, 0, sizeof digests);
    for (size_t i = 0; i < rig.n_results; i++) {
        const struct rig_result *r = &rig.results[i];
        uint64_t *digest = &digests[r->to.port / 1000 - 1][r->to.port % 1000];

        for (size_t j = 0; j < r->size; j++) {
            *digest = *digest * 31 + (uint8_t) r->payload[j];
        }
    }
    assert_memory_equal(digests[0], digests[1], sizeof digests[0]);
}

TEST(index_equals_no_index)
{
    int n_active = 0;

    rig_read("csv", "", "(size 5)", FIELDS);
    RIG_CHANGE("delete 3\nadd 4 (select (input 2) (where (boolean false)))");
    for (int i = 0; i < N_SUBSCRIPTIONS; i++) {
        subscribe(i);
    }
    assert_non_null(rig.graph->nodes[1].index);

    for (int i = 0; i < N_DATAGRAMS; i++) {
        send_random_rows();
        compare_twins();
        subscribe((int) rig_below(N_SUBSCRIPTIONS));
    }
    for (int i = 0; i < N_SUBSCRIPTIONS; i++) {
        for (int c = WEIR_IN; c <= WEIR_FILTERED; c++) {
            assert_int_equal(rig_count(1000 + i, c), rig_count(2000 + i, c));
        }
        n_active += rig_count(1000 + i, WEIR_PASSED) > 0;
    }
    assert_true(n_active > N_SUBSCRIPTIONS / 2);
}
