/* Limits, expiry and the life of state.  That the rows are Esper's is tested
 * in it-tests/oracle. */

#include "test.h"

#include "state-rig.h"

static void
send_keys(int from, int to, int value)
{
    char datagram[WEIR_MAX_PAYLOAD];

    while (from < to) {
        char *p = datagram;

        for (int i = 0; i < 500 && from < to; i++) {
            rig_print(p, 18, "%d,%d\n", from++, value);
            p += strlen(p);
        }
        rig_send(datagram);
    }
}

TEST(state_serves_its_keys_at_the_limit)
{
    rig_keep(SUM_BY_KEY("(limits (keys 2))"), KEY_AND(2, long));
    EXPECT("a,1\nb,2\nc,3\na,4\n", "a,1\nb,2\na,5\n");
    assert_int_equal(rig_count(STATE, WEIR_STATE_FULL), 1);
    assert_int_equal(rig_describe(STATE).keys, 2);
    assert_int_equal(rig_describe(STATE).last_refusal, rig.now);

    RIG_CHANGE("add 4 " SUM_BY_KEY("(limits (keys 3) (kilobytes 2000000))"));
    EXPECT("c,3\na,1\n", "c,3\na,6\n");
}

TEST(state_stays_within_its_bytes)
{
    rig_keep(SUM_BY_KEY("(keep length 3 (by 0)) (limits (kilobytes 256))"),
             KEY_AND(2, long));
    EXPECT("a,1\na,2\na,3\n", "a,1\na,3\na,6\n");
    for (int i = 0; i < 4; i++) {
        send_keys(0, 2000, 1);
    }
    assert_in_range(rig_describe(STATE).bytes, 250 << 10, 257 << 10);
    assert_in_range(rig_count(STATE, WEIR_STATE_FULL), 4000, 7900);
    EXPECT("new,1\na,10\n", "a,15\n");
}

TEST(state_of_a_full_timed_window_moves_on)
{
    rig_keep("(window " ONE_INPUT "(keep ext_timed 10 (timestamp 1)) "
             "(aggregates (count-all)) (row-per-group) "
             "(limits (kilobytes 64)))",
             COLUMN(2, long));
    send_keys(0, 2000, 1);
    assert_in_range(rig_count(STATE, WEIR_STATE_FULL), 1000, 1900);
    rig_send("a,11");
    assert_string_equal(rig_wait_until(rig.now), "1\n");
    EXPECT("a,\n", "");
    assert_int_equal(rig_count(STATE, WEIR_NO_TIMESTAMP), 1);
}

TEST(state_expires_idle_keys)
{
    static const char *const definitions[] = {
        SUM_BY_KEY("(limits (idle 100))"),
        SUM_BY_KEY("(keep length 9 (by 0)) (limits (idle 100))"),
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(definitions); i++) {
        rig_keep(definitions[i], KEY_AND(2, long));
        EXPECT("a,1\nb,2\n", "a,1\nb,2\n");
        rig_wait_until(RIG_EPOCH + 99);
        EXPECT("a,1\n", "a,2\n");
        assert_string_equal(rig_wait_until(RIG_EPOCH + 100), "");
        assert_int_equal(rig_describe(STATE).keys, 1);
        EXPECT("a,1\nb,2\n", "a,3\nb,2\n");
        rig_wait_until(RIG_EPOCH + 200);
        assert_int_equal(rig_count(STATE, WEIR_EXPIRED), 3);
    }
}

TEST(state_of_idle_batches_and_joins_expires)
{
    rig_keep(SUM_BY_KEY("(keep length_batch 2 (by 0)) (limits (idle 5))"),
             KEY_AND(2, long));
    EXPECT("a,1\n", "");
    rig_wait_until(RIG_EPOCH + 5);
    EXPECT("a,2\na,4\n", "a,6\n");

    rig_keep(ENRICH("(limits (idle 5))"), KEY_AND(3, long));
    EXPECT("a,-1\na,1\n", "a,-1\n");
    rig_wait_until(RIG_EPOCH + 5);
    EXPECT("a,1\n", "");
    assert_int_equal(rig_describe(STATE).keys, 0);
}

TEST(state_of_patterns_and_joins_has_a_limit)
{
    rig_keep(UNANSWERED("(limits (keys 2))"), KEY_AND(1, long));
    EXPECT("a,1\nb,2\nc,3\na,-1\nd,4\n", "");
    assert_int_equal(rig_count(STATE, WEIR_LOST_TO_LIMIT), 1);
    assert_string_equal(rig_wait_until(RIG_EPOCH + 1000), "b,2\nd,4\n");

    rig_keep(ENRICH("(limits (keys 1))"), KEY_AND(3, long));
    EXPECT("a,-1\nb,-2\na,-3\nb,1\na,1\n", "a,-3\n");
    assert_int_equal(rig_count(STATE, WEIR_STATE_FULL), 1);
}

TEST(state_gives_back_all_of_its_memory)
{
    static const char *const definitions[] = {
        SUM_BY_KEY("(keep time 10) (output last 5)"),
        SUM_BY_KEY("(keep time_batch 10) (output first 5)"),
        "(window " ONE_INPUT "(keep time_batch 10) (row-per-group) "
        "(aggregates (distinct 0) (approx-distinct 0) (max 0)))",
        UNANSWERED(""),
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(definitions); i++) {
        uint64_t after[2];

        rig_keep(definitions[i], COLUMN(1, long));
        for (int round = 0; round < 2; round++) {
            send_keys(10000 + 2000 * round, 12000 + 2000 * round, 1);
            assert_true(rig_describe(STATE).bytes > 100000);
            rig_wait_until(rig.now + 2000);
            after[round] = rig_describe(STATE).bytes;
        }
        assert_in_range(after[1], after[0] - 64, after[0] + 64);
        assert_in_range(after[1], 0, 30000);
    }
}

TEST(state_of_a_million_keys_is_flushed_in_steps)
{
    rig_keep(SUM_BY_KEY("(keep time_batch 10)"), KEY_AND(2, long));
    send_keys(0, 1000000, 7);
    assert_int_equal(rig_describe(STATE).keys, 1000000);

    /* This event arrives after the batch has ended, and has to wait. */
    rig.now += 10;
    rig_send("5,1");
    assert_in_range(rig_count(STATE, WEIR_ROWS), 1, 1000);
    assert_int_equal(rig_count(STATE, WEIR_IN), 1000000);
    assert_non_null(strstr(rig_wait_until(rig.now), "\n999999,7\n"));
    assert_int_equal(rig_count(STATE, WEIR_ROWS), 1000000);
    assert_non_null(strstr(rig_wait_until(rig.now + 10), "\n4,\n5,1\n6,\n"));
    assert_int_equal(rig_describe(STATE).keys, 1);
}

TEST(state_outlives_changes_around_it)
{
    rig_keep(SUM_BY_KEY(""), KEY_AND(2, long));
    EXPECT("a,1\n", "a,1\n");
    RIG_CHANGE("add 4 (window (input 5) (takes (row string long)) (group 0) "
               "(aggregates (sum 1)) (row-per-group))");
    EXPECT_REFUSAL("does not exist", "delete 5");
    EXPECT("a,1\n", "a,2\n");
    RIG_CHANGE("add 4 " SUM_BY_KEY("(keep length 5)"));
    EXPECT("a,1\n", "a,1\n");
}

TEST(state_keeps_events_as_they_were_sent)
{
    char first[] = " a , 1\n", second[] = "b,2";
    struct weir_datagram datagrams[] = {
        { .payload = first, .size = strlen(first), .producer.port = 1 },
        { .payload = second, .size = strlen(second), .producer.port = 2 },
    };

    rig_keep("(window " ONE_INPUT "(keep time_batch 5) (originals))",
             COLUMN(1, long));
    RIG_CHANGE("add 3 (encode (input 4) (from-producer) " RIG_ROUTE ")");
    rig_run(datagrams, 2);
    rig_move_state();
    assert_string_equal(rig_wait_until(RIG_EPOCH + 5), " a , 1\nb,2");
    assert_int_equal(rig.n_results, 2);
    assert_int_equal(rig.results[0].from.port, 1);
    assert_int_equal(rig.results[1].from.port, 2);
}

TEST(state_sums_do_not_drift)
{
    rig_keep("(window (input 7) (takes (row double)) (keep length 2) "
             "(aggregates (sum 0) (stddev 0)))\n"
             "add 7 (select (input 2) "
             "(columns (cast double (field 0 string))))",
             COLUMN(1, double) COLUMN(2, double));
    rig_send("1e9,0\n0.1,0\n-3.3,0\n0.1,0\n");
    assert_int_equal(strncmp(rig_send("0.1,0\n"), "0.2,", 4), 0);
    assert_true(strtod(rig.output + 4, NULL) < 0.0000001);
}

TEST(state_refuses_wrong_definitions)
{
    static const char *const cases[][2] = {
        { "(window (input 2) (takes (row long)))", "not the one it takes" },
        { "(window " ONE_INPUT "(group 2))", "has no field 2" },
        { "(window " ONE_INPUT "(aggregates (sum 0)))", "this type" },
        { "(window " ONE_INPUT "(keep time 0))", "a period is from" },
        { "(window " ONE_INPUT "(keep ext_timed 1))", "a long timestamp" },
        { "(window " ONE_INPUT "(lookbacks (prev 1 0)))", "wrong here" },
        { "(window " ONE_INPUT "(having (field 5 boolean)))", "no field 5" },
        { "(join " TWO_INPUTS "(left (key 0)) (right (key 1)))", "like keys" },
        { "(pattern " TWO_INPUTS "(match (not (filter 0))))", "wrong here" },
        { "(pattern " TWO_INPUTS "(match (filter 2)))", "out of range" },
    };

    rig_keep(SUM_BY_KEY(""), KEY_AND(2, long));
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        EXPECT_REFUSAL(cases[i][1], "add 9 %s", cases[i][0]);
    }
}
