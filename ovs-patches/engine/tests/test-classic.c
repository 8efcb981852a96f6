#include "test.h"

#include <inttypes.h>
#include <pthread.h>

#include "classic.h"

TEST(classic_records)
{
    rig_read("classic", "", "",
             "(string (at 0)) (long (at 1)) (long (at 2)) (long (at 3))");
    EXPECT("EVNT,ABCDEFGHIJKLMNOP,-9223372036854775808,+2,3\r\nEVNT,a b,0,0,0",
           "ABCDEFGHIJKLMNOP,-9223372036854775808,2,3\na b,0,0,0\n");
    EXPECT_DROP("hello", WEIR_UNMATCHED);
    EXPECT_DROP("EVNT,ABCDEFGHIJKLMNOPQ,1,2,3", WEIR_MALFORMED);
    EXPECT_DROP("EVNT,,1,2,3", WEIR_MALFORMED);
    EXPECT_DROP("EVNT,A,1,2", WEIR_MALFORMED);
    EXPECT_DROP("EVNT,A,1,2,", WEIR_MALFORMED);
    EXPECT_DROP("EVNT,A,1.0,2,3", WEIR_MALFORMED);
    EXPECT_DROP("EVNT,A,9223372036854775808,2,3", WEIR_MALFORMED);
}

TEST(classic_encoder)
{
    rig_read("csv", "", "(size 2)", "(string (at 0)) (long (at 1))");
    WRITE_AS("(format classic) (columns (key \"\" (field 0 string)) "
             "(key \"\" (field 1 long)) (key \"\" (int 2)) "
             "(key \"\" (long 3)))");
    EXPECT("\"a,\nb\",1\nA,\nABCDEFGHIJKLMNOPQ,1", "EVNT,a__b,1,2,3\n");
    assert_int_equal(rig_count(3, WEIR_UNENCODABLE), 2);
}

static int64_t
random_long(void)
{
    return (int64_t) rig_random() >> rig_below(64);
}

/* Types have every length and every character that they may have. */
TEST(classic_decoding_undoes_encoding)
{
    rig_read("classic", "", "",
             "(string (at 0)) (long (at 1)) (long (at 2)) (long (at 3))");
    WRITE_AS("(format classic) (columns (key \"\" (field 0 string)) "
             "(key \"\" (field 1 long)) (key \"\" (field 2 long)) "
             "(key \"\" (field 3 long)))");
    for (int trial = 0; trial < 20000; trial++) {
        struct weir_classic_event expected = {
            "", random_long(), random_long(), random_long(),
        };
        struct weir_classic_event actual;
        char line[128];

        for (size_t n = 1 + rig_below(WEIR_CLASSIC_TYPE_LEN); n; n--) {
            char c = (char) (' ' + rig_below('~' - ' '));

            expected.type[n - 1] = (char) (c + (c >= ','));
        }
        rig_print(line, sizeof line,
                  "EVNT,%.16s,%"PRId64",%"PRId64",%"PRId64"\n", expected.type,
                  expected.attr1, expected.attr2, expected.timestamp);
        EXPECT(line, line);
        assert_int_equal(weir_classic_parse(rig.output, rig.output_size,
                                            &actual), WEIR_CLASSIC_EVENT);
        assert_memory_equal(&actual, &expected, sizeof expected);
    }
}

/* Every number of digits, at the payload's end and before it, and with every
 * byte after them. */
TEST(classic_digits)
{
    static const char digits[] = "9182736450918273645";

    for (int n = 1; n <= (int) strlen(digits); n++) {
        for (int c = 0; c <= UINT8_MAX; c++) {
            struct weir_classic_event event;
            char line[64];

            rig_print(line, sizeof line, "EVNT,A,%.*s,0,%.*s", n, digits, n,
                      digits);

            size_t size = strlen(line);
            int64_t expected = strtoll(line + strlen("EVNT,A,"), NULL, 10);

            line[size] = (char) c;
            assert_int_equal(weir_classic_parse(line, size, &event),
                             WEIR_CLASSIC_EVENT);
            assert_int_equal(event.attr1, expected);
            assert_int_equal(event.timestamp, expected);
            if (!weir_is_digit((char) c)) {
                assert_int_equal(weir_classic_parse(line, size + 1, &event),
                                 !c || c == '\r' || c == '\n'
                                 ? WEIR_CLASSIC_EVENT : WEIR_CLASSIC_GARBLED);
            }
        }
    }
}

TEST(classic_every_byte_at_every_place_of_a_type)
{
    for (size_t i = 0; i < WEIR_CLASSIC_TYPE_LEN; i++) {
        for (int c = 0; c <= UINT8_MAX; c++) {
            char line[] = "EVNT,ABCDEFGHIJKLMNOP,1,2,3";
            struct weir_classic_event event;

            line[strlen("EVNT,") + i] = (char) c;
            assert_int_equal(weir_classic_parse(line, sizeof line - 1, &event),
                             c >= ' ' && c <= '~' && c != ','
                             ? WEIR_CLASSIC_EVENT : WEIR_CLASSIC_GARBLED);
        }
    }
}

#define N_THREADS 4
#define N_STEPS 20000

/* Each step up passes, and the step back after it does not. */
static void *
climb(void *test)
{
    static _Atomic char next_type = 'A';
    struct weir_classic_event events[2] = { { .type = { next_type++ } } };

    events[1] = events[0];
    for (int i = 1; i <= N_STEPS; i++) {
        events[0].attr1 = i;
        events[1].attr1 = i - 1;
        RIG_REQUIRE(weir_test_run(test, events, 2) == 1);
    }
    return NULL;
}

TEST(classic_maximum_is_shared_by_threads)
{
    struct weir_test *test = weir_test_create_maximum(0, WEIR_TEST_NO_WINDOW,
                                                      1);
    uint64_t counters[WEIR_N_COUNTERS];
    pthread_t threads[N_THREADS];

    for (size_t i = 0; i < N_THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, climb, test), 0);
    }
    for (size_t i = 0; i < N_THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    weir_test_read(test, counters);
    weir_test_destroy(test);
    assert_int_equal(counters[WEIR_PASSED], N_THREADS * N_STEPS);
    assert_int_equal(counters[WEIR_FILTERED], N_THREADS * N_STEPS);
}
