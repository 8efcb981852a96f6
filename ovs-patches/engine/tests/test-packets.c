#include "test.h"

#include "value.h"

#define MACS "\2\0\0\0\0\2" "\2\0\0\0\0\1"
#define IPV4(LENGTH, FRAGMENT, PROTOCOL)                                    \
    "\x08\0" "\x45\0\0" LENGTH "\0\0" FRAGMENT "\x40" PROTOCOL "\0\0"       \
    "\x0a\0\x63\x01" "\xff\x64\x09\xc8"
#define IPV6(LENGTH, NEXT)                                                  \
    "\x86\xdd" "\x60\0\0\0\0" LENGTH NEXT "\x40"                            \
    "\xfd\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1" "\xfd\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0"
#define PORTS "\xc3\x50\0\x50"
#define SYN_ACK PORTS "\0\0\0\0\0\0\0\0" "\x50\x12\0\0\0\0\0\0"

#define EXPECT_ROW(FRAME, ROW)                                              \
    (assert_string_equal(rig_send_bytes(FRAME, sizeof(FRAME) - 1), ROW "\n"), \
     assert_int_equal(rig.rest_size, sizeof(FRAME) - 1))

static void
read_flows(void)
{
    rig_read("packets", "", "",
             "(string (at 0)) (string (at 1)) (int (at 2)) (int (at 3)) "
             "(int (at 4)) (long (at 5))");
}

TEST(packets_give_their_flows)
{
    read_flows();
    EXPECT_ROW(MACS IPV4("\x28", "\x40\0", "\x06") SYN_ACK,
               "10.0.99.1,255.100.9.200,6,50000,80,54");
    EXPECT_ROW(MACS IPV4("\x18", "\0\0", "\x01") PORTS,
               "10.0.99.1,255.100.9.200,1,,,38");
    EXPECT_ROW(MACS IPV6("\x0c", "\0") "\x11\0\0\0\0\0\0\0" PORTS,
               "fd00::1,fd00::100,17,50000,80,66");
    EXPECT_ROW(MACS "\x08\x06" "\0\1", ",,,,,16");
}

TEST(packets_have_no_ports_in_later_fragments_or_in_padding)
{
    read_flows();
    EXPECT_ROW(MACS IPV4("\x18", "\x20\0", "\x11") PORTS,
               "10.0.99.1,255.100.9.200,17,50000,80,38");
    EXPECT_ROW(MACS IPV4("\x18", "\0\x01", "\x11") PORTS,
               "10.0.99.1,255.100.9.200,17,,,38");
    EXPECT_ROW(MACS IPV4("\x14", "\0\0", "\x11") PORTS,
               "10.0.99.1,255.100.9.200,17,,,38");
    EXPECT_ROW(MACS IPV6("\x0c", "\x2c") "\x11\0\0\x08\0\0\0\0" PORTS,
               "fd00::1,fd00::100,17,,,66");
}

TEST(packets_give_flags_tags_and_time)
{
    rig_read("packets", "", "",
             "(int (at 6)) (boolean (at 7)) (boolean (at 8)) (boolean (at 9)) "
             "(boolean (at 10)) (int (at 11)) (int (at 12)) (long (at 13))");
    EXPECT_ROW(MACS "\x88\xa8\xe0\x07" "\x81\0\0\x09"
               IPV4("\x28", "\0\0", "\x06") SYN_ACK,
               "18,true,true,false,false,2048,7,1700000000000");
    EXPECT_ROW("\1", ",false,false,false,false,,,1700000000000");
}

TEST(packets_have_only_their_own_fields)
{
    static const char *const wrong[] = {
        "(long (at 0))", "(int (at 14))", "(int (at 2)) (long (at 2))",
    };

    read_flows();
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(wrong); i++) {
        EXPECT_REFUSAL("none that packets have",
                       "add 9 (decode (input 1) (format packets) (fields %s))",
                       wrong[i]);
    }
}

static bool
emit_nothing(void *aux WEIR_UNUSED, const struct weir_result *r WEIR_UNUSED)
{
    return false;
}

/* Returns how many pass. */
static size_t
offer_frames(size_t n, size_t size)
{
    struct weir_workspace *workspace = weir_workspace_create();
    struct weir_datagram frames[WEIR_MAX_ROWS];
    size_t n_passed = 0;

    for (size_t i = 0; i < n; i++) {
        frames[i] = (struct weir_datagram) { .size = size };
    }
    weir_source_run(rig_describe(1).source, frames, n, rig.now, workspace,
                    emit_nothing, NULL);
    for (size_t i = 0; i < n; i++) {
        n_passed += !frames[i].consumed;
    }
    weir_workspace_destroy(workspace);
    return n_passed;
}

/* At 800 kbit/s, a frame of 1,000 bytes takes 10 ms. */
TEST(limit_allows_a_burst_and_then_its_rate)
{
    RIG_CHANGE("add 1 (limit (table 0) (kilobits 800))");
    assert_int_equal(offer_frames(50, 1000), 10);
    assert_int_equal(rig_count(1, WEIR_RATE_LIMIT), 40);
    rig.now += 30;
    assert_int_equal(offer_frames(50, 1000), 3);
    rig.now += 60000;
    assert_int_equal(offer_frames(50, 1000), 10);

    RIG_CHANGE("add 1 (limit (table 0) (kilobits 1))");
    rig.now += 100;
    assert_int_equal(offer_frames(2, 9000), 1);
    EXPECT_REFUSAL("cannot follow", "add 2 (select (input 1))");
}

TEST(receivers_have_labels_and_shares_by_weight)
{
    size_t n_heavy = 0;

    rig_read("csv", "", "(size 1)", "(long (at 0))");
    RIG_CHANGE("add 3 (encode (input 2) (from 10.0.0.9:1) (key (field 0 long))"
               " (to 10.0.0.1:1 10.0.0.2:2) (labels 1 2) (weights 10 30))");
    for (int key = 0; key < 4000; key++) {
        char text[16];

        rig_print(text, sizeof text, "%d", key);
        rig_send(text);
        assert_int_equal(rig.results->label, rig.results->to.port);
        n_heavy += rig.results->label == 2;
    }
    assert_in_range(n_heavy, 2900, 3100);
    EXPECT_REFUSAL("for each receiver",
                   "add 3 (encode (input 2) " RIG_ROUTE " (labels 1 2))");
}
