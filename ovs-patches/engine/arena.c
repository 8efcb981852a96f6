#include "arena.h"

#include <string.h>
#include <sys/mman.h>

/* A free block also ends with its size, so that the next one can find it. */
struct block {
    size_t head;                /* Its size, and the flags below. */
    struct weir_link link;      /* Or, while in use, the caller's data. */
};

#define FREE ((size_t) 1)
#define AFTER_FREE ((size_t) 2)

#define GRAIN ((size_t) 16)
#define MIN_BLOCK (2 * GRAIN)

/* Below this, each size has a bin.  From it on, each power of two has one. */
#define EXACT_BITS 9
#define EXACT_LIMIT ((size_t) 1 << EXACT_BITS)

struct weir_region {
    struct weir_region *next;
    size_t size;
};

static size_t
size_of(const struct block *block)
{
    return block->head & ~(GRAIN - 1);
}

static struct block *
block_at(void *base, ptrdiff_t offset)
{
    return (void *) ((char *) base + offset);
}

static size_t *
word_before(struct block *block)
{
    return &block->head - 1;
}

static unsigned int
bin_of(size_t size)
{
    unsigned int bin = (size < EXACT_LIMIT ? size / GRAIN
                        : EXACT_LIMIT / GRAIN - EXACT_BITS
                          + 63 - __builtin_clzll(size));

    return bin < WEIR_ARENA_BINS ? bin : WEIR_ARENA_BINS - 1;
}

static size_t
block_size_for(size_t size)
{
    size = (size + sizeof(size_t) + GRAIN - 1) & ~(GRAIN - 1);
    return size < MIN_BLOCK ? MIN_BLOCK : size;
}

/* Returns the bins in which every block has at least 'size' bytes. */
static uint64_t
bins_for(const struct weir_arena *arena, size_t size)
{
    return arena->filled_bins & UINT64_MAX << 1 << bin_of(size - 1);
}

static void
add_free(struct weir_arena *arena, struct block *block, size_t size)
{
    struct block *next = block_at(block, (ptrdiff_t) size);
    unsigned int bin = bin_of(size);

    block->head = size | FREE;
    *word_before(next) = size;
    next->head |= AFTER_FREE;
    weir_list_append(&arena->bins[bin], &block->link);
    arena->filled_bins |= UINT64_C(1) << bin;
}

static void
remove_free(struct weir_arena *arena, struct block *block)
{
    unsigned int bin = bin_of(size_of(block));

    weir_list_remove(&arena->bins[bin], &block->link);
    if (!arena->bins[bin].first) {
        arena->filled_bins &= ~(UINT64_C(1) << bin);
    }
}

bool
weir_arena_reserve(struct weir_arena *arena, size_t capacity)
{
    if (capacity <= arena->capacity) {
        return true;
    }

    /* The blocks lie between the region's header and one never freed. */
    size_t blocks = block_size_for(capacity - arena->capacity);
    size_t size = sizeof(struct weir_region) + blocks + sizeof(struct block);
    struct weir_region *region = mmap(
        NULL, size, PROT_READ | PROT_WRITE,
        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (region == MAP_FAILED) {
        return false;
    }

    /* Clearing a huge page would stall the thread that first touches it. */
    madvise(region, size, MADV_NOHUGEPAGE);
    *region = (struct weir_region) { arena->regions, size };
    arena->regions = region;
    arena->capacity = capacity;
    add_free(arena, block_at(region, sizeof *region), blocks);
    weir_arena_set_inherited(arena, false);
    return true;
}

void
weir_arena_set_inherited(const struct weir_arena *arena, bool inherited)
{
    for (struct weir_region *p = arena->regions; p; p = p->next) {
        madvise(p, p->size, inherited ? MADV_DOFORK : MADV_DONTFORK);
    }
}

void
weir_arena_destroy(struct weir_arena *arena)
{
    while (arena->regions) {
        struct weir_region *region = arena->regions;

        arena->regions = region->next;
        munmap(region, region->size);
    }
}

/* Twice the size, since what is left of the block must still be in a bin that
 * the last allocation searches. */
bool
weir_arena_has_room(const struct weir_arena *arena, size_t size)
{
    return bins_for(arena, block_size_for(2 * size));
}

void *
weir_arena_alloc(struct weir_arena *arena, size_t wanted)
{
    size_t size = block_size_for(wanted);
    uint64_t bins = bins_for(arena, size);

    if (WEIR_UNLIKELY(!bins)) {
        __builtin_trap();
    }

    struct block *block = WEIR_OWNER(arena->bins[__builtin_ctzll(bins)].last,
                                     struct block, link);
    size_t rest = size_of(block) - size;

    remove_free(arena, block);
    if (rest >= MIN_BLOCK) {
        add_free(arena, block_at(block, (ptrdiff_t) size), rest);
    } else {
        size += rest;
        block_at(block, (ptrdiff_t) size)->head &= ~AFTER_FREE;
    }
    block->head = size;
    arena->used += size;
    return memset(block_at(block, sizeof block->head), 0, wanted);
}

size_t
weir_arena_size(const void *data)
{
    return size_of(WEIR_OWNER(data, struct block, link));
}

void
weir_arena_free(struct weir_arena *arena, void *data)
{
    struct block *block = WEIR_OWNER(data, struct block, link);

    if (!block) {
        return;
    } else if (WEIR_UNLIKELY(block->head & FREE)) {
        __builtin_trap();
    }

    size_t size = size_of(block);
    struct block *next = block_at(block, (ptrdiff_t) size);

    arena->used -= size;
    block->head |= FREE;
    if (next->head & FREE) {
        remove_free(arena, next);
        size += size_of(next);
    }
    if (block->head & AFTER_FREE) {
        block = block_at(block, -(ptrdiff_t) *word_before(block));
        remove_free(arena, block);
        size += size_of(block);
    }
    add_free(arena, block, size);
}
