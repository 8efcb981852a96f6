#include "tree.h"

static uint64_t
priority(const struct weir_branch *branch)
{
    return weir_hash_mix((uintptr_t) branch + weir_hash_mix(branch->serial));
}

/* The address settles a tie, which only a faulty import could bring. */
static bool
precedes(int type, const struct weir_branch *a, const struct weir_branch *b)
{
    int order = (type == WEIR_BY_SERIAL ? 0
                 : weir_value_compare(type, a->value, b->value));

    return (order ? order < 0
            : a->serial != b->serial ? a->serial < b->serial
            : (uintptr_t) a < (uintptr_t) b);
}

static struct weir_branch *
resize(struct weir_branch *branch)
{
    branch->size = (1 + weir_tree_size(branch->left)
                    + weir_tree_size(branch->right));
    return branch;
}

static void
split(struct weir_branch *root, int type, const struct weir_branch *at,
      struct weir_branch **low, struct weir_branch **high)
{
    if (!root) {
        *low = *high = NULL;
    } else if (precedes(type, root, at)) {
        split(root->right, type, at, &root->right, high);
        *low = resize(root);
    } else {
        split(root->left, type, at, low, &root->left);
        *high = resize(root);
    }
}

static struct weir_branch *
join(struct weir_branch *low, struct weir_branch *high)
{
    if (!low || !high) {
        return low ? low : high;
    } else if (priority(low) > priority(high)) {
        low->right = join(low->right, high);
        return resize(low);
    }
    high->left = join(low, high->left);
    return resize(high);
}

void
weir_tree_insert(struct weir_branch **root, int type,
                 struct weir_branch *branch)
{
    uint64_t own = priority(branch);

    while (*root && priority(*root) > own) {
        (*root)->size++;
        root = precedes(type, branch, *root) ? &(*root)->left
                                             : &(*root)->right;
    }
    split(*root, type, branch, &branch->left, &branch->right);
    *root = resize(branch);
}

void
weir_tree_remove(struct weir_branch **root, int type,
                 struct weir_branch *branch)
{
    while (*root != branch) {
        (*root)->size--;
        root = precedes(type, branch, *root) ? &(*root)->left
                                             : &(*root)->right;
    }
    *root = join(branch->left, branch->right);
}

bool
weir_tree_contains(const struct weir_branch *root, enum weir_type type,
                   const struct weir_value *value)
{
    while (root) {
        int order = weir_value_compare(type, value, root->value);

        if (!order) {
            return true;
        }
        root = order < 0 ? root->left : root->right;
    }
    return false;
}

struct weir_branch *
weir_tree_at(struct weir_branch *root, size_t rank)
{
    while (root && rank != weir_tree_size(root->left)) {
        if (rank < weir_tree_size(root->left)) {
            root = root->left;
        } else {
            rank -= weir_tree_size(root->left) + 1;
            root = root->right;
        }
    }
    return root;
}
