/* Delimited text, with the quoting of RFC 4180. */

#include "format.h"

#include "number.h"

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
csv_split(const struct weir_framing *framing, struct weir_cursor *cursor,
          struct weir_record *record)
{
    if (!weir_split_line(cursor, record)) {
        return false;
    }
    if (cursor->pos < cursor->end && !cursor->by_line
        && memchr(record->text.start, '"', weir_text_len(record->text))) {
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
    .check_schema = csv_check_schema,
    .encode = csv_encode,
};
