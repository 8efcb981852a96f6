#ifndef WEIR_ARENA_H
#define WEIR_ARENA_H 1

/* The memory of one operator's state.
 *
 * Address space is reserved up front, and the kernel backs a page when it is
 * first used.  Allocating and freeing take constant time and no lock, and free
 * neighbors merge.  All zeros is an arena without memory. */

#include "list.h"
#include "support.h"

#define WEIR_ARENA_BINS 64

struct weir_arena {
    struct weir_list bins[WEIR_ARENA_BINS];     /* Free blocks, by size. */
    uint64_t filled_bins;
    struct weir_region *regions;
    size_t capacity;
    size_t used;
};

/* Raises the capacity.  Not for the datapath. */
bool weir_arena_reserve(struct weir_arena *, size_t capacity);
void weir_arena_destroy(struct weir_arena *);

/* A child process gets an arena only while this is on.  So a snapshot of one
 * operator costs nothing for the state of others. */
void weir_arena_set_inherited(const struct weir_arena *, bool inherited);

/* Whether allocations that total 'size' will succeed, with each counted as
 * WEIR_ARENA_OVERHEAD more than it asks for. */
bool weir_arena_has_room(const struct weir_arena *, size_t size);
#define WEIR_ARENA_OVERHEAD 64

/* Returns zeroed memory.  The caller has made sure that there is room. */
void *weir_arena_alloc(struct weir_arena *, size_t size)
    __attribute__((returns_nonnull));
void weir_arena_free(struct weir_arena *, void *);

/* Returns how much of the arena an allocation takes. */
size_t weir_arena_size(const void *);

#endif /* arena.h */
