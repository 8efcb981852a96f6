#include "snapshot.h"

#include <inttypes.h>
#include <stdlib.h>

#include "number.h"

#define MAX_TIME (INT64_C(1) << 60)

void
weir_write_integer(FILE *out, int64_t i)
{
    fprintf(out, " %"PRId64, i);
}

static void
write_bytes(FILE *out, struct weir_text text)
{
    fputs(" x", out);
    for (const char *p = text.start; p < text.end; p++) {
        fprintf(out, "%02x", (uint8_t) *p);
    }
}

/* A real number is written as the integer that has the same bits. */
void
weir_write_value(FILE *out, enum weir_type type,
                 const struct weir_value *value)
{
    if (value->null) {
        fputs(" -", out);
    } else if (type == WEIR_STRING) {
        write_bytes(out, weir_value_text(value));
    } else {
        weir_write_integer(out, value->i);
    }
}

void
weir_write_values(FILE *out, const struct weir_row_type *type,
                  const struct weir_value values[])
{
    for (size_t i = 0; i < type->n; i++) {
        weir_write_value(out, type->types[i], &values[i]);
    }
}

void
weir_write_event(FILE *out, const struct weir_row_type *type,
                 const struct weir_event *event)
{
    const struct weir_original *original = event->original;

    weir_write_integer(out, event->time);
    weir_write_values(out, type, event->values);
    weir_write_integer(out, original != NULL);
    if (original) {
        const char *address = (const char *) original->producer.address;

        write_bytes(out, weir_text(address, address + (original->producer.ipv6
                                                       ? 16 : 4)));
        weir_write_integer(out, original->producer.port);
        write_bytes(out, original->header);
        write_bytes(out, original->record);
    }
}

void
weir_reader_open(struct weir_reader *r, const char *text, const char *word,
                 int version)
{
    size_t len = strlen(text);
    char *copy = weir_calloc(len + 2, 1);

    copy[0] = '\n';
    memcpy(copy + 1, text, len + 1);
    *r = (struct weir_reader) { .copy = copy, .pos = copy };
    weir_read_check(r, weir_read_line(r, word), "it is no state");
    weir_read_check(r, weir_read_integer(r, 0, INT64_MAX) == version,
                    "it needs a later Weir");
}

bool
weir_reader_close(struct weir_reader *r, const char *what,
                  struct weir_error *error)
{
    free(r->copy);
    return !r->fault || WEIR_FAIL(error, "line %d of the %s: %s",
                                  (int) r->line, what, r->fault);
}

bool
weir_read_check(struct weir_reader *r, bool condition, const char *fault)
{
    if (!condition && !r->fault) {
        r->fault = fault;
    }
    return !r->fault;
}

bool
weir_read_line(struct weir_reader *r, const char *word)
{
    size_t len = strlen(word);

    if (r->fault || *r->pos != '\n' || strncmp(r->pos + 1, word, len) != 0
        || !strchr(" \n", r->pos[1 + len])) {
        return false;
    }
    r->pos += 1 + len;
    r->line++;
    return true;
}

static struct weir_text
read_word(struct weir_reader *r)
{
    if (!weir_read_check(r, *r->pos == ' ', "a word is missing")) {
        return weir_text(r->pos, r->pos);
    }

    const char *start = ++r->pos;

    r->pos += strcspn(r->pos, " \n");
    return weir_text(start, r->pos);
}

static int64_t
parse_integer(struct weir_reader *r, struct weir_text word, int64_t min,
              int64_t max)
{
    int64_t i = 0;

    return (weir_read_check(r, weir_parse_long(word, &i) && i >= min
                               && i <= max, "a number is wrong") ? i : 0);
}

int64_t
weir_read_integer(struct weir_reader *r, int64_t min, int64_t max)
{
    return parse_integer(r, read_word(r), min, max);
}

int64_t
weir_read_time(struct weir_reader *r)
{
    return weir_read_integer(r, 0, MAX_TIME);
}

/* 'word' is the one that was read last. */
static struct weir_text
parse_bytes(struct weir_reader *r, struct weir_text word)
{
    size_t len = weir_text_len(word);
    char *start = r->pos - len;
    char *end = start;

    weir_read_check(r, len % 2 && *start == 'x' && len / 2 <= WEIR_MAX_PAYLOAD,
                    "a string is wrong");
    for (size_t i = 1; !r->fault && i < len; i += 2) {
        int high = weir_hex_value(start[i]);
        int low = weir_hex_value(start[i + 1]);

        weir_read_check(r, high >= 0 && low >= 0, "a string is wrong");
        *end++ = (char) (high * 16 + low);
    }
    return weir_text(start, end);
}

struct weir_value
weir_read_value(struct weir_reader *r, enum weir_type type)
{
    struct weir_text word = read_word(r);

    if (r->fault || weir_text_is(word, "-")) {
        return WEIR_NULL;
    } else if (type == WEIR_STRING) {
        return weir_string(parse_bytes(r, word));
    }
    return weir_integer(
        type == WEIR_BOOLEAN ? parse_integer(r, word, 0, 1)
        : type == WEIR_INT ? parse_integer(r, word, INT32_MIN, INT32_MAX)
        : parse_integer(r, word, INT64_MIN, INT64_MAX));
}

void
weir_read_values(struct weir_reader *r, const struct weir_row_type *type,
                 struct weir_value values[])
{
    for (size_t i = 0; i < type->n; i++) {
        values[i] = weir_read_value(r, type->types[i]);
    }
}

const struct weir_original *
weir_read_original(struct weir_reader *r, struct weir_original *room)
{
    if (!weir_read_integer(r, 0, 1)) {
        return NULL;
    }

    struct weir_text address = parse_bytes(r, read_word(r));
    size_t len = weir_text_len(address);

    *room = (struct weir_original) { .producer.ipv6 = len == 16 };
    if (weir_read_check(r, len == 4 || len == 16, "an address is wrong")) {
        memcpy(room->producer.address, address.start, len);
    }
    room->producer.port = (uint16_t) weir_read_integer(r, 0, UINT16_MAX);
    room->header = parse_bytes(r, read_word(r));
    room->record = parse_bytes(r, read_word(r));
    return room;
}
