#ifndef WEIR_STORED_H
#define WEIR_STORED_H 1

/* Rows that outlive their packet. */

#include "list.h"
#include "value.h"

struct weir_row_type {
    size_t n;
    uint8_t types[WEIR_MAX_FIELDS];     /* enum weir_type. */
};

/* Some of a row's fields. */
struct weir_key {
    struct weir_row_type type;
    uint8_t fields[WEIR_MAX_FIELDS];
};

void weir_key_gather(const struct weir_key *, const struct weir_value row[],
                     struct weir_value values[]);
bool weir_values_have_null(const struct weir_row_type *,
                           const struct weir_value[]);

/* The bytes for a copy of the values, with their strings after them. */
size_t weir_values_size(const struct weir_row_type *,
                        const struct weir_value[]);
void weir_values_copy(const struct weir_row_type *, const struct weir_value[],
                      struct weir_value *copy);

/* A record as it was sent, for a sink that wants it so.  The record is empty
 * for a row that stands for no one event. */
struct weir_original {
    struct weir_endpoint producer;
    struct weir_text header;
    struct weir_text record;
};

struct weir_event {
    struct weir_link link;
    int64_t time;
    const struct weir_original *original;       /* Or null. */
    uint32_t n_refs;
    uint32_t input;
    struct weir_value values[];
};

/* The size is a multiple of 8. */
size_t weir_event_size(const struct weir_row_type *, const struct weir_value[],
                       const struct weir_original *);
void weir_event_fill(struct weir_event *, const struct weir_row_type *,
                     const struct weir_value[], const struct weir_original *);

static inline struct weir_event *
weir_event_of(const struct weir_link *link)
{
    return WEIR_OWNER(link, struct weir_event, link);
}

#endif /* stored.h */
