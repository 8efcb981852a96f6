/* Rows between switches.  One graph is both ends, and the tests are the link.
 * That moves keep Esper's rows is tested in it-tests/oracle. */

#include "test.h"

#include "state-rig.h"

#define RECEIVE 11
#define LANE "(tag 7) (fields string long)"
#define N_DATAGRAMS 64

static struct rig_result sent[N_DATAGRAMS];
static size_t n_sent;

static void
forget_sent(void)
{
    while (n_sent) {
        free(sent[--n_sent].payload);
    }
}

static void
connect_ends(void)
{
    forget_sent();
    rig_keep("(lane (input 11) " LANE ")\n"
             "add 10 (inbox (table 0))\n"
             "add 11 (receive (input 10))\n"
             "add 12 (send (input 2) (channel 11) (lanes (lane " LANE ")) "
             "(to 0x60000000001) (mtu 576))", KEY_AND(1, long));
}

static void
keep_sent(void)
{
    for (size_t i = 0; i < rig.n_results; i++) {
        assert_true(n_sent < N_DATAGRAMS && rig.results[i].label);
        sent[n_sent++] = rig.results[i];
        rig.results[i].payload = NULL;
    }
}

static void
send_rows(const char *text)
{
    rig_send(text);
    keep_sent();
}

static const char *
arrive(size_t index)
{
    return rig_receive(sent[index].payload, sent[index].size);
}

TEST(channel_puts_datagrams_back_in_order)
{
    connect_ends();
    send_rows("a,1\n,-9223372036854775808\n");
    send_rows("b,\n");
    send_rows("c,3\n");
    assert_string_equal(arrive(2), "");
    assert_string_equal(arrive(2), "");
    assert_string_equal(arrive(0), "a,1\n,-9223372036854775808\n");
    assert_string_equal(arrive(1), "b,\nc,3\n");
    assert_int_equal(rig.n_results, 2);
    assert_string_equal(arrive(0), "");
    assert_int_equal(rig_count(RECEIVE, WEIR_LATE), 2);
    assert_int_equal(rig_count(RECEIVE, WEIR_LOST), 0);
}

/* These bytes are of a released version, and never change. */
TEST(channel_of_version_1_is_read)
{
    static const char datagram[] =
        "\0\1" "\0\1" "\0\0\0\0\0\0\0\13" "\x62\xf3\xf9\x5a\0\0\0\1"
        "\0\0\0\0" "\0\0\0\0"
        "\x80\6" "\0\0\0\7" "\3" "\2ab" "\xd7\4";

    connect_ends();
    assert_string_equal(rig_receive(datagram, sizeof datagram - 1),
                        "ab,-300\n");
}

TEST(channel_counts_the_rows_of_a_gap)
{
    connect_ends();
    send_rows("a,1\nb,2\n");
    send_rows("c,3\n");
    assert_string_equal(arrive(1), "");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 39), "");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 40), "c,3\n");
    assert_int_equal(rig_count(RECEIVE, WEIR_LOST), 2);
    assert_string_equal(arrive(0), "");
}

TEST(channel_does_not_wait_for_what_was_sent_before_its_time)
{
    connect_ends();
    send_rows("a,1\n");
    send_rows("b,2\n");
    RIG_CHANGE("delete 3\ndelete 4\ndelete 11");
    RIG_CHANGE("add 11 (receive (input 10))\n"
               "add 4 (lane (input 11) " LANE ")\n"
               "add 3 (encode (input 4) (format csv) (columns %s) %s)",
               KEY_AND(1, long), RIG_ROUTE);
    rig_wait_until(rig.now + 1);
    assert_string_equal(arrive(1), "b,2\n");
    assert_int_equal(rig_count(RECEIVE, WEIR_LOST), 0);
}

TEST(channel_carries_a_long_row_in_pieces_or_not_at_all)
{
    char row[1400];

    rig_print(row, sizeof row, "%s,5\n", repeat("x", 1300));
    connect_ends();
    send_rows(row);
    send_rows(row);
    send_rows("z,6\n");
    assert_int_equal(n_sent, 7);
    assert_string_equal(arrive(2), "");
    assert_string_equal(arrive(0), "");
    assert_string_equal(arrive(1), row);
    assert_string_equal(arrive(3), "");
    assert_string_equal(arrive(5), "");
    assert_string_equal(arrive(6), "");
    assert_string_equal(rig_wait_until(rig.now + 40), "z,6\n");
    assert_int_equal(rig_count(RECEIVE, WEIR_LOST), 1);
}

TEST(channel_survives_any_damage_to_a_datagram)
{
    connect_ends();
    send_rows("key,1\n,2\n");
    for (size_t i = 0; i < 20000; i++) {
        sent[0].payload[rig_below(sent[0].size)] = (char) rig_random();
        sent[0].payload[0] = 0;
        sent[0].payload[1] = 1;
        memcpy(sent[0].payload + 4, "\0\0\0\0\0\0\0\13", i % 8 ? 8 : 0);
        rig_receive(sent[0].payload, rig_below(sent[0].size + 1));
        rig_wait_until(rig.now + 1);
    }
    assert_int_equal(rig_count(10, WEIR_IN), 20000);
    assert_true(rig_count(10, WEIR_MALFORMED)
                && rig_count(10, WEIR_UNMATCHED));
    forget_sent();
}

/* Partial aggregates. */

#define WIDE "(takes (row string long double string)) (group 0) " \
    "(aggregates (count-all) (sum 1) (min 1) (max 2) (first 1) (last 1) " \
    "(avg 2) (stddev 2) (approx-distinct 1) (approx-percentile 2 0.9)) "

static void
split_window(const char *tuning)
{
    char definition[1000];

    rig_print(definition, sizeof definition,
              "(window (input 8) " WIDE "(keep time_batch 1000) (merges) "
              "(row-per-group))\n"
              "add 7 (select (input 2) (columns (field 0 string) "
              "(field 1 long) (cast double (field 1 long)) (null string)))\n"
              "add 8 (partial (input 7) " WIDE "%s)", tuning);
    rig_keep(definition,
             KEY_AND(3, long) COLUMN(4, long) COLUMN(5, long) COLUMN(6, double)
             COLUMN(7, long) COLUMN(8, long) COLUMN(9, double)
             COLUMN(10, double) COLUMN(11, long) COLUMN(12, double));
}

TEST(partial_gives_the_window_the_same_rows)
{
    const char *tunings[] = {
        "", "(period 1000)", "(period 1000) (phase 1000) (limits (keys 2))",
    };
    char expected[2000] = "";

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(tunings); i++) {
        split_window(tunings[i]);
        for (int n = 0; n < 8000; n++) {
            char row[32];

            rig_print(row, sizeof row, n % 50 ? "k%d,%d" : "k%d,", n % 3,
                      n * 7919 % 5003 - 99);
            rig_send(row);
            rig_wait_until(RIG_EPOCH + n / 10);
        }
        rig_wait_until(RIG_EPOCH + 1001);
        if (!i) {
            rig_print(expected, sizeof expected, "%s", rig.output);
        }
        assert_true(strlen(rig.output) > 100);
        assert_string_equal(rig.output, expected);
        assert_true(i != 1 || rig_count(STATE, WEIR_IN) < 400);
    }
}

TEST(partial_flushes_before_it_goes_idle)
{
    split_window("(period 1000) (phase 1000)");
    rig_send("a,1");
    assert_int_equal(rig_describe(8).keys, 1);
    RIG_CHANGE("add 8 (partial (input 7) " WIDE ")");
    rig_send("a,2");
    assert_int_equal(rig_describe(8).keys, 0);
    assert_non_null(strstr(rig_wait_until(rig.now + 1000), "a,2,3,1,2.0,1,2"));
}

TEST(window_waits_a_little_for_the_rest_of_a_flush)
{
    /* The string is both the key and, by its first byte, the flags. */
    rig_keep("(window (input 7) (takes (row long string)) (merges) "
             "(keep time_batch 100) (group 0) (row-per-group))\n"
             "add 7 (select (input 2) "
             "(columns (field 1 long) (field 0 string)))", COLUMN(0, long));
    rig_send("\1,1");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 120), "");
    rig_send("\2,2");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 121), "1\n2\n");
    rig_send("\1,3");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 249), "");
    assert_string_equal(rig_wait_until(RIG_EPOCH + 250), "1\n2\n3\n");
}

TEST(shards_take_each_key_once)
{
    rig_keep("(select (input 7 8))\n"
             "add 7 (select (input 2) (key (field 0 string)) (shards 2))\n"
             "add 8 (select (input 2) (key (field 0 string)) (shards 2) "
             "(shard 1))", COLUMN(0, string));
    EXPECT("a,1\nb,1\nc,1\nd,1\ne,1\n", "a\nb\nc\nd\ne\n");
    assert_in_range(rig_count(7, WEIR_PASSED), 1, 4);
}
