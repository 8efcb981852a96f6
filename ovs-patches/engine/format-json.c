/* JSON objects.  Keys at the top level are fields. */

#include "format.h"

#include <math.h>

#define REPLACEMENT_CHARACTER 0xfffd

static const char *
skip_space(const char *p, const char *end)
{
    while (p < end && weir_is_space(*p)) {
        p++;
    }
    return p;
}

/* Returns the quote that closes the string at 'p', or null. */
static const char *
string_end(const char *p, const char *end)
{
    for (p++; p < end && *p != '\n'; p++) {
        if (*p == '"') {
            return p;
        }
        p += *p == '\\' && p + 1 < end;
    }
    return NULL;
}

/* Returns what follows the object or array at 'p', or null. */
static const char *
skip_nested(const char *p, const char *end)
{
    size_t depth = 0;

    for (; p < end; p++) {
        if (*p == '"') {
            p = string_end(p, end);
            if (!p) {
                break;
            }
        } else if (*p == '{' || *p == '[') {
            depth++;
        } else if ((*p == '}' || *p == ']') && !--depth) {
            return p + 1;
        }
    }
    return NULL;
}

/* An object may span lines, or share one with the next. */
static bool
json_next(const struct weir_framing *framing WEIR_UNUSED,
          struct weir_cursor *cursor, struct weir_record *record)
{
    const char *start = cursor->pos;
    const char *open = skip_space(start, cursor->end);

    if (open < cursor->end && *open == '{' && !cursor->by_line) {
        const char *close = skip_nested(open, cursor->end);

        if (close) {
            const char *next = skip_space(close, cursor->end);

            record->raw = record->text = weir_text(start, close);
            if (next < cursor->end && *next == '{'
                && !memchr(close, '\n', next - close)) {
                cursor->pos = close;
            } else {
                weir_extend_record(cursor, record, close);
            }
            return true;
        }
        cursor->by_line = true;
    }
    return weir_split_line(cursor, record);
}

WEIR_DEFINE_SPLIT(json_split, json_next)

static void
put_utf8(struct weir_writer *w, uint32_t c)
{
    static const uint8_t leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
    int extra = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);

    weir_put_char(w, (char) (leads[extra] | c >> (6 * extra)));
    while (extra--) {
        weir_put_char(w, (char) (0x80 | (c >> (6 * extra) & 0x3f)));
    }
}

/* Returns the value of the "\u" escape at 'p', or -1. */
static int
scan_code_unit(const char *p, const char *end)
{
    int unit = 0;

    if (end - p < 6 || p[0] != '\\' || p[1] != 'u') {
        return -1;
    }
    for (int i = 2; i < 6; i++) {
        if (weir_hex_value(p[i]) < 0) {
            return -1;
        }
        unit = unit * 16 + weir_hex_value(p[i]);
    }
    return unit;
}

/* Writes out the escape at 'p'.  Returns what follows it, or null. */
static const char *
put_unescaped(struct weir_writer *w, const char *p, const char *end)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = p[1] ? strchr(letters, p[1]) : NULL;

    if (letter) {
        weir_put_char(w, meanings[letter - letters]);
        return p + 2;
    }

    int unit = scan_code_unit(p, end);

    if (unit < 0) {
        return NULL;
    }

    int low = scan_code_unit(p + 6, end);

    if (unit >> 10 == 0xd800 >> 10 && low >= 0xdc00 && low <= 0xdfff) {
        put_utf8(w, 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff)));
        return p + 12;
    }
    put_utf8(w, unit >> 11 == 0xd800 >> 11 ? REPLACEMENT_CHARACTER : unit);
    return p + 6;
}

static bool
unescape(struct weir_text *text, struct weir_writer *spare)
{
    const char *start = spare->pos;
    const char *p = text->start;

    if (!memchr(p, '\\', weir_text_len(*text))) {
        return true;
    }
    while (p && p < text->end) {
        if (*p == '\\') {
            p = put_unescaped(spare, p, text->end);
        } else {
            weir_put_char(spare, *p++);
        }
    }
    *text = weir_text(start, spare->pos);
    return p;
}

/* Reads the value at '*pos' into 'field', if that is not null. */
static enum weir_verdict
read_value(const char **pos, const char *end, const struct weir_field *field,
           struct weir_row *row)
{
    struct weir_text text = weir_text(*pos, *pos);
    char first = *text.start;
    bool readable = true;

    if (first == '{' || first == '[') {
        *pos = skip_nested(*pos, end);
        readable = false;
    } else if (first == '"') {
        text = weir_text(*pos + 1, string_end(*pos, end));
        *pos = text.end ? text.end + 1 : NULL;
        readable = *pos && field && unescape(&text, row->spare);
    } else {
        while (text.end < end && !weir_is_space(*text.end)
               && *text.end != ',' && *text.end != '}') {
            text.end++;
        }
        *pos = text.end > text.start ? text.end : NULL;
        if (weir_text_is(text, "null")) {
            return (weir_store(row, field, WEIR_NULL) ? WEIR_READ
                    : WEIR_FOREIGN);
        }
    }

    if (!*pos) {
        return WEIR_GARBLED;
    }
    return (!field || (readable ? weir_store_text(row, field, text)
                                : weir_store_bad(row, field))
            ? WEIR_READ : WEIR_FOREIGN);
}

static enum weir_verdict
read_member(const char **pos, const char *end, struct weir_row *row)
{
    if (*pos == end || **pos != '"') {
        return WEIR_GARBLED;
    }

    struct weir_text key = weir_text(*pos + 1, string_end(*pos, end));
    const char *colon = key.end ? skip_space(key.end + 1, end) : end;

    if (colon == end || *colon != ':' || !unescape(&key, row->spare)) {
        return WEIR_GARBLED;
    }
    *pos = skip_space(colon + 1, end);
    return (*pos == end ? WEIR_GARBLED
            : read_value(pos, end, weir_find_key(row, WEIR_PART_KEY, key),
                         row));
}

static enum weir_verdict
json_decode(const struct weir_framing *framing WEIR_UNUSED,
            struct weir_text text, struct weir_row *row)
{
    text = weir_text_trim(text);
    if (weir_text_len(text) < 2 || *text.start != '{') {
        return WEIR_GARBLED;
    }

    const char *p = skip_space(text.start + 1, text.end);
    bool more = *p != '}';

    while (more) {
        enum weir_verdict verdict = read_member(&p, text.end, row);

        if (verdict != WEIR_READ) {
            return verdict;
        }
        p = skip_space(p, text.end);
        more = p < text.end && *p == ',';
        p = more ? skip_space(p + 1, text.end) : p;
    }
    return text.end - p == 1 && *p == '}' ? WEIR_READ : WEIR_GARBLED;
}

/* Returns the length of the well-formed multibyte character at 'p', or 0. */
static size_t
utf8_length(const char *p, const char *end)
{
    static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
    uint8_t lead = *p;
    size_t len = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    uint32_t c = lead & (0x7f >> len);

    if (lead < 0xc0 || lead > 0xf4 || (size_t) (end - p) < len) {
        return 0;
    }
    for (size_t i = 1; i < len; i++) {
        if ((p[i] & 0xc0) != 0x80) {
            return 0;
        }
        c = c << 6 | (p[i] & 0x3f);
    }
    return (c >= least[len] && c <= 0x10ffff && c >> 11 != 0xd800 >> 11
            ? len : 0);
}

static void
put_string(struct weir_writer *w, struct weir_text text)
{
    weir_put_char(w, '"');
    for (const char *p = text.start; p < text.end; p++) {
        uint8_t c = *p;

        if (c == '"' || c == '\\') {
            weir_put_char(w, '\\');
            weir_put_char(w, *p);
        } else if (c == '\n') {
            weir_put_cstr(w, "\\n");
        } else if (c < ' ') {
            weir_put_cstr(w, c < 16 ? "\\u000" : "\\u001");
            weir_put_char(w, "0123456789abcdef"[c % 16]);
        } else if (c < 0x80) {
            weir_put_char(w, *p);
        } else {
            size_t len = utf8_length(p, text.end);

            if (len) {
                weir_put(w, p, len);
                p += len - 1;
            } else {
                put_utf8(w, REPLACEMENT_CHARACTER);
            }
        }
    }
    weir_put_char(w, '"');
}

void
weir_put_json(struct weir_writer *w, enum weir_type type,
              const struct weir_value *value)
{
    if (!value || value->null
        || (weir_type_is_real(type) && !isfinite(value->d))) {
        weir_put_cstr(w, "null");
    } else if (type == WEIR_STRING) {
        put_string(w, weir_value_text(value));
    } else {
        weir_put_scalar(w, type, value);
    }
}

static bool
json_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    weir_put_char(w, '{');
    for (size_t i = 0; i < out->n; i++) {
        if (i) {
            weir_put_char(w, ',');
        }
        put_string(w, out->outputs[i].name);
        weir_put_char(w, ':');
        weir_put_json(w, weir_outgoing_type(out, i),
                      weir_outgoing_finite(out, i));
    }
    weir_put_cstr(w, "}\n");
    return true;
}

const struct weir_format weir_format_json = {
    .name = "json",
    .split = json_split,
    .decode = json_decode,
    .encode = json_encode,
};
