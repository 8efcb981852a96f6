/* InfluxDB's line protocol: "measurement,tag=a field=1i,other=\"b\" time". */

#include "format.h"

#define MEASUREMENT_SPECIALS ", "
#define KEY_SPECIALS ",= "
#define STRING_SPECIALS "\"\\"

static bool
is_one_of(char c, const char *set)
{
    while (*set && *set != c) {
        set++;
    }
    return *set;
}

/* Returns the first of 'stops' that no backslash escapes, or 'end'.  A
 * backslash escapes only 'specials', and is data before anything else. */
static const char *
scan(const char *p, const char *end, const char *stops, const char *specials)
{
    for (; p < end && !is_one_of(*p, stops); p++) {
        p += *p == '\\' && p + 1 < end && is_one_of(p[1], specials);
    }
    return p;
}

static const char *
skip_spaces(const char *p, const char *end)
{
    while (p < end && *p == ' ') {
        p++;
    }
    return p;
}

static struct weir_text
unescape(struct weir_text text, const char *specials,
         struct weir_writer *spare)
{
    const char *start = spare->pos;

    if (!memchr(text.start, '\\', weir_text_len(text))) {
        return text;
    }
    for (const char *p = text.start; p < text.end; p++) {
        p += *p == '\\' && p + 1 < text.end && is_one_of(p[1], specials);
        weir_put_char(spare, *p);
    }
    return weir_text(start, spare->pos);
}

/* Returns where the point at 'p' ends, or null if its quotes are wrong. */
static const char *
find_point_end(const char *p, const char *end)
{
    p = scan(p, end, " \n", KEY_SPECIALS);
    for (;;) {
        p = scan(p, end, "=\n", KEY_SPECIALS);
        if (p == end || *p == '\n') {
            return p;
        }
        p++;
        if (p < end && *p == '"') {
            p = scan(p + 1, end, "\"", STRING_SPECIALS);
            if (p++ == end || (p < end && !is_one_of(*p, ", \r\n"))) {
                return NULL;
            }
        }
    }
}

static bool
influx_next(const struct weir_framing *framing WEIR_UNUSED,
            struct weir_cursor *cursor, struct weir_record *record)
{
    const char *start;

    do {
        if (!weir_split_line(cursor, record)) {
            return false;
        }
        start = skip_spaces(record->text.start, record->text.end);
    } while (*start == '#');

    if (cursor->pos < cursor->end && !cursor->by_line
        && memchr(start, '"', record->text.end - start)) {
        const char *end = find_point_end(start, cursor->end);

        if (end) {
            weir_extend_record(cursor, record, end);
        } else {
            cursor->by_line = true;
        }
    }
    return true;
}

WEIR_DEFINE_SPLIT(influx_split, influx_next)

/* Reads "key=" at '*pos'.  Returns false if it is not there. */
static bool
read_key(const char **pos, const char *end, enum weir_part part,
         struct weir_row *row, const struct weir_field **field)
{
    struct weir_text key = weir_text(*pos, scan(*pos, end, KEY_SPECIALS,
                                                KEY_SPECIALS));

    if (key.start == key.end || end - key.end < 2 || *key.end != '=') {
        return false;
    }
    *pos = key.end + 1;
    *field = weir_find_key(row, part, unescape(key, KEY_SPECIALS, row->spare));
    return true;
}

static enum weir_verdict
read_tag(const char **pos, const char *end, struct weir_row *row)
{
    const struct weir_field *field;

    if (!read_key(pos, end, WEIR_PART_TAG, row, &field)) {
        return WEIR_GARBLED;
    }

    struct weir_text value = weir_text(*pos, scan(*pos, end, ", ",
                                                  KEY_SPECIALS));

    *pos = value.end;
    return (!field || weir_store_text(row, field, unescape(value, KEY_SPECIALS,
                                                           row->spare))
            ? WEIR_READ : WEIR_FOREIGN);
}

static bool
store_unquoted(struct weir_row *row, const struct weir_field *field,
               struct weir_text value)
{
    if (weir_text_len(value) > 1 && is_one_of(weir_text_last(value), "iu")
        && weir_is_digit(*(value.end - 2))) {
        value.end--;
    }
    return weir_store_text(row, field, value);
}

static enum weir_verdict
read_field(const char **pos, const char *end, struct weir_row *row)
{
    const struct weir_field *field;
    bool ours;

    if (!read_key(pos, end, WEIR_PART_FIELD, row, &field)) {
        return WEIR_GARBLED;
    }

    if (weir_text_starts_with(weir_text(*pos, end), "\"")) {
        struct weir_text value = weir_text(*pos + 1, scan(*pos + 1, end, "\"",
                                                          STRING_SPECIALS));

        if (value.end == end) {
            return WEIR_GARBLED;
        }
        *pos = value.end + 1;
        ours = (!field
                || (field->type != WEIR_STRING ? weir_store_bad(row, field)
                    : weir_store_text(row, field,
                                      unescape(value, STRING_SPECIALS,
                                               row->spare))));
    } else {
        struct weir_text value = weir_text(*pos, scan(*pos, end, ", ", ""));

        if (value.start == value.end) {
            return WEIR_GARBLED;
        }
        *pos = value.end;
        ours = store_unquoted(row, field, value);
    }
    return ours ? WEIR_READ : WEIR_FOREIGN;
}

static enum weir_verdict
influx_decode(const struct weir_framing *framing WEIR_UNUSED,
              struct weir_text line, struct weir_row *row)
{
    const struct weir_field *const *parts = row->schema->parts;
    enum weir_verdict verdict = WEIR_READ;

    line = weir_text_trim(line);

    const char *end = line.end;
    const char *p = scan(line.start, end, ", ", MEASUREMENT_SPECIALS);

    if (p == line.start) {
        return WEIR_GARBLED;
    }
    if (!weir_store_text(row, parts[WEIR_PART_NAME],
                         unescape(weir_text(line.start, p),
                                  MEASUREMENT_SPECIALS, row->spare))) {
        return WEIR_FOREIGN;
    }
    while (verdict == WEIR_READ && p < end && *p == ',') {
        p++;
        verdict = read_tag(&p, end, row);
    }

    p = skip_spaces(p, end);
    for (bool more = true; more && verdict == WEIR_READ; p += more) {
        verdict = read_field(&p, end, row);
        more = p < end && *p == ',';
    }
    if (verdict != WEIR_READ || p == end) {
        return verdict;
    }

    struct weir_text time = weir_text(skip_spaces(p, end), end);
    int64_t unused;

    if (*p != ' ' || weir_scan_long(time.start, end, &unused) != end) {
        return WEIR_GARBLED;
    }
    return (weir_store_text(row, parts[WEIR_PART_TIME], time) ? WEIR_READ
            : WEIR_FOREIGN);
}

/* Outside a string, nothing escapes a newline, and readers disagree on a
 * backslash that comes last or before something special.  Those become "_". */
static void
put_name(struct weir_writer *w, struct weir_text text, const char *specials)
{
    for (const char *p = text.start; p < text.end; p++) {
        bool unsafe = ((uint8_t) *p < ' '
                       || (*p == '\\' && (p + 1 == text.end
                                          || is_one_of(p[1], ",= \\"))));

        if (is_one_of(*p, specials)) {
            weir_put_char(w, '\\');
        }
        weir_put(w, unsafe ? "_" : p, 1);
    }
}

/* Not every reader follows quotes, so a newline is spelt out. */
static void
put_string(struct weir_writer *w, struct weir_text text)
{
    weir_put_char(w, '"');
    for (const char *p = text.start; p < text.end; p++) {
        if (*p == '\n' || is_one_of(*p, STRING_SPECIALS)) {
            weir_put_char(w, '\\');
        }
        weir_put(w, *p == '\n' ? "n" : p, 1);
    }
    weir_put_char(w, '"');
}

/* Writes the tags or the fields, and returns how many. */
static size_t
put_pairs(struct weir_outgoing *out, struct weir_writer *w,
          enum weir_part part)
{
    bool tags = part == WEIR_PART_TAG;
    size_t n = 0;

    for (size_t i = 0; i < out->n; i++) {
        enum weir_type type = weir_outgoing_type(out, i);
        const struct weir_value *value = (out->outputs[i].part == part
                                          ? weir_outgoing_finite(out, i)
                                          : NULL);

        if (!value || (tags && type == WEIR_STRING && !value->len)) {
            continue;
        }
        weir_put(w, n++ || tags ? "," : " ", 1);
        put_name(w, out->outputs[i].name, KEY_SPECIALS);
        weir_put_char(w, '=');
        if (type != WEIR_STRING) {
            weir_put_scalar(w, type, value);
            weir_put_cstr(w, !tags && weir_type_is_integer(type) ? "i" : "");
        } else if (tags) {
            put_name(w, weir_value_text(value), KEY_SPECIALS);
        } else {
            put_string(w, weir_value_text(value));
        }
    }
    return n;
}

static bool
influx_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    enum weir_type type;
    const struct weir_value *value = weir_outgoing_part(out, WEIR_PART_NAME,
                                                        &type);

    if (!value || type != WEIR_STRING || !value->len) {
        return false;
    }
    if (*value->s == '#') {
        weir_put_char(w, '_');  /* Or it would be a comment. */
    }
    put_name(w, weir_value_text(value), MEASUREMENT_SPECIALS);
    put_pairs(out, w, WEIR_PART_TAG);
    if (!put_pairs(out, w, WEIR_PART_FIELD)) {
        return false;
    }

    value = weir_outgoing_part(out, WEIR_PART_TIME, &type);
    if (value && weir_type_is_integer(type)) {
        weir_put_char(w, ' ');
        weir_put_long(w, value->i);
    }
    weir_put_char(w, '\n');
    return true;
}

const struct weir_format weir_format_influx = {
    .name = "influx",
    .split = influx_split,
    .decode = influx_decode,
    .encode = influx_encode,
};
