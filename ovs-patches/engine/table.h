#ifndef WEIR_TABLE_H
#define WEIR_TABLE_H 1

/* State by key.
 *
 * This is linear hashing: each insertion splits at most one bucket, so the
 * table never pauses to grow. */

#include "arena.h"
#include "stored.h"

/* The start of what a table holds. */
struct weir_entry {
    struct weir_entry *next;
    uint64_t hash;
    const struct weir_value *key;

    struct weir_link by_age;
    int64_t last_used;
};

typedef struct weir_entry *weir_bucket;

struct weir_table {
    struct weir_key key;
    size_t entry_size;
    uint64_t seed;

    weir_bucket **segments;
    size_t n_buckets;
    size_t n_entries;
    uint64_t n_removals;
    struct weir_list by_age;    /* From the one that was idle for longest. */
};

/* The most that adding an entry allocates: for the entry and its key, and for
 * the table at its present size. */
size_t weir_table_entry_growth(const struct weir_table *);
size_t weir_table_growth(const struct weir_table *);

/* Call after setting the key. */
void weir_table_init(struct weir_table *, size_t entry_size);

/* These take just the values of the key.  A null is a key like any other. */
void *weir_table_find(const struct weir_table *, const struct weir_value[]);
void *weir_table_add(struct weir_table *, struct weir_arena *,
                     const struct weir_value[], int64_t now);

/* Finds the entry for each of some whole rows.  Null means none, or that two
 * keys have one hash, which takes weir_table_find(). */
void weir_table_find_rows(const struct weir_table *,
                          const struct weir_vector fields[], weir_rows,
                          void *entries[]);

void weir_table_touch(struct weir_table *, struct weir_entry *, int64_t now);
void weir_table_remove(struct weir_table *, struct weir_arena *,
                       struct weir_entry *);

static inline void *
weir_entry_of(const struct weir_link *link)
{
    return WEIR_OWNER(link, struct weir_entry, by_age);
}

#endif /* table.h */
