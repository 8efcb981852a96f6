#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

struct weir_pool_block {
    struct weir_pool_block *next;
    max_align_t data[];
};

void *
weir_calloc(size_t n, size_t size)
{
    void *p = calloc(n ? n : 1, size);

    if (!p) {
        abort();
    }
    return p;
}

void *
weir_pool_alloc(struct weir_pool *pool, size_t n, size_t size)
{
    struct weir_pool_block *block = weir_calloc(1, sizeof *block + n * size);

    block->next = pool->blocks;
    pool->blocks = block;
    return block->data;
}

char *
weir_pool_strndup(struct weir_pool *pool, const char *s, size_t len)
{
    return memcpy(weir_pool_alloc(pool, len + 1, 1), s, len);
}

void
weir_pool_clear(struct weir_pool *pool)
{
    while (pool->blocks) {
        struct weir_pool_block *next = pool->blocks->next;

        free(pool->blocks);
        pool->blocks = next;
    }
}

void
weir_error_set(struct weir_error *error, const char *format, ...)
{
    char text[sizeof error->text];  /* An argument may be the old text. */
    va_list args;

    va_start(args, format);
    (void) vsnprintf(text, sizeof text, format, args);  /* May cut it. */
    va_end(args);
    memcpy(error->text, text, sizeof text);
}

uint64_t
weir_random(void)
{
    uint64_t n;

    return (getrandom(&n, sizeof n, GRND_NONBLOCK) == sizeof n ? n
            : ((uintptr_t) &n + clock()) * UINT64_C(0x9e3779b97f4a7c15));
}
