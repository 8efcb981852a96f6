/* Each short way gives what the long one does. */

#include "test.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "state-rig.h"
#include "graph.h"

#define PAGE 4096

static char
pick(const char *alphabet)
{
    return alphabet[rig_below(strlen(alphabet))];
}

/* Texts touch either end of a page whose neighbors cannot be read. */
TEST(scans_equal_the_portable_ones_and_stay_on_their_page)
{
    char *pages = mmap(NULL, (size_t) 3 * PAGE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *page = pages + PAGE;

    assert_false(mprotect(page, PAGE, PROT_READ | PROT_WRITE));
    for (size_t i = 0; i < PAGE; i++) {
        page[i] = (char) rig_random();
    }
    for (int i = 0; i < 20000; i++) {
        size_t len = 1 + rig_below(20);
        size_t gap = rig_below(20);
        const char *p = page + (i % 2 ? gap : PAGE - len - gap);
        uint8_t least = i % 3 ? p[rig_below(len)] : 0;
        uint8_t most = i % 5 ? least + rig_below(256 - least) : least;
        uint64_t word = weir_first_lowest(weir_load_word(p, len));
        const char *found = memchr(p, least, len);

        assert_int_equal(weir_block(p, len, least, most),
                         weir_block_portable(p, len, least, most));
        assert_memory_equal(&word, p, len < 8 ? len : 8);
        assert_ptr_equal(weir_find(p, p + len, (char) least),
                         found ? found : p + len);
    }
    munmap(pages, (size_t) 3 * PAGE);
}

TEST(plain_numbers_equal_the_others)
{
    int n_plain = 0;

    for (int i = 0; i < 200000; i++) {
        char digits[20];
        size_t len = rig_below(i % 2 ? 10 : sizeof digits);
        struct weir_text text = weir_text(digits, digits + len);

        for (size_t j = 0; j < len; j++) {
            digits[j] = pick(rig_below(6) ? "0123456789" : "...-+e/: \xae");
        }
        for (int type = WEIR_INT; type <= WEIR_DOUBLE; type++) {
            struct weir_value plain, general;

            if (weir_parse_plain(type, text, &plain)) {
                assert_true(weir_value_parse(type, text, &general));
                assert_int_equal(plain.i, general.i);
                n_plain++;
            }
        }
    }
    assert_in_range(n_plain, 100000, 400000);
}

/* Those of the C library are right, and the fewest that read back. */
TEST(reals_of_many_digits_equal_printf)
{
    for (int i = 0; i < 50000; i++) {
        double value = ((double) (rig_random() >> 11) / 0x1p53
                        * weir_power_of_ten((int) rig_below(23)) / 1e6);
        char text[64] = "", shortest[64];
        struct weir_writer w = { text, text + sizeof text, false };
        int n = 15;

        do {
            rig_print(shortest, sizeof shortest, "%.*e", n++ - 1, value);
        } while (strtod(shortest, NULL) != value);
        weir_put_real(&w, value, false, WEIR_REAL_PLAIN);
        assert_true(strtold(text, NULL) == strtold(shortest, NULL));
    }
}

/* Changes a few bytes of some copies of a record. */
static size_t
mutate(const char *record, size_t len, const char *alphabet, char *out)
{
    size_t size = len * (1 + rig_below(4));

    for (size_t i = 0; i < size; i++) {
        out[i] = record[i % len];
    }
    for (size_t n = rig_below(4); n; n--) {
        size_t at = rig_below(size);

        if (size > 1 && !rig_below(3)) {
            memmove(&out[at], &out[at + 1], --size - at);
        } else {
            out[at] = pick(alphabet);
        }
    }
    return size;
}

static void
compare_decoders(const char *record, size_t len, const char *alphabet)
{
    struct weir_operator *decoder = weir_graph_find(rig.graph, 2)->op;
    const struct weir_format *whole = decoder->format;
    struct weir_format general = *whole;

    general.decode_plain = NULL;
    for (int i = 0; i < 20000; i++) {
        char datagram[512], outcomes[2][2048];
        size_t size = mutate(record, len, alphabet, datagram);

        for (size_t way = 0; way < 2; way++) {
            uint64_t non_finite = rig_count(2, WEIR_NON_FINITE);
            uint64_t malformed = rig_count(2, WEIR_MALFORMED);

            decoder->format = way ? whole : &general;
            rig_send_bytes(datagram, size);
            rig_print(outcomes[way], sizeof *outcomes, "%s %zu %d %d",
                      rig.output, rig.rest_size,
                      (int) (rig_count(2, WEIR_NON_FINITE) - non_finite),
                      (int) (rig_count(2, WEIR_MALFORMED) - malformed));
        }
        assert_string_equal(outcomes[0], outcomes[1]);
    }
    assert_true(rig_count(2, WEIR_PASSED) > 20000);
}

#define COMPARE(RECORD, ALPHABET) \
    compare_decoders(RECORD, sizeof (RECORD) - 1, ALPHABET)

TEST(plain_csv_equals_the_general)
{
    static const char fields[] = "(string (at 0)) (int (at 1)) - "
                                 "(double (at 3)) (long (at 4))";

    rig_read("csv", "", "(size 5)", fields);
    COMPARE("boiler,12,x,-3.25,1700000000000\n", ",,,\"\t \r\n.-e99");
    rig_read("csv", "(separator \" \")", "(size 5)", fields);
    COMPARE("a 1 x .5 7\n", "  ,\"\t\n.-e9");
}

TEST(plain_statsd_equals_the_general)
{
    rig_read("statsd", "", "", "(string (part name)) (double (part value)) "
             "(string (part type)) (double (part rate)) (long (part time)) "
             "(boolean (part delta)) (string (part tag) (key \"k\"))");
    COMPARE("plant.k1.heat:12.5|g\n", "::||=,#[@T_s+- \t\r\n;9");
}

TEST(plain_binary_equals_the_general)
{
    static const char fields[]
        = "(double (at 0) (width 8) (layout float)) (int (at 8) (width 5)) "
          "(long (at 4) (width 8) (order little)) "
          "(float (at 0) (width 4) (layout float))";

    rig_read("binary", "(record 13)", "(size 13)", fields);
    COMPARE("\x7f\xe0\1\2\3\4\5\6\0\7\1\2\3", "\xff\xf0\x7f\1");
    rig_read("binary", "(length 1)", "(size 13)", fields);
    COMPARE("\r\x7f\xe0\1\2\3\4\5\6\0\7\1\2\3", "\xff\xf0\x7f\1\f");
}

/* Returns the window's rows.  With 'idle', no row takes the short
 * way. */
static char *
run_batches(const char *keep, const char *idle, uint64_t seed)
{
    char definition[256];
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    rig_print(definition, sizeof definition,
              "(window " ONE_INPUT "(keep %s) (group 0) (row-per-group) "
              "(aggregates (sum 1) (min 1) (last 1) (count-all)) (limits %s))",
              keep, idle);
    rig_keep(definition, KEY_AND(2, long) COLUMN(3, long) COLUMN(4, long)
                         COLUMN(5, long));
    for (int i = 0; i < 300; i++) {
        char datagram[1024] = "";

        for (int n = 0; n < i % 90; n++, seed = weir_hash_mix(seed + 1)) {
            rig_print(strchr(datagram, '\0'), 12, "%.*d,%.*d\n", n % 2,
                      (int) (seed % 23), n % 2, (int) (seed / 23 % 9));
        }
        fputs(rig_send(datagram), out);
        fputs(rig_wait_until(rig.now + i % 3), out);
    }
    assert_int_equal(fclose(out), 0);
    return text;
}

TEST(absorbed_events_equal_the_others)
{
    static const char *const keeps[] = {
        "length_batch 7 (by 0)", "length_batch 50", "time_batch 5",
        "time_batch 4 (by 0)", "length_batch 1 (by 0)",
    };

    for (size_t i = 0; i < WEIR_ARRAY_SIZE(keeps); i++) {
        char *quick = run_batches(keeps[i], "", i);
        char *general = run_batches(keeps[i], "(idle 1000000)", i);

        assert_true(strlen(quick) > 1000);
        assert_string_equal(quick, general);
        free(quick);
        free(general);
    }
}
