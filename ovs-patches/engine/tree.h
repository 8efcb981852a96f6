#ifndef WEIR_TREE_H
#define WEIR_TREE_H 1

/* Values in order, as a treap.  A tree is a pointer to its root.  No operation
 * allocates, and each takes logarithmic time. */

#include "value.h"

/* In place of a type, orders by serial number alone. */
#define WEIR_BY_SERIAL (-1)

struct weir_branch {
    const struct weir_value *value;
    uint64_t serial;            /* Orders equal values, and is unique. */

    struct weir_branch *left, *right;
    size_t size;
};

void weir_tree_insert(struct weir_branch **root, int type,
                      struct weir_branch *);
void weir_tree_remove(struct weir_branch **root, int type,
                      struct weir_branch *);

bool weir_tree_contains(const struct weir_branch *root, enum weir_type,
                        const struct weir_value *);

/* Returns the one that has 'rank' others before it, or null. */
struct weir_branch *weir_tree_at(struct weir_branch *root, size_t rank);

static inline size_t
weir_tree_size(const struct weir_branch *root)
{
    return root ? root->size : 0;
}

#endif /* tree.h */
