/* The list of formats, and what they share. */

#include "format.h"

#include "like.h"

const struct weir_format *
weir_format_find(const struct weir_sexp *list, struct weir_error *error)
{
    static const struct weir_format *const formats[] = {
        &weir_format_binary,
        &weir_format_classic,
        &weir_format_csv,
        &weir_format_dogstatsd,
        &weir_format_influx,
        &weir_format_json,
        &weir_format_packets,
        &weir_format_statsd,
        NULL,
    };
    const struct weir_sexp *name = weir_clause_atom(list, "format", error);

    if (!name) {
        return NULL;
    }
    for (size_t i = 0; formats[i]; i++) {
        if (weir_sexp_is(name, formats[i]->name)) {
            return formats[i];
        }
    }
    weir_error_set(error, "unknown format \"%s\"", name->text);
    return NULL;
}

bool
weir_field_accepts(const struct weir_field *field,
                   const struct weir_value *value)
{
    return (!value->null
            && (field->like
                ? weir_like_matches(field->like, weir_value_text(value))
                : !weir_value_compare(field->type, field->equals, value)));
}

/* Starts after the previous find, since senders tend to keep to one order. */
const struct weir_field *
weir_find_key(struct weir_row *row, enum weir_part part, struct weir_text key)
{
    const struct weir_schema *schema = row->schema;
    size_t i = row->next_field;

    for (size_t left = schema->n_fields; left; left--, i++) {
        i = i < schema->n_fields ? i : 0;

        const struct weir_field *field = &schema->fields[i];

        if ((field->part == part || field->part == WEIR_PART_KEY)
            && weir_text_equals(field->key, key.start, weir_text_len(key))) {
            row->next_field = i + 1;
            return field;
        }
    }
    return NULL;
}

const struct weir_value *
weir_outgoing_finite(struct weir_outgoing *out, size_t i)
{
    const struct weir_value *value = weir_outgoing_value(out, i);

    if (value->null) {
        return NULL;
    }
    if (weir_type_is_real(weir_outgoing_type(out, i)) && !isfinite(value->d)) {
        out->n_non_finite++;
        return NULL;
    }
    return value;
}

const struct weir_value *
weir_outgoing_part(struct weir_outgoing *out, enum weir_part part,
                   enum weir_type *type)
{
    for (size_t i = 0; i < out->n; i++) {
        if (out->outputs[i].part == part) {
            *type = weir_outgoing_type(out, i);
            return weir_outgoing_finite(out, i);
        }
    }
    return NULL;
}
