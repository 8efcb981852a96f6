#include "test.h"

#define SEND(BYTES) rig_send_bytes(BYTES, sizeof(BYTES) - 1)
#define EXPECT_BYTES(ACTUAL, BYTES)                                         \
    (assert_int_equal(ACTUAL##_size, sizeof(BYTES) - 1),                    \
     assert_memory_equal(ACTUAL, BYTES, sizeof(BYTES) - 1))

TEST(binary_integers)
{
    rig_read("binary", "(record 3)", "(size 3)",
             "(int (at 0) (width 3)) (int (at 0) (width 3) (layout unsigned)) "
             "(long (at 1) (width 2) (order little)) "
             "(double (at 1) (width 2) (scale 2)) (boolean (at 0) (width 1))");
    assert_string_equal(SEND("\xff\xff\xfe" "\0\1\2"),
                        "-2,16777214,-257,-0.02,true\n"
                        "258,258,513,2.58,false\n");
}

TEST(binary_integer_that_does_not_fit)
{
    rig_read("binary", "(record 8)", "(size 8)",
             "(long (at 0) (width 8) (layout unsigned))");
    assert_string_equal(SEND("\x7f\xff\xff\xff\xff\xff\xff\xff"
                             "\x80\0\0\0\0\0\0\0"), "9223372036854775807\n");
    assert_int_equal(rig_count(1, WEIR_MALFORMED), 1);
}

TEST(binary_floats_and_text)
{
    rig_read("binary", "(record 16)", "(size 16)",
             "(float (at 0) (width 4) (layout float)) "
             "(double (at 4) (width 8) (layout float) (order little)) "
             "(string (at 12) (width 4) (layout text))");
    assert_string_equal(SEND("\x3d\xcc\xcc\xcd" "\0\0\0\0\0\0\4\xc0" "AB  "
                             "\x7f\xc0\0\0" "\0\0\0\0\0\0\0\0" "C\0xx"),
                        "0.1,-2.5,AB\n,0.0,C\n");
    assert_int_equal(rig_count(2, WEIR_NON_FINITE), 1);
}

#define SESSION "SESSION001\0\0\0\0\0\0\0\x09"
#define ORDER(SHARES, STOCK)                                                \
    "\0\x24" "A\0\1\0\2\0\0\0\0\0\3\0\0\0\0\0\0\0\4" "B\0\0\0" SHARES STOCK \
    "\0\x12\xd6\x87"
#define SYSTEM_EVENT "\0\x0c" "S\0\0\0\0\0\0\0\0\0\1O"

TEST(binary_itch_over_moldudp64)
{
    static const char packet[] = SESSION "\0\3" ORDER("\x64", "AAPL    ")
                                 SYSTEM_EVENT ORDER("\x05", "MSFT    ");

    rig_read("binary", "(header 20) (count-at 18) (count-width 2) (length 2)",
             "(size 36)",
             "(string (at 0) (width 1) (layout text) (equals \"A\")) "
             "(long (at 20) (width 4) (layout unsigned)) "
             "(string (at 24) (width 8) (layout text)) "
             "(double (at 32) (width 4) (layout unsigned) (scale 4))");
    assert_string_equal(SEND(packet),
                        "A,100,AAPL,123.4567\nA,5,MSFT,123.4567\n");
    EXPECT_BYTES(rig.rest, SESSION "\0\1" SYSTEM_EVENT);

    WRITE_AS("");
    SEND(packet);
    EXPECT_BYTES(rig.output, SESSION "\0\2" ORDER("\x64", "AAPL    ")
                             ORDER("\x05", "MSFT    "));

    /* A heartbeat. */
    SEND(SESSION "\0\0");
    EXPECT_BYTES(rig.rest, SESSION "\0\0");
}

TEST(binary_truncation)
{
    rig_read("binary", "(header 1) (length 1) (length-includes-prefix)",
             "(size 2)", "(int (at 0) (width 2))");
    assert_string_equal(SEND("H\3\0\7\2\1\4\0"), "7\n");
    EXPECT_BYTES(rig.rest, "H\2\1\4\0");
    assert_string_equal(SEND("H\0\3\0\7"), "");
    assert_string_equal(SEND(""), "");
    assert_int_equal(rig_count(1, WEIR_MALFORMED), 1);
    assert_int_equal(rig_count(1, WEIR_TRUNCATED), 3);
}

TEST(binary_layouts_are_verified)
{
    static const char *const cases[][2] = {
        { "(long (at 1) (width 8))", "lies outside" },
        { "(long (at 0))", "lies outside" },
        { "(string (width 4))", "layout and type differ" },
        { "(double (width 2) (layout float))", "layout and type differ" },
        { "(long (width 4) (scale 1))", "layout and type differ" },
    };

    RIG_CHANGE("add 1 (source (format binary) (table 0) (record 8))");
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        EXPECT_REFUSAL(cases[i][1], "add 2 (decode (input 1) (format binary) "
                       "(size 8) (fields %s))", cases[i][0]);
    }
    EXPECT_REFUSAL("one of", "add 1 (source (format binary) (table 0))");
    EXPECT_REFUSAL("outside the header", "add 1 (source (format binary) "
                   "(table 0) (record 1) (header 1) (count-width 2))");
}
