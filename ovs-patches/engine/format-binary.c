/* Records with a fixed layout, back to back or each after its length. */

#include "format.h"

/* Reads a number of 8 bytes or fewer at once. */
static inline uint64_t
load(const char *p, int width, bool little_endian)
{
    uint64_t word = weir_load_word(p, width);

    return (little_endian ? word << (64 - 8 * width) >> (64 - 8 * width)
            : __builtin_bswap64(word) >> (64 - 8 * width));
}

void
weir_framing_set_count(const struct weir_framing *framing, char *header,
                       size_t n_records)
{
    int width = framing->count_width;

    for (int i = 0; i < width; i++, n_records >>= 8) {
        int position = framing->little_endian ? i : width - 1 - i;

        header[framing->count_offset + position] = (char) n_records;
    }
}

/* After a record that does not fit, nothing can be found again, so the rest of
 * the datagram is one truncated record. */
static bool
binary_next(const struct weir_framing *framing, struct weir_cursor *cursor,
            struct weir_record *record)
{
    size_t left = cursor->end - cursor->pos;
    size_t prefix = framing->length_width;
    size_t size = framing->record_size;

    if (!left) {
        return false;
    }
    if (prefix && left >= prefix) {
        size = load(cursor->pos, (int) prefix, framing->little_endian);
        size += framing->length_includes_prefix ? 0 : prefix;
    }

    cursor->truncated = size > left || size < prefix;
    record->raw = weir_text(cursor->pos, cursor->truncated
                                         ? cursor->end : cursor->pos + size);
    record->text = weir_text(cursor->truncated
                             ? cursor->end : cursor->pos + prefix,
                             record->raw.end);
    cursor->pos = record->raw.end;
    return true;
}

WEIR_DEFINE_SPLIT(binary_split, binary_next)

static bool
store_real(struct weir_row *row, const struct weir_field *field, double value)
{
    if (field->scale) {
        value /= weir_power_of_ten(field->scale);
    }
    return weir_store(row, field, weir_real(field->type == WEIR_FLOAT
                                            ? (float) value : value));
}

static bool
store_integer(struct weir_row *row, const struct weir_field *field,
              uint64_t bits)
{
    int shift = 64 - 8 * field->width;
    bool is_signed = field->layout == WEIR_SIGNED;
    int64_t value = (is_signed ? (int64_t) (bits << shift) >> shift
                     : (int64_t) bits);

    if (weir_type_is_real(field->type)) {
        return store_real(row, field, is_signed ? (double) value
                                                : (double) bits);
    } else if (field->type == WEIR_BOOLEAN) {
        return weir_store(row, field, weir_integer(bits != 0));
    } else if ((!is_signed && value < 0)
               || (field->type == WEIR_INT && value != (int32_t) value)) {
        return weir_store_bad(row, field);
    }
    return weir_store(row, field, weir_integer(value));
}

static bool
store_ieee(struct weir_row *row, const struct weir_field *field, uint64_t bits)
{
    union { uint32_t bits; float value; } narrow = { (uint32_t) bits };
    union { uint64_t bits; double value; } wide = { bits };

    return store_real(row, field, field->width == sizeof(float) ? narrow.value
                                                                : wide.value);
}

/* Text is padded with spaces, or ends at a null. */
static bool
store_characters(struct weir_row *row, const struct weir_field *field,
                 const char *p)
{
    struct weir_text text = weir_text(p, weir_find(p, p + field->width, 0));

    while (text.end > text.start && weir_text_last(text) == ' ') {
        text.end--;
    }
    return weir_store_text(row, field, field->type == WEIR_STRING
                                       ? text : weir_text_trim(text));
}

static bool
store_field(struct weir_row *row, const struct weir_field *field,
            const char *p)
{
    if (field->layout == WEIR_CHARACTERS) {
        return store_characters(row, field, p);
    }

    uint64_t bits = load(p, field->width, field->little_endian);

    return (field->layout == WEIR_IEEE ? store_ieee(row, field, bits)
            : store_integer(row, field, bits));
}

/* A short record is still read as far as it goes: its type field may show that
 * it is of another schema. */
static enum weir_verdict
binary_decode(const struct weir_framing *framing WEIR_UNUSED,
              struct weir_text text, struct weir_row *row)
{
    const struct weir_schema *schema = row->schema;
    int size = (int) weir_text_len(text);

    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];

        if (field->at + field->width <= size
            && !store_field(row, field, text.start + field->at)) {
            return WEIR_FOREIGN;
        }
    }
    return size < schema->size ? WEIR_GARBLED : WEIR_READ;
}

/* Returns the rows whose values it could store. */
static weir_rows
read_column(const struct weir_field *field, const struct weir_record records[],
            weir_rows rows, struct weir_column columns[])
{
    const int at = field->at, width = field->width;
    const bool little_endian = field->little_endian;
    struct weir_value *values = columns[field->index].values;
    const struct weir_schema schema = { .discriminators = 0 };
    struct weir_row general = { .schema = &schema, .columns = columns };
    bool is_double = field->layout == WEIR_IEEE && field->type == WEIR_DOUBLE;

    if (width == sizeof(uint64_t) && !field->scale
        && (is_double
            || (field->layout == WEIR_SIGNED && field->type == WEIR_LONG))) {
        WEIR_FOR_EACH_BIT (row, rows) {
            struct weir_value value = weir_integer((int64_t) load(
                records[row].text.start + at, sizeof value.i, little_endian));

            values[row] = value;
            if (WEIR_UNLIKELY(is_double && !isfinite(value.d))) {
                rows &= ~weir_row_bit(row);
            }
        }
        return rows;
    }
    WEIR_FOR_EACH_BIT (row, rows) {
        general.index = row;
        store_field(&general, field, records[row].text.start + at);
        if (WEIR_UNLIKELY(general.bad_fields | general.n_non_finite)) {
            general.bad_fields = general.n_non_finite = 0;
            rows &= ~weir_row_bit(row);
        }
    }
    return rows;
}

static WEIR_HOT weir_rows
binary_decode_plain(const struct weir_framing *framing,
                    const struct weir_record records[], weir_rows rows,
                    struct weir_row *out)
{
    const struct weir_schema *schema = out->schema;
    struct weir_column *columns = out->columns;

    if (framing->length_width || framing->record_size < schema->size) {
        WEIR_FOR_EACH_BIT (row, rows) {
            if (weir_text_len(records[row].text) < (size_t) schema->size) {
                rows &= ~weir_row_bit(row);
            }
        }
    }
    for (size_t i = 0; i < schema->n_fields; i++) {
        rows = read_column(&schema->fields[i], records, rows, columns);
    }
    return rows;
}

static bool
layout_fits(const struct weir_field *field)
{
    bool real = weir_type_is_real(field->type);

    switch (field->layout) {
    case WEIR_SIGNED:
    case WEIR_UNSIGNED:
        return (field->width <= 8 && field->type != WEIR_STRING
                && (real || !field->scale));
    case WEIR_IEEE:
        return real && (field->width == 4 || field->width == 8);
    case WEIR_CHARACTERS:
        break;
    }
    return !field->scale;
}

static bool
binary_check_schema(const struct weir_schema *schema, struct weir_error *error)
{
    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];

        if (!field->width || field->at + field->width > schema->size) {
            return WEIR_FAIL(error, "field %zu lies outside \"size\"", i);
        }
        if (!layout_fits(field)) {
            return WEIR_FAIL(error, "field %zu: layout and type differ", i);
        }
    }
    return true;
}

const struct weir_format weir_format_binary = {
    .name = "binary",
    .split = binary_split,
    .decode = binary_decode,
    .decode_plain = binary_decode_plain,
    .check_schema = binary_check_schema,
};
