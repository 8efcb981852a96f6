#include "test.h"

#include "graph.h"

#define ABOVE(N) "(where (> (field 0 long) (long " #N ")))"

static void
read_numbers(void)
{
    rig_read("csv", "", "(size 1)", "(long (at 0))");
}

TEST(graph_chains_filter_and_project)
{
    read_numbers();
    RIG_CHANGE("add 4 (select (input 2) " ABOVE(1) " (columns "
               "(* (field 0 long) (long 10)) (cast string (field 0 long))))\n"
               "add 5 (select (input 4) " ABOVE(20) ")\n"
               "add 3 (encode (input 5) (format csv) (columns (key \"\" "
               "(field 1 string)) (key \"\" (field 0 long))) " RIG_ROUTE ")");
    EXPECT("1\n2\n3\n4", "3,30\n4,40\n");
    assert_int_equal(rig_count(4, WEIR_FILTERED), 1);
    assert_int_equal(rig_count(5, WEIR_FILTERED), 1);
}

TEST(graph_ways_that_meet_keep_the_order)
{
    read_numbers();
    RIG_CHANGE("add 4 (select (input 2) " ABOVE(2) ")\n"
               "add 5 (select (input 2) " ABOVE(0) ")\n"
               "add 3 (encode (input 4 5) " RIG_ROUTE ")");
    EXPECT("1\n3\n2\n", "1\n3\n3\n2\n");

    /* Without a newline, the two copies would read as 44. */
    rig_send("4");
    assert_int_equal(rig.n_results, 2);
}

TEST(graph_results_of_two_datagrams_stay_apart)
{
    char first[] = "1\nx\n2", second[] = "3";
    struct weir_datagram datagrams[] = {
        { .payload = first, .size = strlen(first) },
        { .status = WEIR_FRAGMENT },
        { .payload = second, .size = strlen(second) },
    };

    read_numbers();
    rig_run(datagrams, WEIR_ARRAY_SIZE(datagrams));
    assert_int_equal(rig.n_results, 2);
    assert_string_equal(rig.results[0].payload, "1\n2\n");
    assert_int_equal(datagrams[0].size, 2);
    assert_memory_equal(first, "x\n", 2);
    assert_false(datagrams[0].consumed || datagrams[1].consumed);
    assert_true(datagrams[2].consumed);
    assert_int_equal(rig_count(1, WEIR_FRAGMENT), 1);
}

TEST(graph_most_records_in_a_datagram)
{
    read_numbers();
    rig_send(repeat("1\nx\n", WEIR_MAX_PAYLOAD / 4));
    assert_string_equal(rig.output, repeat("1\n", WEIR_MAX_PAYLOAD / 4));
    assert_string_equal(rig.rest, repeat("x\n", WEIR_MAX_PAYLOAD / 4));
    EXPECT_DROP(repeat("1", WEIR_MAX_PAYLOAD + 1), WEIR_OVERSIZED);
}

TEST(graph_counts_results_without_a_buffer)
{
    read_numbers();
    rig.out_of_buffers = true;
    EXPECT("1\n2", "");
    assert_int_equal(rig_count(3, WEIR_NO_BUFFER), 2);
}

TEST(graph_refusals_change_nothing)
{
    static const char *const cases[][2] = {
        { "move 3", "neither" },
        { "add x (select)", "not an operator id" },
        { "delete 3\ndelete 3", "changed twice" },
        { "delete 2", "input 0x2 does not exist" },
        { "add 4 (nonesuch (input 2))", "unknown kind" },
        { "add 4 (select (input 2) (limit 1))", "no clause \"limit\"" },
        { "add 4 (select (input 2) (input 2))", "given twice" },
        { "add 4 (select (input 2)", "not closed" },
        { "add 4 (select (input 2)) x", "text after" },
        { "add 4 (select (input 1))", "cannot follow" },
        { "add 4 (select (input 3))", "cannot follow" },
        { "add 4 (select (input 5))\nadd 5 (select (input 4))", "a cycle" },
        { "add 1 (source (format json) (table 0))", "another format" },
        { "add 1 (source (format xml) (table 0))", "unknown format" },
        { "add 1 (source (format csv) (table 254))", "from 0 to 253" },
        { "add 3 (encode (input 2) (from 1.2.3.4:1) (to 1.2.3:1))",
          "not an address" },
        { "add 3 (encode (input 2) (from 1.2.3.4:1) (to [::1]:1))",
          "IP version" },
        { "add 3 (encode (input 2) (from [::1]:1) (to [::1]:1 [::1]:2))",
          "need a key" },
        { "add 3 (encode (input 2) (format binary) " RIG_ROUTE ")",
          "cannot be written" },
    };

    read_numbers();
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(cases); i++) {
        EXPECT_REFUSAL(cases[i][1], "%s", cases[i][0]);
        EXPECT("5", "5\n");
    }
}

TEST(graph_longest_chain)
{
    read_numbers();
    RIG_CHANGE("add 103 (select (input 2))");
    for (int i = 4; i <= WEIR_MAX_DEPTH; i++) {
        RIG_CHANGE("add %d (select (input %d))", 100 + i, 99 + i);
    }
    EXPECT_REFUSAL("chain of more than 96", "add 99 (select (input %d))",
                   100 + WEIR_MAX_DEPTH);
}

TEST(graph_refuses_exponential_work)
{
    read_numbers();
    RIG_CHANGE("add 101 (select (input 2 2))");
    for (int i = 2; i < 16; i++) {
        RIG_CHANGE("add %d (select (input %d %d))", 100 + i, 99 + i, 99 + i);
    }
    EXPECT_REFUSAL("too much work", "add 99 (select (input 115 115))");
}

#define N_KEYS 1000
#define N_MEMBERS 8

static void
find_owners(int absent, int owners[N_KEYS])
{
    char receivers[N_MEMBERS * 16] = "";

    for (int i = 1; i <= N_MEMBERS; i++) {
        if (i != absent) {
            rig_print(receivers + strlen(receivers), 16, " 10.0.0.%d:1", i);
        }
    }
    RIG_CHANGE("add 3 (encode (input 2) (from 10.0.0.254:1) (to%s) "
               "(key (field 0 long)))", receivers);
    for (int key = 0; key < N_KEYS; key++) {
        char text[16];

        rig_print(text, sizeof text, "%d", key);
        rig_send(text);
        owners[key] = rig.results[0].to.address[3];
    }
}

TEST(graph_only_a_removed_members_keys_move)
{
    int before[N_KEYS], after[N_KEYS];

    read_numbers();
    find_owners(0, before);
    for (int absent = 1; absent <= N_MEMBERS; absent++) {
        int n_moved = 0;

        find_owners(absent, after);
        for (int key = 0; key < N_KEYS; key++) {
            assert_int_equal(after[key] != before[key], before[key] == absent);
            n_moved += after[key] != before[key];
        }
        assert_in_range(n_moved, 85, 165);
    }
}
