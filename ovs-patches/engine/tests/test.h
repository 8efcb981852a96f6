#ifndef WEIR_TESTS_TEST_H
#define WEIR_TESTS_TEST_H 1

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

/* It needs the headers above. */
#include <cmocka.h>

void test_register(const char *name, CMUnitTestFunction);

#define TEST(NAME)                                                          \
    static void NAME(void **);                                              \
    __attribute__((constructor)) static void                                \
    register_##NAME(void)                                                   \
    {                                                                       \
        test_register(#NAME, NAME);                                         \
    }                                                                       \
    static void                                                             \
    NAME(void **state WEIR_UNUSED)

/* The datagram gives this output, and nothing is left of it. */
#define EXPECT(DATAGRAM, OUTPUT) EXPECT_REST(DATAGRAM, OUTPUT, "")
#define EXPECT_REST(DATAGRAM, OUTPUT, REST)                                 \
    (assert_string_equal(rig_send(DATAGRAM), OUTPUT),                       \
     assert_string_equal(rig.rest, REST))

/* The datagram gives no row, goes on whole, and the source counts it once. */
#define EXPECT_DROP(DATAGRAM, COUNTER)                                      \
    do {                                                                    \
        uint64_t before = rig_count(1, COUNTER);                            \
                                                                            \
        EXPECT_REST(DATAGRAM, "", DATAGRAM);                                \
        assert_int_equal(rig_count(1, COUNTER), before + 1);                \
    } while (0)

#define EXPECT_REFUSAL(REASON, ...)                                         \
    do {                                                                    \
        assert_false(rig_try(__VA_ARGS__));                                 \
        if (!strstr(rig.error.text, REASON)) {                              \
            assert_string_equal(rig.error.text, REASON);                    \
        }                                                                   \
    } while (0)

/* Replaces the encoder that rig_read() made. */
#define WRITE_AS(CLAUSES) \
    RIG_CHANGE("add 3 (encode (input 2) %s " RIG_ROUTE ")", CLAUSES)

/* Returns 'text', 'n' times.  The next call overwrites it. */
const char *repeat(const char *text, size_t n);

#endif /* test.h */
