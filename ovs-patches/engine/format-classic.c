/* The line "EVNT,<type>,<attr1>,<attr2>,<timestamp>". */

#include "classic.h"
#include "format.h"

#define TAG "EVNT,"
#define N_COLUMNS 4

static bool
is_type_character(char c)
{
    return c >= ' ' && c <= '~' && c != ',';
}

/* Every event of a rule is parsed, so bytes are read eight at a time, without
 * a branch for each. */

/* Returns the 8 bytes at 'p', the first one lowest, with zeros from 'end' on.
 * 'p' is before 'end', and the 8 bytes before 'end' must be readable. */
static inline uint64_t
load_word(const char *p, const char *end)
{
    size_t left = end - p;
    size_t missing = left < sizeof(uint64_t) ? sizeof(uint64_t) - left : 0;
    uint64_t word;

    memcpy(&word, p - missing, sizeof word);
    return weir_first_lowest(word) >> (8 * missing);
}

/* Copies up to 8 characters of a type at 'p' to 'out', padded with zeros, and
 * returns how many there are. */
static inline int
scan_type(const char *p, const char *end, char *out)
{
    uint64_t x = load_word(p, end);

    /* Each term sets the top bit of the bytes that pass its test. */
    uint64_t fine = ((x + WEIR_EACH_BYTE(0x80 - ' '))
                     & ~(x | (x + WEIR_EACH_BYTE(0x7f - '~')))
                     & ((x ^ WEIR_EACH_BYTE(',')) + WEIR_EACH_BYTE(0x7f)));
    uint64_t others = ~fine & WEIR_EACH_BYTE(0x80);

    x = weir_first_lowest(x & (((others & -others) >> 7) - 1));
    memcpy(out, &x, sizeof x);
    return others ? __builtin_ctzll(others) / 8 : 8;
}

/* Reads up to 8 digits at 'p', and returns how many there are. */
static inline int
scan_digits(const char *p, const char *end, uint64_t *value)
{
    uint64_t x = load_word(p, end) ^ WEIR_EACH_BYTE('0');
    uint64_t others = weir_non_digits(x);
    int n = others ? __builtin_ctzll(others) / 8 : 8;

    *value = weir_join_digits(n ? x << (64 - 8 * n) : 0);
    return n;
}

/* A sign, or 16 digits, which may be on the way to an overflow, take the
 * general way. */
static inline __attribute__((always_inline)) const char *
scan_attribute(const char *p, const char *end, int64_t *value)
{
    static const uint32_t scales[] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000,
    };
    uint64_t high, low;

    if (WEIR_UNLIKELY(!p || end - p < 2 || *p != ',')) {
        return NULL;
    }
    p++;

    int n = scan_digits(p, end, &high);

    if (n == 8 && end - p > 8) {
        int more = scan_digits(p + 8, end, &low);

        high = high * scales[more % 8] + low;
        n += more;
    }
    if (WEIR_UNLIKELY(n % 16 == 0)) {
        return weir_scan_long(p, end, value);
    }
    *value = (int64_t) high;
    return p + n;
}

enum weir_classic_status
weir_classic_parse(const char *p, size_t size,
                   struct weir_classic_event *event)
{
    const char *end = p + size;

    if (!weir_text_starts_with(weir_text(p, end), TAG)) {
        return WEIR_CLASSIC_UNTAGGED;
    } else if (size < strlen(TAG "A,0,0,0")) {
        return WEIR_CLASSIC_GARBLED;
    }
    p += strlen(TAG);
    memset(event->type, 0, sizeof event->type);

    int len = scan_type(p, end, event->type);

    if (len == 8 && end - p > 8) {
        len += scan_type(p + 8, end, &event->type[8]);
    }
    p = scan_attribute(len ? p + len : NULL, end, &event->attr1);
    p = scan_attribute(p, end, &event->attr2);
    p = scan_attribute(p, end, &event->timestamp);
    while (p && p < end && (*p == '\r' || *p == '\n' || !*p)) {
        p++;
    }
    return p == end ? WEIR_CLASSIC_EVENT : WEIR_CLASSIC_GARBLED;
}

static bool
classic_next(const struct weir_framing *framing WEIR_UNUSED,
             struct weir_cursor *cursor, struct weir_record *record)
{
    return weir_split_line(cursor, record);
}

WEIR_DEFINE_SPLIT(classic_split, classic_next)

static enum weir_verdict
classic_decode(const struct weir_framing *framing WEIR_UNUSED,
               struct weir_text text, struct weir_row *row)
{
    struct weir_classic_event event;

    switch (weir_classic_parse(text.start, weir_text_len(text), &event)) {
    case WEIR_CLASSIC_UNTAGGED:
        return WEIR_FOREIGN;
    case WEIR_CLASSIC_GARBLED:
        row->bad_fields = row->schema->discriminators;
        return WEIR_GARBLED;
    case WEIR_CLASSIC_EVENT:
        break;
    }

    const char *type = text.start + strlen(TAG);
    const struct weir_value values[N_COLUMNS] = {
        weir_string(weir_text(type, weir_find(type, text.end, ','))),
        weir_integer(event.attr1),
        weir_integer(event.attr2),
        weir_integer(event.timestamp),
    };

    for (size_t i = 0; i < row->schema->n_fields; i++) {
        const struct weir_field *field = &row->schema->fields[i];

        if (!weir_store(row, field, values[field->at])) {
            return WEIR_FOREIGN;
        }
    }
    return WEIR_READ;
}

static bool
classic_check_schema(const struct weir_schema *schema,
                     struct weir_error *error)
{
    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];

        if (field->at >= N_COLUMNS
            || field->type != (field->at ? WEIR_LONG : WEIR_STRING)) {
            return WEIR_FAIL(error, "a classic event is a string and 3 longs");
        }
    }
    return true;
}

static bool
classic_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    if (out->n != N_COLUMNS || weir_outgoing_type(out, 0) != WEIR_STRING) {
        return false;
    }

    const struct weir_value *type = weir_outgoing_value(out, 0);

    if (type->null || !type->len || type->len > WEIR_CLASSIC_TYPE_LEN) {
        return false;
    }
    weir_put_cstr(w, TAG);
    for (size_t i = 0; i < type->len; i++) {
        weir_put(w, is_type_character(type->s[i]) ? &type->s[i] : "_", 1);
    }

    for (size_t i = 1; i < N_COLUMNS; i++) {
        const struct weir_value *value = weir_outgoing_value(out, i);

        if (value->null || !weir_type_is_integer(weir_outgoing_type(out, i))) {
            return false;
        }
        weir_put_char(w, ',');
        weir_put_long(w, value->i);
    }
    weir_put_char(w, '\n');
    return true;
}

const struct weir_format weir_format_classic = {
    .name = "classic",
    .split = classic_split,
    .decode = classic_decode,
    .check_schema = classic_check_schema,
    .encode = classic_encode,
};
