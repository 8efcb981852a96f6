#include "table.h"

#define SEGMENT ((size_t) 512)  /* Buckets. */

/* Past this, chains grow rather than the table. */
#define MAX_BUCKETS (SEGMENT << 16)

void
weir_table_init(struct weir_table *table, size_t entry_size)
{
    table->entry_size = entry_size;

    /* Producers must not be able to choose keys that collide. */
    table->seed = weir_random();
}

static size_t
directory_size(size_t n_segments)
{
    return (n_segments ? 2 * n_segments : 1) * sizeof(void *);
}

size_t
weir_table_entry_growth(const struct weir_table *table)
{
    size_t size = table->entry_size + WEIR_ARENA_OVERHEAD;

    for (size_t i = 0; i < table->key.type.n; i++) {
        size += sizeof(struct weir_value);
        size += table->key.type.types[i] == WEIR_STRING ? WEIR_MAX_PAYLOAD : 0;
    }
    return size;
}

size_t
weir_table_growth(const struct weir_table *table)
{
    return (SEGMENT * sizeof(void *) + 2 * (size_t) WEIR_ARENA_OVERHEAD
            + directory_size(table->n_buckets / SEGMENT));
}

static uint64_t
hash_key(const struct weir_table *table, const struct weir_value key[])
{
    uint64_t hash = table->seed;

    for (size_t i = 0; i < table->key.type.n; i++) {
        hash = weir_key_hash(table->key.type.types[i], &key[i], hash);
    }
    return hash;
}

static struct weir_entry **
bucket_at(const struct weir_table *table, size_t index)
{
    return &table->segments[index / SEGMENT][index % SEGMENT];
}

static size_t
highest_bit(size_t n)
{
    return (size_t) 1 << (63 - __builtin_clzll(n));
}

static struct weir_entry **
bucket_for(const struct weir_table *table, uint64_t hash)
{
    size_t half = highest_bit(table->n_buckets);
    size_t index = hash & (2 * half - 1);

    return bucket_at(table, index < table->n_buckets ? index : index - half);
}

static inline bool
same_value(enum weir_type type, const struct weir_value *a,
           const struct weir_value *b)
{
    return (a->null || b->null ? a->null == b->null
            : type <= WEIR_LONG ? a->i == b->i
            : type == WEIR_STRING
            ? weir_text_equals(weir_value_text(a), b->s, b->len)
            : !weir_value_compare(type, a, b));
}

static bool
same_key(const struct weir_row_type *type, const struct weir_value a[],
         const struct weir_value b[])
{
    for (size_t i = 0; i < type->n; i++) {
        if (!same_value(type->types[i], &a[i], &b[i])) {
            return false;
        }
    }
    return true;
}

void *
weir_table_find(const struct weir_table *table, const struct weir_value key[])
{
    if (!table->n_entries) {
        return NULL;
    }

    uint64_t hash = hash_key(table, key);
    struct weir_entry *entry = *bucket_for(table, hash);

    while (entry && (entry->hash != hash
                     || !same_key(&table->key.type, entry->key, key))) {
        entry = entry->next;
    }
    return entry;
}

/* Fetches its start, and its end with its key. */
static inline void
prefetch_entry(const struct weir_table *table, const struct weir_entry *entry)
{
    const char *start = entry ? (const char *) entry : (const char *) table;

    __builtin_prefetch(start);
    __builtin_prefetch(start + table->entry_size - 48, 1);
    __builtin_prefetch(start + table->entry_size + sizeof *entry->key - 1);
}

/* Follows all chains side by side, one link in each round, up to the first
 * entry with the row's hash. */
static void
follow_chains(const struct weir_table *table, const uint64_t hashes[],
              weir_rows rows, struct weir_entry *entries[])
{
    static const struct weir_entry none;
    weir_bucket *buckets[WEIR_MAX_ROWS];

    WEIR_FOR_EACH_BIT (row, rows) {
        buckets[row] = bucket_for(table, hashes[row]);
        __builtin_prefetch(buckets[row]);
    }
    WEIR_FOR_EACH_BIT (row, rows) {
        entries[row] = *buckets[row];
        prefetch_entry(table, entries[row]);
    }
    for (weir_rows open = rows; open;) {
        weir_rows further = 0;

        WEIR_FOR_EACH_BIT (row, open) {
            const struct weir_entry *entry = entries[row] ? entries[row]
                                                          : &none;
            bool differs = entry->hash != hashes[row];
            struct weir_entry *candidates[] = { entries[row], entry->next };

            entries[row] = candidates[differs];
            further |= (weir_rows) (differs & !!entry->next) << row;
        }
        WEIR_FOR_EACH_BIT (row, further) {
            prefetch_entry(table, entries[row]);
        }
        open = further;
    }
}

WEIR_HOT void
weir_table_find_rows(const struct weir_table *table,
                     const struct weir_vector fields[], weir_rows rows,
                     void *found[])
{
    const struct weir_key *key = &table->key;
    struct weir_entry *entries[WEIR_MAX_ROWS];
    uint64_t hashes[WEIR_MAX_ROWS];

    WEIR_FOR_EACH_BIT (row, rows) {
        hashes[row] = table->seed;
        found[row] = NULL;
    }
    if (!table->n_entries) {
        return;
    }
    for (size_t i = 0; i < key->type.n; i++) {
        const struct weir_vector column = fields[key->fields[i]];
        const enum weir_type type = key->type.types[i];

        WEIR_FOR_EACH_BIT (row, rows) {
            hashes[row] = weir_key_hash(type, weir_vector_at(column, row),
                                        hashes[row]);
        }
    }
    follow_chains(table, hashes, rows, entries);
    WEIR_FOR_EACH_BIT (row, rows) {
        struct weir_entry *entry = entries[row];

        for (size_t i = 0; entry && i < key->type.n; i++) {
            entry = same_value(key->type.types[i], &entry->key[i],
                               weir_vector_at(fields[key->fields[i]], row))
                    ? entry : NULL;
        }
        found[row] = entry;
    }
}

static void
add_segment(struct weir_table *table, struct weir_arena *arena)
{
    size_t n = table->n_buckets / SEGMENT;

    if (!(n & (n - 1))) {
        weir_bucket **old = table->segments;

        table->segments = weir_arena_alloc(arena, directory_size(n));
        for (size_t i = 0; i < n; i++) {
            table->segments[i] = old[i];
        }
        weir_arena_free(arena, old);
    }
    table->segments[n] = weir_arena_alloc(arena, SEGMENT * sizeof(void *));
}

static void
chain(struct weir_table *table, struct weir_entry *entry)
{
    struct weir_entry **bucket = bucket_for(table, entry->hash);

    entry->next = *bucket;
    *bucket = entry;
}

static void
add_bucket(struct weir_table *table, struct weir_arena *arena)
{
    size_t index = table->n_buckets;

    if (!(index % SEGMENT)) {
        add_segment(table, arena);
    }
    table->n_buckets++;
    if (index) {
        struct weir_entry **twin = bucket_at(table,
                                             index - highest_bit(index));
        struct weir_entry *next = *twin;

        *twin = NULL;
        while (next) {
            struct weir_entry *entry = next;

            next = entry->next;
            chain(table, entry);
        }
    }
}

void *
weir_table_add(struct weir_table *table, struct weir_arena *arena,
               const struct weir_value key[], int64_t now)
{
    if (++table->n_entries > table->n_buckets
        && table->n_buckets < MAX_BUCKETS) {
        add_bucket(table, arena);
    }

    struct weir_entry *entry = weir_arena_alloc(
        arena, table->entry_size + weir_values_size(&table->key.type, key));
    struct weir_value *copy = (void *) ((char *) entry + table->entry_size);

    weir_values_copy(&table->key.type, key, copy);
    entry->key = copy;
    entry->hash = hash_key(table, key);
    entry->last_used = now;
    chain(table, entry);
    weir_list_append(&table->by_age, &entry->by_age);
    return entry;
}

void
weir_table_touch(struct weir_table *table, struct weir_entry *entry,
                 int64_t now)
{
    if (entry->last_used != now) {
        entry->last_used = now;
        weir_list_remove(&table->by_age, &entry->by_age);
        weir_list_append(&table->by_age, &entry->by_age);
    }
}

void
weir_table_remove(struct weir_table *table, struct weir_arena *arena,
                  struct weir_entry *entry)
{
    struct weir_entry **place = bucket_for(table, entry->hash);

    while (*place != entry) {
        place = &(*place)->next;
    }
    *place = entry->next;
    table->n_entries--;
    table->n_removals++;
    weir_list_remove(&table->by_age, &entry->by_age);
    weir_arena_free(arena, entry);
}
