/* Property tests of what state is built from. */

#include "test.h"

#include <math.h>

#include "sketch.h"
#include "table.h"
#include "tree.h"

TEST(arena_blocks_never_overlap_and_merge_again)
{
    struct weir_arena arena = { .capacity = 0 };
    struct { uint8_t *data; size_t size; } blocks[200] = { { NULL, 0 } };

    assert_true(weir_arena_reserve(&arena, 1 << 18));
    for (size_t round = 0; round < 50000; round++) {
        size_t i = rig_below(WEIR_ARRAY_SIZE(blocks));
        size_t size = rig_below((size_t) 2 << rig_below(14));

        for (size_t j = 0; j < blocks[i].size; j++) {
            RIG_REQUIRE(blocks[i].data[j] == i);
        }
        weir_arena_free(&arena, blocks[i].data);
        blocks[i].data = NULL;
        blocks[i].size = 0;
        if (round < 40000 && weir_arena_has_room(&arena, size)) {
            blocks[i].data = memset(weir_arena_alloc(&arena, size), (int) i,
                                    size);
            blocks[i].size = size;
        }
    }
    assert_int_equal(arena.used, 0);
    assert_true(weir_arena_has_room(&arena, 1 << 15));
    weir_arena_destroy(&arena);
}

static size_t
longest_chain(const struct weir_table *table, const struct weir_value keys[],
              size_t n)
{
    size_t longest = 0;

    for (size_t i = 0; i < n; i++) {
        size_t length = 0;

        for (const struct weir_entry *entry = weir_table_find(table, &keys[i]);
             entry; entry = entry->next) {
            length++;
        }
        longest = length > longest ? length : longest;
    }
    return longest;
}

/* The attacker knows the hash, and has found one table's seed. */
TEST(keys_that_collide_in_one_table_spread_in_the_next)
{
    enum { N = 512 };
    static char texts[N][24];
    struct weir_value keys[N];
    struct weir_arena arena = { .capacity = 0 };

    assert_true(weir_arena_reserve(&arena, 1 << 20));
    for (int type = WEIR_LONG; type <= WEIR_STRING;
         type += WEIR_STRING - WEIR_LONG) {
        struct weir_table known = { .key.type = { 1, { type } } };
        struct weir_table next = known;

        weir_table_init(&known, sizeof(struct weir_entry));
        weir_table_init(&next, sizeof(struct weir_entry));
        for (size_t i = 0, n = 0; n < N; i++) {
            rig_print(texts[n], sizeof texts[n], "sensor-%zu", i);
            keys[n] = (type == WEIR_LONG ? weir_integer((int64_t) i)
                       : (struct weir_value) { .s = texts[n],
                                               .len = strlen(texts[n]) });
            if (!(weir_key_hash(type, &keys[n], known.seed) % 1024)) {
                weir_table_add(&known, &arena, &keys[n], 0);
                weir_table_add(&next, &arena, &keys[n++], 0);
            }
        }
        assert_int_equal(longest_chain(&known, keys, N), N);
        assert_in_range(longest_chain(&next, keys, N), 1, 24);
    }
    weir_arena_destroy(&arena);
}

TEST(tree_keeps_its_order)
{
    struct weir_branch branches[100], *root = NULL;
    struct weir_value values[100];
    bool present[100] = { false };
    size_t n = 0;

    for (size_t round = 0; round < 3000; round++) {
        size_t i = rig_below(100);

        if (present[i]) {
            weir_tree_remove(&root, WEIR_LONG, &branches[i]);
            n--;
        } else {
            values[i] = weir_integer((int64_t) rig_below(20));
            branches[i].value = &values[i];
            branches[i].serial = round;
            weir_tree_insert(&root, WEIR_LONG, &branches[i]);
            n++;
        }
        present[i] = !present[i];
        assert_int_equal(weir_tree_size(root), n);
        for (size_t rank = 1; rank < n; rank++) {
            RIG_REQUIRE(weir_tree_at(root, rank - 1)->value->i
                        <= weir_tree_at(root, rank)->value->i);
        }
    }
}

/* Puts a value into the whole, and into one of two parts. */
static void
put(struct weir_sketch sketches[3], enum weir_sketch_kind kind,
    struct weir_arena *arena, enum weir_type type, struct weir_value value)
{
    uint64_t cell = weir_sketch_cell(kind, type, &value);

    RIG_REQUIRE(weir_sketch_put(&sketches[0], kind, arena, cell)
                && weir_sketch_put(&sketches[1 + rig_below(2)], kind, arena,
                                   cell));
}

static void
expect_parts_merge(struct weir_sketch sketches[3], enum weir_sketch_kind kind,
                   struct weir_arena *arena)
{
    for (size_t i = 0; i < sketches[2].n_cells; i++) {
        weir_sketch_put(&sketches[1], kind, arena, sketches[2].cells[i]);
    }
    assert_int_equal(sketches[1].n_cells, sketches[0].n_cells);
    assert_memory_equal(sketches[1].cells, sketches[0].cells,
                        sketches[0].n_cells * sizeof *sketches->cells);
    weir_arena_destroy(arena);
}

static double
ascending(int rank)
{
    return sinh((rank - 10000) / 250.0);
}

TEST(sketch_percentiles_are_within_their_error)
{
    struct weir_arena arena = { .capacity = 0 };
    struct weir_sketch sketches[3] = { { .n_cells = 0 } };

    assert_true(weir_arena_reserve(&arena, 4 << 20));
    for (int i = 0; i < 20000; i++) {
        put(sketches, WEIR_SKETCH_HISTOGRAM, &arena, WEIR_DOUBLE,
            weir_real(ascending(i * 7919 % 20000)));
    }
    for (int rank = 0; rank < 20000; rank += 5) {
        assert_true(fabs(weir_sketch_at(sketches, rank) - ascending(rank))
                    <= fabs(ascending(rank)) / 128);
    }
    expect_parts_merge(sketches, WEIR_SKETCH_HISTOGRAM, &arena);
}

/* Three standard errors, at every size. */
TEST(sketch_distinct_counts_are_within_their_error)
{
    struct weir_arena arena = { .capacity = 0 };
    struct weir_sketch sketches[3] = { { .n_cells = 0 } };

    assert_true(weir_arena_reserve(&arena, 4 << 20));
    assert_int_equal(weir_sketch_distinct(sketches), 0);
    for (int64_t n = 1; n <= 500000; n++) {
        put(sketches, WEIR_SKETCH_DISTINCT, &arena, WEIR_LONG,
            weir_integer(n));
        put(sketches, WEIR_SKETCH_DISTINCT, &arena, WEIR_LONG,
            weir_integer(1));
        RIG_REQUIRE(llabs(weir_sketch_distinct(sketches) - n) <= n / 20 + 1);
    }
    assert_int_equal(sketches->n_cells, 4096);
    expect_parts_merge(sketches, WEIR_SKETCH_DISTINCT, &arena);
}
