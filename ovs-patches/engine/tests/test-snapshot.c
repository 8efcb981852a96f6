/* Exported state.  The files in tests/states are of a released format, so they
 * must open in every later version, and never change. */

#include "test.h"

#include "state-rig.h"

static const struct {
    const char *file;
    const char *definition, *columns;
    const char *before;
    const char *after;
    const char *output;         /* For 'after', and the next second. */
} cases[] = {
    {
        "tests/states/1-tallies", TALLIES(""),
        COLUMN(2, long) COLUMN(3, long) COLUMN(4, long) COLUMN(5, string),
        "a,1\na,2\n,4\n", "a,2\n", "5,2,2,a\n4,1,1,\n",
    }, {
        "tests/states/1-events", LATEST_EVENTS(""),
        COLUMN(2, long) COLUMN(3, long) COLUMN(4, long),
        "a,9\na,2\nb,4\n", "a,3\n", "4,2,2\n",
    }, {
        "tests/states/1-join", ENRICH(""), KEY_AND(3, long),
        "a,-1\nb,-2\n", "b,1\n", "b,-2\n",
    }, {
        "tests/states/1-pattern", UNANSWERED(""), KEY_AND(1, long),
        "a,1\nb,2\n", "a,-1\nc,3\n", "b,2\nc,3\n",
    },
};

static char *
read_file(const char *name)
{
    char *text = weir_calloc(4096, 1);
    FILE *file = fopen(name, "r");

    RIG_REQUIRE(file && fread(text, 1, 4095, file) && !fclose(file));
    return text;
}

static void
expect_rest(size_t i)
{
    char output[256];

    rig_print(output, sizeof output, "%s", rig_send(cases[i].after));
    rig_print(strchr(output, 0), sizeof output - strlen(output), "%s",
              rig_wait_until(RIG_EPOCH + 1000));
    assert_string_equal(output, cases[i].output);
}

TEST(snapshot_carries_on)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        rig_keep(cases[i].definition, cases[i].columns);
        rig_send(cases[i].before);

        char *exported = rig_export(STATE);

        rig_keep(cases[i].definition, cases[i].columns);
        assert_true(rig_try_import(STATE, exported));
        expect_rest(i);
        free(exported);
    }
}

TEST(snapshot_of_version_1_opens)
{
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        char *stored = read_file(cases[i].file);

        rig_keep(cases[i].definition, cases[i].columns);
        assert_true(rig_try_import(STATE, stored));
        expect_rest(i);
        free(stored);
    }
}

TEST(snapshot_that_is_refused_changes_nothing)
{
    char *stored = read_file(cases[0].file);

    rig_keep(SUM_BY_KEY(""), KEY_AND(2, long));
    EXPECT("a,1\n", "a,1\n");
    assert_false(rig_try_import(STATE, stored));
    assert_non_null(strstr(rig.error.text, "of another definition"));
    assert_false(rig_try_import(STATE, "weir-state 2\n"));
    assert_non_null(strstr(rig.error.text, "needs a later Weir"));
    assert_false(rig_try_import(1, stored));
    EXPECT("a,1\n", "a,2\n");
    free(stored);
}
