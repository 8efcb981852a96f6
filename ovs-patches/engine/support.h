#ifndef WEIR_SUPPORT_H
#define WEIR_SUPPORT_H 1

/* Memory and error reporting, for the code that builds operators. */

#include "weir.h"

#define WEIR_ARRAY_SIZE(ARRAY) (sizeof (ARRAY) / sizeof *(ARRAY))
#define WEIR_LIKELY(CONDITION) __builtin_expect(!!(CONDITION), 1)
#define WEIR_UNLIKELY(CONDITION) __builtin_expect(!!(CONDITION), 0)
#define WEIR_UNUSED __attribute__((unused))

/* Compiles a function, with all that it calls, a second time for processors
 * with AVX2 and BMI.  The loader picks one.  It must not multiply and add
 * reals, which could be fused there and so round differently. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 \
    && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define WEIR_HOT \
    __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define WEIR_HOT __attribute__((flatten))
#endif

/* Returns zeroed memory.  Aborts if there is none, as Open vSwitch does. */
void *weir_calloc(size_t n, size_t size) __attribute__((returns_nonnull));

uint64_t weir_random(void);

/* Allocations that are freed together.  All zeros is an empty pool. */
struct weir_pool {
    struct weir_pool_block *blocks;
};

void *weir_pool_alloc(struct weir_pool *, size_t n, size_t size)
    __attribute__((returns_nonnull));
char *weir_pool_strndup(struct weir_pool *, const char *, size_t len);
void weir_pool_clear(struct weir_pool *);

void weir_error_set(struct weir_error *, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets an error and yields false. */
#define WEIR_FAIL(ERROR, ...) (weir_error_set(ERROR, __VA_ARGS__), false)

#endif /* support.h */
