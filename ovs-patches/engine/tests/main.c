/* Runs every TEST, or those that match the pattern in the first argument. */

#include "test.h"

#define MAX_TESTS 512

static struct CMUnitTest tests[MAX_TESTS];
static size_t n_tests;

static int
tear_down(void **state WEIR_UNUSED)
{
    rig_reset();
    return 0;
}

void
test_register(const char *name, CMUnitTestFunction function)
{
    RIG_REQUIRE(n_tests < MAX_TESTS);
    tests[n_tests++] = (struct CMUnitTest) {
        .name = name, .test_func = function, .teardown_func = tear_down,
    };
}

const char *
repeat(const char *text, size_t n)
{
    static char buffer[1 << 16];
    struct weir_writer w = { buffer, buffer + sizeof buffer, false };

    while (n--) {
        weir_put_cstr(&w, text);
    }
    weir_put_char(&w, '\0');
    RIG_REQUIRE(!w.overflow);
    return buffer;
}

int
main(int argc, char *argv[])
{
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return _cmocka_run_group_tests("engine", tests, n_tests, NULL, NULL) != 0;
}
