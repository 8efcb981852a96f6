#ifndef WEIR_TEXT_H
#define WEIR_TEXT_H 1

/* Reading and writing bytes that have no terminating null. */

#include "scan.h"

struct weir_text {
    const char *start;
    const char *end;
};

static inline struct weir_text
weir_text(const char *start, const char *end)
{
    return (struct weir_text) { start, end };
}

static inline size_t
weir_text_len(struct weir_text text)
{
    return text.end - text.start;
}

/* 'text' must not be empty. */
static inline char
weir_text_last(struct weir_text text)
{
    return *(text.end - 1);
}

static inline bool
weir_text_equals(struct weir_text text, const char *s, size_t len)
{
    return weir_text_len(text) == len && !memcmp(text.start, s, len);
}

static inline bool
weir_text_is(struct weir_text text, const char *s)
{
    return weir_text_equals(text, s, strlen(s));
}

static inline bool
weir_text_starts_with(struct weir_text text, const char *prefix)
{
    size_t len = strlen(prefix);

    return weir_text_len(text) >= len && !memcmp(text.start, prefix, len);
}

/* Returns the first 'c' from 'p' on, or 'end'. */
static inline const char *
weir_find(const char *p, const char *end, char c)
{
    /* Most texts are too short to make up for a call of memchr(). */
    for (size_t left = end - p; left; left -= WEIR_BLOCK, p += WEIR_BLOCK) {
        uint32_t hits = weir_block(p, left, c, c);

        if (hits) {
            return p + __builtin_ctz(hits);
        } else if (left <= WEIR_BLOCK) {
            break;
        }
    }
    return end;
}

static inline bool
weir_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool
weir_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* Returns 0 to 15, or -1 for what is no hexadecimal digit. */
static inline int
weir_hex_value(char c)
{
    char lower = (char) (c | 0x20);

    return (weir_is_digit(c) ? c - '0'
            : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
            : -1);
}

static inline struct weir_text
weir_text_trim(struct weir_text text)
{
    while (text.start < text.end && weir_is_space(*text.start)) {
        text.start++;
    }
    while (text.start < text.end && weir_is_space(weir_text_last(text))) {
        text.end--;
    }
    return text;
}

/* Writes up to 'end'.  Past that it only notes the overflow, so that an
 * encoder checks once, when it is done. */
struct weir_writer {
    char *pos;
    char *end;
    bool overflow;
};

static inline void
weir_put(struct weir_writer *w, const char *s, size_t len)
{
    if (WEIR_LIKELY(len <= (size_t) (w->end - w->pos))) {
        memcpy(w->pos, s, len);
        w->pos += len;
    } else {
        w->overflow = true;
    }
}

static inline void
weir_put_char(struct weir_writer *w, char c)
{
    weir_put(w, &c, 1);
}

static inline void
weir_put_cstr(struct weir_writer *w, const char *s)
{
    weir_put(w, s, strlen(s));
}

#endif /* text.h */
