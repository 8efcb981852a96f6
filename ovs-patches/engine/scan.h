#ifndef WEIR_SCAN_H
#define WEIR_SCAN_H 1

/* Looks at text many bytes at a time, without a branch for each.
 *
 * Every x86-64 processor has SSE2, so there is nothing to choose at run time.
 * Others get the portable functions, which the tests hold equal to these. */

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support.h"

#define WEIR_BLOCK 16
#define WEIR_EACH_BYTE(BYTE) (UINT64_C(0x0101010101010101) * (BYTE))

/* As in a C library's string functions, a load may reach outside a text, as
 * long as it stays on the text's pages and so cannot fault. */
#define WEIR_LOADS_AROUND __attribute__((no_sanitize("address", "thread")))

/* Returns how far before 'p' a load of 'size' bytes has to start, to cover the
 * 'len' at 'p'.  'len' is at least 1. */
static inline size_t
weir_setback(const char *p, size_t len, size_t size)
{
    const size_t smallest_page = 4096;

    return (WEIR_UNLIKELY((uintptr_t) p % smallest_page > smallest_page - size)
            && len < size ? size - len : 0);
}

/* Goes by way of an integer, since a pointer may not leave its object. */
static inline const void *
weir_before(const char *p, size_t setback)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (const void *) ((uintptr_t) p - setback);
}

/* Returns a bit for each of the first 16 of 'len' bytes that is from 'least'
 * to 'most'. */
static inline uint32_t
weir_block_portable(const char *p, size_t len, uint8_t least, uint8_t most)
{
    uint32_t bits = 0;

    for (size_t i = 0; i < len && i < WEIR_BLOCK; i++) {
        bits |= (uint32_t) ((uint8_t) p[i] >= least
                            && (uint8_t) p[i] <= most) << i;
    }
    return bits;
}

static inline WEIR_LOADS_AROUND uint32_t
weir_block(const char *p, size_t len, uint8_t least, uint8_t most)
{
#ifdef __SSE2__
    size_t setback = weir_setback(p, len, WEIR_BLOCK);
    __m128i bytes = *(const __m128i_u *) weir_before(p, setback);
    __m128i hits;

    if (least == most) {
        hits = _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char) least));
    } else {
        bytes = _mm_sub_epi8(bytes, _mm_set1_epi8((char) least));
        hits = _mm_cmpeq_epi8(bytes, _mm_min_epu8(
            bytes, _mm_set1_epi8((char) (most - least))));
    }
    return ((uint32_t) _mm_movemask_epi8(hits) >> setback
            & ((1U << (len < WEIR_BLOCK ? len : WEIR_BLOCK)) - 1));
#else
    return weir_block_portable(p, len, least, most);
#endif
}

/* Converts between memory's order and that with the first byte lowest. */
static inline uint64_t
weir_first_lowest(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Returns up to 8 of 'len' bytes, the first lowest, and anything above. */
static inline WEIR_LOADS_AROUND uint64_t
weir_load_word(const char *p, size_t len)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) word;
    size_t setback = weir_setback(p, len, sizeof(word));

    return (weir_first_lowest(*(const word *) weir_before(p, setback))
            >> 8 * setback);
}

/* The following take words whose bytes have had '0' taken off, by xor. */

/* Sets the top bit of each byte that is no digit, and maybe of later ones. */
static inline uint64_t
weir_non_digits(uint64_t word)
{
    return ((word + WEIR_EACH_BYTE(0x80 - 10)) | word) & WEIR_EACH_BYTE(0x80);
}

/* Joins neighbors: into pairs, then fours, then all eight. */
static inline uint32_t
weir_join_digits(uint64_t word)
{
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (uint32_t) (word * 10000 + (word >> 32));
}

/* Returns 1 to 8 characters as such a word, with zeros before them. */
static inline uint64_t
weir_load_digits(const char *p, size_t len)
{
    return (weir_load_word(p, len) ^ WEIR_EACH_BYTE('0')) << (64 - 8 * len);
}

#endif /* scan.h */
