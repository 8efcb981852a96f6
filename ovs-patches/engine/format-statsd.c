/* StatsD and DogStatsD: "name:value|type|@rate|#tag:value,...".
 *
 * The two differ in one thing: to StatsD, a gauge with a sign is a change. */

#include "format.h"

static bool
is_metric(struct weir_text line)
{
    return (!weir_text_starts_with(line, "_e{")
            && !weir_text_starts_with(line, "_sc|"));
}

/* Returns the section that follows the bar at 'bar'. */
static struct weir_text
section_after(const char *bar, const char *end)
{
    return (bar == end ? weir_text(end, end)
            : weir_text(bar + 1, weir_find(bar + 1, end, '|')));
}

/* One sample of a line: "value" and "|type|...". */
struct sample {
    struct weir_text value;
    struct weir_text rest;
    const char *next;           /* The next sample's value, or null. */
};

/* Samples are packed as "a:1:2|d" or as "a:1|c:250|ms". */
static struct sample
scan_sample(const char *p, const char *end)
{
    const char *bar = weir_find(p, end, '|');
    struct weir_text type = section_after(bar, end);
    struct weir_text rate = section_after(type.end, end);
    const char *limit = weir_text_starts_with(rate, "@") ? rate.end : type.end;
    const char *colon = weir_find(type.start, limit, ':');
    struct sample sample = { { p, bar }, { bar, end }, NULL };

    if (colon < limit) {
        sample.rest.end = colon;
        sample.next = colon + 1;
        type.end = colon < type.end ? colon : type.end;
    }

    colon = weir_find(p, bar, ':');
    if (colon < bar && bar < end && !weir_text_is(weir_text_trim(type), "s")) {
        sample.value.end = colon;
        sample.next = colon + 1;
    }
    return sample;
}

/* Gives each packed sample a line of its own. */
static bool
statsd_next(const struct weir_framing *framing WEIR_UNUSED,
            struct weir_cursor *cursor, struct weir_record *record)
{
    if (!weir_split_line(cursor, record)) {
        return false;
    }

    struct weir_text line = record->text;
    const char *colon = weir_find(line.start, line.end, ':');

    if (colon == line.end || weir_find(colon + 1, line.end, ':') == line.end
        || !is_metric(line)) {
        return true;
    }

    struct sample sample = scan_sample(cursor->packed ? cursor->packed
                                                      : colon + 1, line.end);

    if (sample.next || cursor->packed) {
        struct weir_writer *w = cursor->spare;
        const char *start = w->pos;

        weir_put(w, line.start, colon + 1 - line.start);
        weir_put(w, sample.value.start, weir_text_len(sample.value));
        weir_put(w, sample.rest.start, weir_text_len(sample.rest));
        record->text = weir_text(start, w->pos);
        weir_put_char(w, '\n');
        record->raw = weir_text(start, w->pos);

        cursor->packed = sample.next;
        cursor->pos = sample.next ? line.start : cursor->pos;
    }
    return true;
}

WEIR_DEFINE_SPLIT(statsd_split, statsd_next)

/* Reads a list such as "a:1,b", where 'equals' is the colon. */
static bool
store_tags(struct weir_row *row, struct weir_text tags, char equals)
{
    static const char yes[] = "true";

    while (tags.start < tags.end) {
        const char *end = weir_find(tags.start, tags.end, ',');
        const char *split = weir_find(tags.start, end, equals);
        const struct weir_field *field = weir_find_key(
            row, WEIR_PART_TAG, weir_text(tags.start, split));
        struct weir_text value = weir_text(split + (split < end), end);

        if (field && split == end && field->type == WEIR_BOOLEAN) {
            value = weir_text(yes, yes + strlen(yes));
        }
        if (!weir_store_text(row, field, value)) {
            return false;
        }
        tags.start = end + (end < tags.end);
    }
    return true;
}

/* Takes the tags out of "a,k=v", "a#k=v" and "a[k=v]b". */
static bool
store_name(struct weir_row *row, struct weir_text name)
{
    struct weir_text tags = weir_text(name.start, name.end);

    while (tags.start < tags.end && *tags.start != ',' && *tags.start != '#'
           && *tags.start != '[') {
        tags.start++;
    }

    if (!memchr(tags.start, '=', weir_text_len(tags))) {
        tags.start = tags.end;
    } else if (*tags.start++ != '[') {
        name.end = tags.start - 1;
    } else {
        const char *start = row->spare->pos;

        tags.end = weir_find(tags.start, name.end, ']');
        weir_put(row->spare, name.start, tags.start - 1 - name.start);
        if (tags.end < name.end) {
            weir_put(row->spare, tags.end + 1, name.end - tags.end - 1);
        }
        name = weir_text(start, row->spare->pos);
    }
    return (weir_store_text(row, row->schema->parts[WEIR_PART_NAME], name)
            && store_tags(row, tags, '='));
}

/* Sections come in any order, and unknown ones are skipped. */
static bool
store_sections(struct weir_row *row, const char *bar, const char *end,
               bool sampled)
{
    const struct weir_field *const *parts = row->schema->parts;
    bool ours = weir_store(row, parts[WEIR_PART_RATE], weir_real(1));

    while (ours && bar < end) {
        struct weir_text section = section_after(bar, end);

        bar = section.end;
        if (section.start == section.end) {
            continue;
        }

        char prefix = *section.start++;

        if (prefix == '#') {
            ours = store_tags(row, section, ':');
        } else if (prefix == '@' && sampled) {
            ours = weir_store_text(row, parts[WEIR_PART_RATE], section);
        } else if (prefix == 'T') {
            ours = weir_store_text(row, parts[WEIR_PART_TIME], section);
        }
    }
    return ours;
}

static enum weir_verdict
decode(struct weir_text line, struct weir_row *row, bool has_deltas)
{
    const struct weir_field *const *parts = row->schema->parts;

    line = weir_text_trim(line);
    if (!is_metric(line)) {
        return WEIR_FOREIGN;
    }

    const char *colon = weir_find(line.start, line.end, ':');

    if (colon == line.start || colon == line.end) {
        return WEIR_GARBLED;
    }
    if (!store_name(row, weir_text(line.start, colon))) {
        return WEIR_FOREIGN;
    }

    struct weir_text value = weir_text(colon + 1,
                                       weir_find(colon, line.end, '|'));
    struct weir_text type = section_after(value.end, line.end);

    if (value.start == value.end || type.start == type.end) {
        return WEIR_GARBLED;
    }

    bool gauge = weir_text_is(type, "g");
    bool set = weir_text_is(type, "s");
    bool delta = (has_deltas && gauge
                  && (*value.start == '+' || *value.start == '-'));
    const struct weir_field *value_field = parts[WEIR_PART_VALUE];

    if (set && value_field && value_field->type != WEIR_STRING) {
        value_field = NULL;     /* A member of a set is no number. */
    }
    return (weir_store_text(row, parts[WEIR_PART_TYPE], type)
            && weir_store_text(row, value_field, value)
            && weir_store(row, parts[WEIR_PART_DELTA], weir_integer(delta))
            && store_sections(row, type.end, line.end, !gauge && !set)
            ? WEIR_READ : WEIR_FOREIGN);
}

static enum weir_verdict
statsd_decode(const struct weir_framing *framing WEIR_UNUSED,
              struct weir_text line, struct weir_row *row)
{
    return decode(line, row, true);
}

static enum weir_verdict
dogstatsd_decode(const struct weir_framing *framing WEIR_UNUSED,
                 struct weir_text line, struct weir_row *row)
{
    return decode(line, row, false);
}

/* Finds the colon and the bar of "name:value|type", if it has no more. */
static inline bool
cut_plain(struct weir_text line, const char **colon, const char **bar)
{
    size_t len = weir_text_len(line);
    uint64_t marks = 0;
    uint64_t odd = 0;

    if (len >= 64) {
        return false;
    }
    for (size_t at = 0; at < len; at += WEIR_BLOCK) {
        const char *p = line.start + at;

        /* The range has the colon, and the sign of tags within a name. */
        marks |= (uint64_t) (weir_block(p, len - at, ':', '=')
                             | weir_block(p, len - at, '|', '|')) << at;
        odd |= weir_block(p, len - at, 0, ' ');
    }
    if (odd || __builtin_popcountll(marks) != 2) {
        return false;
    }
    *colon = line.start + __builtin_ctzll(marks);
    *bar = line.start + __builtin_ctzll(marks & (marks - 1));
    return ((*colon)[0] == ':' && (*bar)[0] == '|' && *line.start != '_'
            && *colon > line.start && *bar > *colon + 1
            && *bar + 1 < line.end);
}

/* Such a line has no tag, and the rate 1.  Sets and signs go the long way. */
static WEIR_HOT weir_rows
statsd_decode_plain(const struct weir_framing *framing WEIR_UNUSED,
                    const struct weir_record records[], weir_rows rows,
                    struct weir_row *out)
{
    const struct weir_schema *schema = out->schema;
    struct weir_column *columns = out->columns;
    const char *colons[WEIR_MAX_ROWS], *bars[WEIR_MAX_ROWS];

    WEIR_FOR_EACH_BIT (row, rows) {
        if (!cut_plain(records[row].text, &colons[row], &bars[row])
            || bars[row][1] == 's' || !weir_is_digit(colons[row][1])) {
            rows &= ~weir_row_bit(row);
        }
    }
    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];
        const enum weir_part part = (schema->parts[field->part] == field
                                     ? field->part : WEIR_PART_TAG);

        WEIR_FOR_EACH_BIT (row, rows) {
            struct weir_value *value = &columns[field->index].values[row];
            struct weir_text text = records[row].text;

            if (part == WEIR_PART_VALUE) {
                text = weir_text(colons[row] + 1, bars[row]);
            } else if (part == WEIR_PART_NAME) {
                text.end = colons[row];
            } else if (part == WEIR_PART_TYPE) {
                text.start = bars[row] + 1;
            } else {
                *value = (part == WEIR_PART_RATE ? weir_real(1)
                          : part == WEIR_PART_DELTA ? weir_integer(false)
                          : WEIR_NULL);
                continue;
            }
            if (WEIR_UNLIKELY(!weir_parse_plain(field->type, text, value))) {
                rows &= ~weir_row_bit(row);
            }
        }
    }
    return rows;
}

static bool
statsd_check_schema(const struct weir_schema *schema, struct weir_error *error)
{
    const struct weir_field *rate = schema->parts[WEIR_PART_RATE];
    const struct weir_field *delta = schema->parts[WEIR_PART_DELTA];

    return (((!rate || weir_type_is_real(rate->type))
             && (!delta || delta->type == WEIR_BOOLEAN))
            || WEIR_FAIL(error, "the rate is real and the delta boolean"));
}

/* The format has no escapes, so what would end a token becomes "_". */
static void
put_token(struct weir_writer *w, struct weir_text text, const char *reserved)
{
    for (const char *p = text.start; p < text.end; p++) {
        weir_put(w, (uint8_t) *p < ' ' || strchr(reserved, *p) ? "_" : p, 1);
    }
}

static void
put_value(struct weir_writer *w, enum weir_type type,
          const struct weir_value *value, const char *reserved)
{
    if (type == WEIR_STRING) {
        put_token(w, weir_value_text(value), reserved);
    } else {
        weir_put_scalar(w, type, value);
    }
}

/* Returns the nonempty string that is 'part', or null. */
static const struct weir_value *
string_part(struct weir_outgoing *out, enum weir_part part)
{
    enum weir_type type;
    const struct weir_value *value = weir_outgoing_part(out, part, &type);

    return value && type == WEIR_STRING && value->len ? value : NULL;
}

static void
put_name(struct weir_writer *w, const struct weir_value *name)
{
    struct weir_text text = weir_text_trim(weir_value_text(name));

    if (text.start == text.end || weir_text_starts_with(text, "_e{")) {
        weir_put_char(w, '_');  /* Or it would be no metric. */
    }
    put_token(w, text, ":|@#,[");
    weir_put_char(w, ':');
}

static void
put_sections(struct weir_outgoing *out, struct weir_writer *w)
{
    const char *lead = "|#";
    const struct weir_value *value;
    enum weir_type type;

    weir_put_char(w, '|');
    put_token(w, weir_value_text(string_part(out, WEIR_PART_TYPE)), ":| ");

    value = weir_outgoing_part(out, WEIR_PART_RATE, &type);
    if (value && weir_type_is_real(type) && value->d != 1) {
        weir_put_cstr(w, "|@");
        weir_put_scalar(w, type, value);
    }

    for (size_t i = 0; i < out->n; i++) {
        value = (out->outputs[i].part == WEIR_PART_TAG
                 ? weir_outgoing_finite(out, i) : NULL);
        if (value) {
            weir_put_cstr(w, lead);
            put_token(w, out->outputs[i].name, ":|,");
            weir_put_char(w, ':');
            put_value(w, weir_outgoing_type(out, i), value, "|,");
            lead = ",";
        }
    }

    value = weir_outgoing_part(out, WEIR_PART_TIME, &type);
    if (value && weir_type_is_integer(type)) {
        weir_put_cstr(w, "|T");
        weir_put_long(w, value->i);
    }
    weir_put_char(w, '\n');
}

static bool
encode(struct weir_outgoing *out, struct weir_writer *w, bool has_deltas)
{
    const struct weir_value *name = string_part(out, WEIR_PART_NAME);
    const struct weir_value *kind = string_part(out, WEIR_PART_TYPE);
    enum weir_type type, delta_type;
    const struct weir_value *value = weir_outgoing_part(out, WEIR_PART_VALUE,
                                                        &type);
    const struct weir_value *delta = weir_outgoing_part(out, WEIR_PART_DELTA,
                                                        &delta_type);

    if (!name || !kind || !value || type == WEIR_BOOLEAN
        || (type == WEIR_STRING && !value->len)) {
        return false;
    }

    put_name(w, name);
    if (has_deltas && type != WEIR_STRING
        && weir_text_is(weir_value_text(kind), "g")) {
        bool negative = (weir_type_is_real(type) ? signbit(value->d) != 0
                         : value->i < 0);

        if (delta && delta_type == WEIR_BOOLEAN && delta->i) {
            weir_put_cstr(w, negative ? "" : "+");
        } else if (negative) {
            /* The only way to set a gauge below zero is to change it. */
            weir_put_char(w, '0');
            put_sections(out, w);
            put_name(w, name);
        }
    }
    put_value(w, type, value, ":|");
    put_sections(out, w);
    return true;
}

static bool
statsd_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    return encode(out, w, true);
}

static bool
dogstatsd_encode(struct weir_outgoing *out, struct weir_writer *w)
{
    return encode(out, w, false);
}

const struct weir_format weir_format_statsd = {
    .name = "statsd",
    .split = statsd_split,
    .decode = statsd_decode,
    .decode_plain = statsd_decode_plain,
    .check_schema = statsd_check_schema,
    .encode = statsd_encode,
};

const struct weir_format weir_format_dogstatsd = {
    .name = "dogstatsd",
    .split = statsd_split,
    .decode = dogstatsd_decode,
    .decode_plain = statsd_decode_plain,
    .check_schema = statsd_check_schema,
    .encode = dogstatsd_encode,
};
