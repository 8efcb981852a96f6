#ifndef WEIR_FORMAT_H
#define WEIR_FORMAT_H 1

/* Wire formats.  Each lives in a format-*.c of its own, and is listed in
 * format.c. */

#include <math.h>

#include "expr.h"
#include "number.h"

/* Splitting a datagram into records. */

/* How the records of one source lie in a datagram. */
struct weir_framing {
    char separator;             /* csv. */

    /* binary. */
    int header_size;
    int record_size;            /* 0 if each record has a length prefix. */
    int length_width;
    bool length_includes_prefix;
    int count_offset;           /* Of the number of records, in the header. */
    int count_width;            /* 0 if the header has no such number. */
    bool little_endian;
};

struct weir_record {
    struct weir_text text;      /* What the decoder reads. */
    struct weir_text raw;       /* As sent, with its newline or prefix. */
};

struct weir_cursor {
    const struct weir_datagram *datagrams;
    size_t n_datagrams, n_opened;

    /* In the latest of those. */
    const char *pos;
    const char *end;

    /* Set once a quote or a brace has been left open, after which a record
     * ends at its line's end.  That keeps splitting linear. */
    bool by_line;

    /* Within a line that packs several events, where the next one starts.
     * 'pos' stays at the line until the last. */
    const char *packed;

    /* Set with a record that does not fit, which ends its datagram. */
    bool truncated;

    /* Room for a record that has to be put together. */
    struct weir_writer *spare;
};

/* The records in one pass through the operators.  Row I comes from record I,
 * however it is projected. */
struct weir_chunk {
    struct weir_record records[WEIR_MAX_ROWS];
    size_t origins[WEIR_MAX_ROWS];      /* Index of each one's datagram. */

    /* Where the splitter stood after each, or null within a packed line. */
    const char *ends[WEIR_MAX_ROWS];

    size_t n;

    weir_rows lasts;            /* Of their datagrams, in this chunk. */
    weir_rows truncated;
    weir_rows read;             /* Some schema took these. */
    weir_rows garbled;          /* Some schema failed to read these. */
};

/* A chunk is closed at this size, so that its text has a bound. */
#define WEIR_CHUNK_BYTES ((size_t) 3 * WEIR_MAX_PAYLOAD)

/* Moves on to the next datagram that has a payload, unless there is none. */
static inline bool
weir_cursor_open_next(struct weir_cursor *cursor,
                      const struct weir_framing *framing)
{
    while (cursor->n_opened < cursor->n_datagrams) {
        const struct weir_datagram *d = &cursor->datagrams[cursor->n_opened++];

        if (WEIR_LIKELY(d->status == WEIR_IN)) {
            cursor->pos = d->payload + framing->header_size;
            cursor->end = d->payload + d->size;
            cursor->by_line = false;
            return true;
        }
    }
    return false;
}

/* Defines a format's 'split' from NEXT, which takes one record of the cursor's
 * datagram or returns false.  Each format has its own loop, so that NEXT is no
 * call. */
#define WEIR_DEFINE_SPLIT(NAME, NEXT)                                       \
    static WEIR_HOT void                                                    \
    NAME(const struct weir_framing *framing, struct weir_cursor *cursor_,   \
         struct weir_chunk *restrict chunk)                                 \
    {                                                                       \
        struct weir_cursor cursor = *cursor_;                               \
        struct weir_record record;                                          \
        weir_rows lasts = 0, latest = 0;                                    \
        size_t n = 0, n_bytes = 0;                                          \
                                                                            \
        cursor.truncated = false;                                           \
        chunk->truncated = 0;                                               \
        while (n < WEIR_MAX_ROWS && n_bytes <= WEIR_CHUNK_BYTES) {          \
            if (cursor.pos >= cursor.end) {                                 \
                lasts |= latest;                                            \
                if (!weir_cursor_open_next(&cursor, framing)) {             \
                    break;                                                  \
                }                                                           \
            }                                                               \
            if (WEIR_LIKELY(cursor.pos < cursor.end                         \
                            && NEXT(framing, &cursor, &record))) {          \
                latest = weir_row_bit(n);                                   \
                chunk->truncated |= cursor.truncated ? latest : 0;          \
                cursor.truncated = false;                                   \
                chunk->records[n] = record;                                 \
                chunk->origins[n] = cursor.n_opened - 1;                    \
                chunk->ends[n++] = cursor.packed ? NULL : cursor.pos;       \
                n_bytes += weir_text_len(record.raw);                       \
            }                                                               \
        }                                                                   \
        chunk->lasts = lasts | latest;                                      \
        chunk->n = n;                                                       \
        *cursor_ = cursor;                                                  \
    }

/* Makes the record just taken reach to the end of the line that 'p' is in. */
static inline void
weir_extend_record(struct weir_cursor *cursor, struct weir_record *record,
                   const char *p)
{
    const char *end = weir_find(p, cursor->end, '\n');

    cursor->pos = record->raw.end = end + (end < cursor->end);

    /* C programs often send their string's null too. */
    struct weir_text text = weir_text(record->text.start, end);

    while (text.start < text.end
           && (weir_text_last(text) == '\r' || !weir_text_last(text))) {
        text.end--;
    }
    record->text = text;
}

/* Skips blank lines, and takes the next line.  Returns false at the end. */
static inline bool
weir_split_line(struct weir_cursor *cursor, struct weir_record *record)
{
    while (cursor->pos < cursor->end) {
        record->raw.start = record->text.start = cursor->pos;
        weir_extend_record(cursor, record, cursor->pos);
        for (const char *p = record->text.start; p < record->text.end; p++) {
            if (WEIR_LIKELY(*p != ' ')) {
                return true;
            }
        }
    }
    return false;
}

/* Decoding. */

/* The part of a record that a field stands for. */
enum weir_part {
    WEIR_PART_KEY,              /* A JSON key; an InfluxDB field or tag. */
    WEIR_PART_TAG,
    WEIR_PART_FIELD,
    WEIR_PART_NAME,             /* Of the metric or measurement. */
    WEIR_PART_TIME,
    WEIR_PART_VALUE,
    WEIR_PART_TYPE,
    WEIR_PART_RATE,
    WEIR_PART_DELTA,
    WEIR_N_PARTS
};
#define WEIR_PART_NAMES "key tag field name time value type rate delta "

enum weir_layout {
    WEIR_SIGNED,
    WEIR_UNSIGNED,
    WEIR_IEEE,
    WEIR_CHARACTERS,
};
#define WEIR_LAYOUT_NAMES "signed unsigned float text "

struct weir_field {
    size_t index;
    enum weir_type type;
    enum weir_part part;
    struct weir_text key;

    int at;                     /* Column in a line, or offset in bytes. */
    int width;
    enum weir_layout layout;
    bool little_endian;
    int scale;                  /* Decimal places. */

    /* A record is of this schema only if the field has such a value. */
    const struct weir_value *equals;
    const struct weir_like *like;
};

/* The fields that queries use, of one kind of record. */
struct weir_schema {
    struct weir_field *fields;
    size_t n_fields;
    uint64_t discriminators;    /* The fields with 'equals' or 'like'. */
    int size;                   /* A record's columns, or its least bytes. */

    /* For the parts that a record has once. */
    const struct weir_field *parts[WEIR_N_PARTS];
};

/* Where a decoder puts one record's fields, which start out null. */
struct weir_row {
    const struct weir_schema *schema;
    struct weir_column *columns;
    size_t index;

    /* Has room for as many bytes as the record. */
    struct weir_writer *spare;
    int64_t now;

    uint64_t bad_fields;
    size_t n_non_finite;
    size_t next_field;          /* Where the search for a key starts. */
};

enum weir_verdict {
    WEIR_READ,
    WEIR_FOREIGN,               /* Of another schema. */
    WEIR_GARBLED,
};

bool weir_field_accepts(const struct weir_field *, const struct weir_value *);

/* The weir_store*() functions return false if the value shows that the record
 * is of another schema.  They ignore a null 'field'. */
static inline bool
weir_store(struct weir_row *row, const struct weir_field *field,
           struct weir_value value)
{
    if (!field) {
        return true;
    }
    if (weir_type_is_real(field->type) && !value.null
        && WEIR_UNLIKELY(!isfinite(value.d))) {
        row->n_non_finite++;
        value = WEIR_NULL;
    }
    row->columns[field->index].values[row->index] = value;
    row->bad_fields &= ~(UINT64_C(1) << field->index);
    return (!(row->schema->discriminators >> field->index & 1)
            || weir_field_accepts(field, &value));
}

static inline bool
weir_store_bad(struct weir_row *row, const struct weir_field *field)
{
    row->bad_fields |= UINT64_C(1) << field->index;
    return true;
}

/* Refuses all but strings and plain numbers. */
static inline __attribute__((always_inline)) bool
weir_parse_plain(enum weir_type type, struct weir_text text,
                 struct weir_value *value)
{
    value->null = false;
    if (type == WEIR_STRING) {
        *value = weir_string(text);
        return true;
    }
    return (type == WEIR_DOUBLE ? weir_parse_plain_double(text, &value->d)
            : (weir_type_is_integer(type)
               && weir_parse_plain_long(text, &value->i)
               && (type == WEIR_LONG || value->i == (int32_t) value->i)));
}

/* Parses 'text' as the field's type.  No text is null, but for a string. */
static inline bool
weir_store_text(struct weir_row *row, const struct weir_field *field,
                struct weir_text text)
{
    struct weir_value value = WEIR_NULL;

    if (field && (text.start != text.end || field->type == WEIR_STRING)
        && !weir_parse_plain(field->type, text, &value)
        && !weir_value_parse(field->type, text, &value)) {
        return weir_store_bad(row, field);
    }
    return weir_store(row, field, value);
}

/* Returns the field that reads 'key' as 'part' or as WEIR_PART_KEY, if any. */
const struct weir_field *weir_find_key(struct weir_row *, enum weir_part,
                                       struct weir_text key);

/* Encoding. */

struct weir_output {
    struct weir_text name;
    enum weir_part part;
    struct weir_expr expr;
};

/* One row, on its way to a sink. */
struct weir_outgoing {
    const struct weir_output *outputs;
    const struct weir_vector *vectors;
    size_t n;
    size_t row;
    char separator;
    size_t n_non_finite;
};

static inline enum weir_type
weir_outgoing_type(const struct weir_outgoing *out, size_t i)
{
    return out->outputs[i].expr.result.type;
}

static inline const struct weir_value *
weir_outgoing_value(const struct weir_outgoing *out, size_t i)
{
    return weir_vector_at(out->vectors[i], out->row);
}

/* Returns value 'i', or a null pointer if it is null, or a NaN or an infinity,
 * which most formats cannot write. */
const struct weir_value *weir_outgoing_finite(struct weir_outgoing *,
                                              size_t i);

/* The same for the output that is 'part', if any, whose type it stores. */
const struct weir_value *weir_outgoing_part(struct weir_outgoing *,
                                            enum weir_part, enum weir_type *);

struct weir_format {
    const char *name;

    /* Fills a chunk with the next records. */
    void (*split)(const struct weir_framing *, struct weir_cursor *,
                  struct weir_chunk *);
    /* Null if 'decode_plain' takes every record. */
    enum weir_verdict (*decode)(const struct weir_framing *, struct weir_text,
                                struct weir_row *);

    /* Optional.  Reads those records that are plain, to the same values as
     * 'decode' but faster, and returns them.  The schema has no
     * discriminator. */
    weir_rows (*decode_plain)(const struct weir_framing *,
                              const struct weir_record[], weir_rows,
                              struct weir_row *);

    /* Optional.  Refuses a schema that 'decode' could not read safely. */
    bool (*check_schema)(const struct weir_schema *, struct weir_error *);

    /* Optional.  Writes one record and its newline.  Returns false if the row
     * lacks something that the format needs. */
    bool (*encode)(struct weir_outgoing *, struct weir_writer *);
};

extern const struct weir_format weir_format_binary;
extern const struct weir_format weir_format_classic;
extern const struct weir_format weir_format_csv;
extern const struct weir_format weir_format_dogstatsd;
extern const struct weir_format weir_format_influx;
extern const struct weir_format weir_format_json;
extern const struct weir_format weir_format_packets;
extern const struct weir_format weir_format_statsd;

/* Writes null for a NaN and an infinity too. */
void weir_put_json(struct weir_writer *, enum weir_type,
                   const struct weir_value *);

/* Reads the "format" clause of 'list'. */
const struct weir_format *weir_format_find(const struct weir_sexp *list,
                                           struct weir_error *);

/* Sets the number of records in a binary header, if it has one. */
void weir_framing_set_count(const struct weir_framing *, char *header,
                            size_t n_records);

#endif /* format.h */
