/* Delimited text, with the quoting of RFC 4180. */

#include "format.h"

static const char *
skip_blanks(const char *p, const char *end, char separator)
{
    while (p < end && (*p == ' ' || *p == '\t') && *p != separator) {
        p++;
    }
    return p;
}

/* Returns the quote that closes the one at 'p', or 'end'. */
static const char *
closing_quote(const char *p, const char *end)
{
    for (;;) {
        p = weir_find(p + 1, end, '"');
        if (end - p < 2 || p[1] != '"') {
            return p;
        }
        p++;
    }
}

/* Returns where the record at 'p' ends, or null if its quotes are wrong. */
static const char *
find_record_end(const char *p, const char *end, char separator)
{
    for (;; p++) {
        p = skip_blanks(p, end, separator);
        if (p < end && *p == '"') {
            p = closing_quote(p, end);
            if (p == end) {
                return NULL;
            }
            p = skip_blanks(p + 1, end, separator);
            if (p < end && *p != separator && *p != '\r' && *p != '\n' && *p) {
                return NULL;
            }
        }
        while (p < end && *p != separator && *p != '\n') {
            p++;
        }
        if (p == end || *p == '\n') {
            return p;
        }
    }
}

static bool
csv_next(const struct weir_framing *framing, struct weir_cursor *cursor,
         struct weir_record *record)
{
    if (!weir_split_line(cursor, record)) {
        return false;
    }
    if (cursor->pos < cursor->end && !cursor->by_line
        && weir_find(record->text.start, record->text.end, '"')
           < record->text.end) {
        const char *end = find_record_end(record->text.start, cursor->end,
                                          framing->separator);

        if (end) {
            weir_extend_record(cursor, record, end);
        } else {
            cursor->by_line = true;
        }
    }
    return true;
}

WEIR_DEFINE_SPLIT(csv_split, csv_next)

static struct weir_text
unquote(struct weir_text text, struct weir_writer *spare)
{
    const char *start = spare->pos;

    if (!memchr(text.start, '"', weir_text_len(text))) {
        return text;
    }
    for (const char *p = text.start; p < text.end; p += 1 + (*p == '"')) {
        weir_put_char(spare, *p);
    }
    return weir_text(start, spare->pos);
}

/* Reads the cell at '*pos', leaving '*pos' at what follows it. */
static enum weir_verdict
read_cell(const char **pos, const char *end, char separator,
          const struct weir_field *field, struct weir_row *row)
{
    const char *p = skip_blanks(*pos, end, separator);
    struct weir_text cell;

    if (p < end && *p == '"') {
        cell = weir_text(p + 1, closing_quote(p, end));
        if (cell.end == end) {
            return WEIR_GARBLED;
        }
        *pos = skip_blanks(cell.end + 1, end, separator);
        if (*pos < end && **pos != separator) {
            return WEIR_GARBLED;
        }
        cell = field ? unquote(cell, row->spare) : cell;
    } else {
        cell.start = p;
        while (p < end && *p != separator) {
            p++;
        }
        *pos = cell.end = p;
        if (!field || cell.start == cell.end) {
            return WEIR_READ;
        }
        cell = weir_text_trim(cell);
    }
    return weir_store_text(row, field, cell) ? WEIR_READ : WEIR_FOREIGN;
}

/* A wrong number of cells is garbled: some would be in the wrong column. */
static enum weir_verdict
csv_decode(const struct weir_framing *framing, struct weir_text text,
           struct weir_row *row)
{
    const struct weir_schema *schema = row->schema;
    const char *p = text.start;
    size_t next = 0;

    for (int column = 0; column < schema->size; column++) {
        bool used = (next < schema->n_fields
                     && schema->fields[next].at == column);

        if (column && p++ == text.end) {
            return WEIR_GARBLED;
        }

        enum weir_verdict verdict = read_cell(
            &p, text.end, framing->separator,
            used ? &schema->fields[next++] : NULL, row);

        if (verdict != WEIR_READ) {
            return verdict;
        }
    }

    /* Some senders end every cell with the separator. */
    return (p == text.end || skip_blanks(p + 1, text.end, 0) == text.end
            ? WEIR_READ : WEIR_GARBLED);
}

/* Returns the separators in up to 63 bytes, with one more at their end.
 * Returns 0 if there is a quote, a blank or the like. */
static inline uint64_t
find_cell_ends(struct weir_text text, char separator)
{
    size_t len = weir_text_len(text);

    if (WEIR_UNLIKELY(len - 1 >= 63)) {
        return 0;
    }

    uint64_t ends = weir_block(text.start, len, separator, separator);
    uint64_t odd = weir_block(text.start, len, 0, '"');

    for (size_t at = WEIR_BLOCK; at < len; at += WEIR_BLOCK) {
        const char *p = text.start + at;

        ends |= (uint64_t) weir_block(p, len - at, separator, separator) << at;
        odd |= (uint64_t) weir_block(p, len - at, 0, '"') << at;
    }
    return odd & ~ends ? 0 : ends | UINT64_C(1) << len;
}

/* Returns the rows whose cells are plain. */
static inline __attribute__((always_inline)) weir_rows
read_column(enum weir_type type, int at, const struct weir_record records[],
            const uint64_t ends[], weir_rows rows, struct weir_value values[])
{
    WEIR_FOR_EACH_BIT (row, rows) {
        uint64_t starts = ends[row] << 1 | 1;

        for (int skipped = 0; skipped < at; skipped++) {
            starts &= starts - 1;
        }

        int offset = __builtin_ctzll(starts);
        const char *start = records[row].text.start + offset;
        const char *end = start + __builtin_ctzll(ends[row] >> offset);

        if (WEIR_UNLIKELY(start == end)) {
            values[row] = WEIR_NULL;
        } else if (WEIR_UNLIKELY(!weir_parse_plain(type, weir_text(start, end),
                                                   &values[row]))) {
            rows &= ~weir_row_bit(row);
        }
    }
    return rows;
}

/* First finds the cells of all rows, and then reads a column at a time. */
static WEIR_HOT weir_rows
csv_decode_plain(const struct weir_framing *framing,
                 const struct weir_record records[], weir_rows rows,
                 struct weir_row *out)
{
    const struct weir_schema *schema = out->schema;
    struct weir_column *columns = out->columns;
    uint64_t ends[WEIR_MAX_ROWS];
    weir_rows plain = 0;

    WEIR_FOR_EACH_BIT (row, rows) {
        ends[row] = find_cell_ends(records[row].text, framing->separator);
        plain |= (weir_rows) (__builtin_popcountll(ends[row])
                              == schema->size) << row;
    }
    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];
        struct weir_value *values = columns[field->index].values;

        /* The usual types each get a loop of their own. */
        plain = (field->type == WEIR_DOUBLE
                 ? read_column(WEIR_DOUBLE, field->at, records, ends, plain,
                               values)
                 : field->type == WEIR_LONG
                 ? read_column(WEIR_LONG, field->at, records, ends, plain,
                               values)
                 : read_column(field->type, field->at, records, ends, plain,
                               values));
    }
    return plain;
}

static bool
csv_check_schema(const struct weir_schema *schema, struct weir_error *error)
{
    int previous = -1;

    for (size_t i = 0; i < schema->n_fields; i++) {
        if (schema->fields[i].at <= previous) {
            return WEIR_FAIL(error, "fields must be in the order of columns");
        }
        previous = schema->fields[i].at;
    }
    return ((schema->size > 0 && previous < schema->size)
            || WEIR_FAIL(error, "\"size\" must cover every field"));
}

static bool
needs_quotes(struct weir_text text, char separator)
{
    if (text.start == text.end || weir_is_space(*text.start)
        || weir_is_space(weir_text_last(text))) {
        return true;
    }
    for (const char *p = text.start; p < text.end; p++) {
        if (*p == separator || *p == '"' || *p == '\n' || *p == '\r' || !*p) {
            return true;
        }
    }
    return false;
}

static void
put_string(struct weir_writer *w, struct weir_text text, char separator)
{
    if (!needs_quotes(text, separator)) {
        weir_put(w, text.start, weir_text_len(text));
        return;
    }
    weir_put_char(w, '"');
    for (const char *p = text.start; p < text.end; p++) {
        if (*p == '"') {
            weir_put_char(w, '"');
        }
        weir_put_char(w, *p);
    }
    weir_put_char(w, '"');
}

/* Even a number needs quotes if the separator is a point or a minus. */
static void
put_scalar(struct weir_writer *w, enum weir_type type,
           const struct weir_value *value, char separator)
{
    char text[WEIR_MAX_NUMBER_OUTPUT];
    struct weir_writer scalar = { text, text + sizeof text, false };

    weir_put_scalar(&scalar, type, value);
    put_string(w, weir_text(text, scalar.pos), separator);
}

static bool
csv_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    for (size_t i = 0; i < out->n; i++) {
        const struct weir_value *value = weir_outgoing_value(out, i);
        enum weir_type type = weir_outgoing_type(out, i);

        /* A lone null gets a separator too, since readers skip blank lines. */
        if (i || (out->n == 1 && value->null)) {
            weir_put_char(w, out->separator);
        }
        if (value->null) {
            continue;
        } else if (type == WEIR_STRING) {
            put_string(w, weir_value_text(value), out->separator);
        } else {
            put_scalar(w, type, value, out->separator);
        }
    }
    weir_put_char(w, '\n');
    return true;
}

const struct weir_format weir_format_csv = {
    .name = "csv",
    .split = csv_split,
    .decode = csv_decode,
    .decode_plain = csv_decode_plain,
    .check_schema = csv_check_schema,
    .encode = csv_encode,
};
