#include "index.h"

#include <stdlib.h>

#include "intervals.h"

#define MAX_EQUALITIES 3        /* Per member.  Any others are just tested. */
#define MARKS_PER_BUCKET 8
#define MIN_TO_SPLIT 4          /* Fewer members are tested one by one. */

/* The members of one level: all, or those with some value in some field. */
struct level {
    union {
        const struct weir_node **always;
        const struct weir_node *only;   /* If 'n_always' is 1. */
    };
    size_t n_always;
    struct branch *branches;
};

struct bucket {
    uint64_t hash;
    struct level level;         /* All zeros in a free bucket. */
};

/* The members of a level that constrain one field in one way. */
struct branch {
    struct branch *next;
    size_t field;
    enum weir_type type;

    struct bucket *buckets;     /* If null, there are intervals instead. */
    size_t mask;
    struct weir_intervals intervals;

    /* A bit for the low bits of each hash or leaf that has members.  These
     * stay in the cache, and rule out most values that have none. */
    uint64_t *marks;
    uint64_t mark_mask;
};

struct weir_index {
    const struct weir_node **members;
    size_t n_members;
    struct level root;
};

/* A member while the index is built: its equalities, then its range. */
struct member {
    const struct weir_node *node;
    struct weir_constraint keys[MAX_EQUALITIES + 1];
    size_t n_keys;
};

/* A member's place in the level being built. */
struct entry {
    const struct member *member;
    int branch;                 /* -1 if it has no key left. */
    uint64_t hash;
};

static void build_level(struct level *, const struct entry[], size_t n,
                        size_t depth, struct weir_pool *);

static int
compare_fields(const void *a_, const void *b_)
{
    const struct weir_constraint *a = a_;
    const struct weir_constraint *b = b_;

    return (a->field > b->field) - (a->field < b->field);
}

static int
count_bounds(const struct weir_constraint *range)
{
    return (range->low > -INFINITY) + (range->high < INFINITY);
}

/* Returns the narrowest range that the conditions put on any one field. */
static struct weir_constraint
find_range(const struct weir_exprs *where)
{
    struct weir_constraint best = { .low = -INFINITY, .high = INFINITY };
    struct weir_constraint ranges[WEIR_MAX_FIELDS];
    uint64_t seen = 0;

    for (size_t i = 0; i < where->n; i++) {
        struct weir_constraint c;

        if (weir_expr_constraint(&where->items[i], &c) && !c.n_values) {
            if (seen >> c.field & 1) {
                c.low = fmax(c.low, ranges[c.field].low);
                c.high = fmin(c.high, ranges[c.field].high);
            }
            seen |= UINT64_C(1) << c.field;
            ranges[c.field] = c;
            best = count_bounds(&c) >= count_bounds(&best) ? c : best;
        }
    }
    return best;
}

static void
find_keys(struct member *m)
{
    const struct weir_exprs *where = &m->node->op->select.where;
    bool has_list = false;

    for (size_t i = 0; i < where->n && m->n_keys < MAX_EQUALITIES; i++) {
        struct weir_constraint c;

        /* Two lists would take the product of their lengths in memory. */
        if (weir_expr_constraint(&where->items[i], &c) && c.n_values
            && !(has_list && c.n_values > 1)) {
            has_list |= c.n_values > 1;
            m->keys[m->n_keys++] = c;
        }
    }
    qsort(m->keys, m->n_keys, sizeof *m->keys, compare_fields);

    m->keys[m->n_keys] = find_range(where);
    m->n_keys += count_bounds(&m->keys[m->n_keys]) > 0;
}

static int
compare_entries(const void *a_, const void *b_)
{
    const struct entry *a = a_;
    const struct entry *b = b_;

    return (a->branch != b->branch ? a->branch - b->branch
            : a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash)
            : (a->member > b->member) - (a->member < b->member));
}

/* Returns entries for the key at 'depth' of each member, sorted and distinct.
 * A member with a list of values has an entry for each. */
static struct entry *
sort_by_key(const struct entry members[], size_t *n, size_t depth)
{
    size_t capacity = *n;
    size_t n_entries = 0;

    for (size_t i = 0; i < *n; i++) {
        const struct member *m = members[i].member;

        capacity += depth < m->n_keys ? m->keys[depth].n_values : 0;
    }

    struct entry *entries = weir_calloc(capacity, sizeof *entries);

    for (size_t i = 0; i < *n; i++) {
        const struct member *m = members[i].member;

        if (depth >= m->n_keys || *n < MIN_TO_SPLIT) {
            entries[n_entries++] = (struct entry) { m, -1, 0 };
            continue;
        }

        const struct weir_constraint *key = &m->keys[depth];
        int branch = (int) key->field * 2 + !key->n_values;

        if (!key->n_values) {
            entries[n_entries++] = (struct entry) { m, branch, 0 };
        }
        for (size_t j = 0; j < key->n_values; j++) {
            entries[n_entries++] = (struct entry) {
                m, branch, weir_value_hash(key->type, &key->values[j], 0),
            };
        }
    }
    qsort(entries, n_entries, sizeof *entries, compare_entries);

    *n = 1;
    for (size_t i = 1; i < n_entries; i++) {
        if (compare_entries(&entries[i], &entries[*n - 1])) {
            entries[(*n)++] = entries[i];
        }
    }
    return entries;
}

static void
allocate_marks(struct branch *branch, size_t at_least, struct weir_pool *pool)
{
    size_t n = 64;

    while (n < at_least) {
        n *= 2;
    }
    branch->marks = weir_pool_alloc(pool, n / 64, sizeof *branch->marks);
    branch->mark_mask = n - 1;
}

static void
mark(struct branch *branch, uint64_t place)
{
    branch->marks[(place & branch->mark_mask) / 64]
        |= UINT64_C(1) << place % 64;
}

static inline bool
is_marked(const struct branch *branch, uint64_t place)
{
    return branch->marks[(place & branch->mark_mask) / 64] >> place % 64 & 1;
}

/* Returns the bucket of 'hash', or the free one where it belongs. */
static struct bucket *
find_bucket(const struct branch *branch, uint64_t hash)
{
    for (size_t i = hash; ; i++) {
        struct bucket *bucket = &branch->buckets[i & branch->mask];

        if (bucket->hash == hash
            || (!bucket->level.n_always && !bucket->level.branches)) {
            return bucket;
        }
    }
}

static void
build_buckets(struct branch *branch, const struct entry entries[], size_t n,
              size_t depth, struct weir_pool *pool)
{
    size_t n_hashes = 1;
    size_t size = 2;

    for (size_t i = 1; i < n; i++) {
        n_hashes += entries[i].hash != entries[i - 1].hash;
    }
    while (size < 2 * n_hashes) {
        size *= 2;
    }
    branch->buckets = weir_pool_alloc(pool, size, sizeof *branch->buckets);
    branch->mask = size - 1;
    allocate_marks(branch, MARKS_PER_BUCKET * size, pool);

    for (size_t start = 0, end = 0; start < n; start = end) {
        struct bucket *bucket = find_bucket(branch, entries[start].hash);

        while (end < n && entries[end].hash == entries[start].hash) {
            end++;
        }
        bucket->hash = entries[start].hash;
        mark(branch, bucket->hash);
        build_level(&bucket->level, &entries[start], end - start, depth + 1,
                    pool);
    }
}

static void
build_intervals(struct branch *branch, const struct entry entries[], size_t n,
                size_t depth, struct weir_pool *pool)
{
    struct weir_interval *intervals = weir_calloc(n, sizeof *intervals);

    for (size_t i = 0; i < n; i++) {
        const struct member *m = entries[i].member;

        intervals[i] = (struct weir_interval) {
            m->keys[depth].low, m->keys[depth].high, m->node,
        };
    }
    weir_intervals_init(&branch->intervals, intervals, n, pool);
    free(intervals);

    const struct weir_intervals *set = &branch->intervals;

    allocate_marks(branch, set->n_leaves, pool);
    for (size_t leaf = set->n_leaves; leaf < 2 * set->n_leaves; leaf++) {
        if (set->tree[leaf].n_owners || set->tree[leaf].above) {
            mark(branch, leaf);
        }
    }
}

/* Adds 'entries', which all have the same branch, to 'level'. */
static void
add_branch(struct level *level, const struct entry entries[], size_t n,
           size_t depth, struct weir_pool *pool)
{
    if (entries->branch < 0 && n == 1) {
        level->only = entries->member->node;
        level->n_always = 1;
        return;
    } else if (entries->branch < 0) {
        level->always = weir_pool_alloc(pool, n, sizeof(struct weir_node *));
        for (size_t i = 0; i < n; i++) {
            level->always[level->n_always++] = entries[i].member->node;
        }
        return;
    }

    const struct weir_constraint *key = &entries->member->keys[depth];
    struct branch *branch = weir_pool_alloc(pool, 1, sizeof *branch);

    branch->field = key->field;
    branch->type = key->type;
    branch->next = level->branches;
    level->branches = branch;
    if (key->n_values) {
        build_buckets(branch, entries, n, depth, pool);
    } else {
        build_intervals(branch, entries, n, depth, pool);
    }
}

static void
build_level(struct level *level, const struct entry members[], size_t n,
            size_t depth, struct weir_pool *pool)
{
    struct entry *entries = sort_by_key(members, &n, depth);

    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && entries[end].branch == entries[start].branch) {
            end++;
        }
        add_branch(level, &entries[start], end - start, depth, pool);
    }
    free(entries);
}

const struct weir_index *
weir_index_create(const struct weir_node *nodes[], size_t n,
                  struct weir_pool *pool)
{
    if (!n) {
        return NULL;
    }

    struct weir_index *index = weir_pool_alloc(pool, 1, sizeof *index);
    struct member *members = weir_calloc(n, sizeof *members);
    struct entry *entries = weir_calloc(n, sizeof *entries);

    index->members = weir_pool_alloc(pool, n, sizeof(struct weir_node *));
    index->n_members = n;
    for (size_t i = 0; i < n; i++) {
        index->members[i] = members[i].node = nodes[i];
        find_keys(&members[i]);
        entries[i].member = &members[i];
    }
    build_level(&index->root, entries, n, 0, pool);

    free(entries);
    free(members);
    return index;
}

/* Returns the value's hash, or its leaf among the intervals. */
static inline uint64_t
locate(const struct branch *b, const struct weir_value *value)
{
    if (b->buckets) {
        return weir_value_hash(b->type, value, 0);
    }
    return weir_intervals_find(&b->intervals, weir_type_is_real(b->type)
                                              ? value->d : (double) value->i);
}

static void
search_intervals(const struct weir_intervals *set, size_t leaf,
                 weir_visit_func *visit, void *aux)
{
    for (size_t i = leaf; i; i = set->tree[i].above) {
        for (size_t j = 0; j < set->tree[i].n_owners; j++) {
            visit(set->tree[i].owners[j], aux);
        }
    }
}

static void
search_level(const struct level *level, const struct weir_vector fields[],
             size_t row, weir_visit_func *visit, void *aux)
{
    for (size_t i = 0; i < level->n_always; i++) {
        visit(level->n_always == 1 ? level->only : level->always[i], aux);
    }
    for (const struct branch *b = level->branches; b; b = b->next) {
        const struct weir_value *value = weir_vector_at(fields[b->field], row);

        if (value->null) {
            continue;
        }

        uint64_t place = locate(b, value);

        if (!is_marked(b, place)) {
            continue;
        } else if (b->buckets) {
            search_level(&find_bucket(b, place)->level, fields, row, visit,
                         aux);
        } else {
            search_intervals(&b->intervals, place, visit, aux);
        }
    }
}

void
weir_index_search(const struct weir_index *index,
                  const struct weir_vector fields[], size_t row,
                  weir_visit_func *visit, void *aux)
{
    search_level(&index->root, fields, row, visit, aux);
}

static weir_rows
screen_branch(const struct branch *b, struct weir_vector values,
              weir_rows rows)
{
    uint64_t places[WEIR_MAX_ROWS] = { 0 };
    weir_rows marked = 0;

    WEIR_FOR_EACH_BIT (row, rows) {
        const struct weir_value *value = weir_vector_at(values, row);

        if (!value->null) {
            places[row] = locate(b, value);

            weir_rows bit = is_marked(b, places[row]);

            marked |= bit << row;
        }
    }
    WEIR_FOR_EACH_BIT (row, marked) {
        if (b->buckets) {
            __builtin_prefetch(&b->buckets[places[row] & b->mask]);
        } else {
            __builtin_prefetch(&b->intervals.tree[places[row]]);
        }
    }
    return marked;
}

weir_rows
weir_index_screen(const struct weir_index *index,
                  const struct weir_vector fields[], weir_rows rows)
{
    weir_rows found = index->root.n_always ? rows : 0;

    for (const struct branch *b = index->root.branches; b; b = b->next) {
        found |= screen_branch(b, fields[b->field], rows);
    }
    return found;
}

void
weir_index_credit(const struct weir_index *index, uint64_t n_rows)
{
    for (size_t i = 0; n_rows && i < index->n_members; i++) {
        weir_count(&index->members[i]->op->state->counters, WEIR_IN, n_rows);
    }
}
