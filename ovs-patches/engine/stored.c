#include "stored.h"

void
weir_key_gather(const struct weir_key *key, const struct weir_value row[],
                struct weir_value values[])
{
    for (size_t i = 0; i < key->type.n; i++) {
        values[i] = row[key->fields[i]];
    }
}

bool
weir_values_have_null(const struct weir_row_type *type,
                      const struct weir_value values[])
{
    for (size_t i = 0; i < type->n; i++) {
        if (values[i].null) {
            return true;
        }
    }
    return false;
}

static size_t
padded(size_t size)
{
    return (size + 7) & ~(size_t) 7;
}

size_t
weir_values_size(const struct weir_row_type *type,
                 const struct weir_value values[])
{
    size_t size = type->n * sizeof *values;

    for (size_t i = 0; i < type->n; i++) {
        if (type->types[i] == WEIR_STRING && !values[i].null) {
            size += values[i].len;
        }
    }
    return padded(size);
}

static struct weir_text
copy_text(char **to, struct weir_text text)
{
    const char *start = *to;

    if (text.start != text.end) {
        memcpy(*to, text.start, weir_text_len(text));
        *to += weir_text_len(text);
    }
    return weir_text(start, *to);
}

void
weir_values_copy(const struct weir_row_type *type,
                 const struct weir_value values[], struct weir_value *copy)
{
    char *text = (char *) &copy[type->n];

    for (size_t i = 0; i < type->n; i++) {
        copy[i] = (type->types[i] == WEIR_STRING && !values[i].null
                   ? weir_string(copy_text(&text, weir_value_text(&values[i])))
                   : values[i]);
    }
}

size_t
weir_event_size(const struct weir_row_type *type,
                const struct weir_value values[],
                const struct weir_original *original)
{
    return (sizeof(struct weir_event) + weir_values_size(type, values)
            + (original ? padded(sizeof *original
                                 + weir_text_len(original->header)
                                 + weir_text_len(original->record)) : 0));
}

void
weir_event_fill(struct weir_event *event, const struct weir_row_type *type,
                const struct weir_value values[],
                const struct weir_original *original)
{
    event->n_refs = 1;
    event->original = NULL;
    weir_values_copy(type, values, event->values);
    if (original) {
        struct weir_original *copy
            = (void *) ((char *) event->values
                        + weir_values_size(type, values));
        char *text = (char *) (copy + 1);

        copy->producer = original->producer;
        copy->header = copy_text(&text, original->header);
        copy->record = copy_text(&text, original->record);
        event->original = copy;
    }
}
