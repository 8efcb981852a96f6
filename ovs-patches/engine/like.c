#include "like.h"

enum { ANY_TEXT = 256, ANY_CHARACTER };

struct weir_like {
    size_t n;
    uint16_t items[];           /* Bytes, ANY_TEXT and ANY_CHARACTER. */
};

const struct weir_like *
weir_like_compile(const struct weir_sexp *pattern, struct weir_verifier *v)
{
    struct weir_like *like;

    if (pattern->kind != WEIR_SEXP_STRING || pattern->len > WEIR_MAX_PATTERN) {
        weir_error_set(v->error, "a pattern is a string of up to %d bytes",
                       WEIR_MAX_PATTERN);
        return NULL;
    }
    like = weir_pool_alloc(v->pool, 1,
                           sizeof *like + pattern->len * sizeof *like->items);
    for (size_t i = 0; i < pattern->len; i++) {
        uint8_t c = pattern->text[i];

        if (c == '\\' && i + 1 < pattern->len) {
            like->items[like->n++] = (uint8_t) pattern->text[++i];
        } else {
            like->items[like->n++] = (c == '%' ? ANY_TEXT
                                      : c == '_' ? ANY_CHARACTER : c);
        }
    }
    return like;
}

/* As in Java, a character beyond U+FFFF counts as two. */
static const char *
next_character(const char *p, const char *end)
{
    if ((uint8_t) *p >= 0xf0 && end - p >= 4) {
        return p + 2;
    }
    do {
        p++;
    } while (p < end && (*p & 0xc0) == 0x80);
    return p;
}

/* Only the latest "%" is ever retried, so this takes at most the product of
 * the two lengths. */
bool
weir_like_matches(const struct weir_like *like, struct weir_text text)
{
    const char *p = text.start;
    const char *retry_text = NULL;
    size_t retry_item = 0;
    size_t i = 0;

    while (p < text.end) {
        int item = i < like->n ? like->items[i] : -1;

        if (item == ANY_TEXT) {
            retry_item = ++i;
            retry_text = p;
        } else if (item == ANY_CHARACTER) {
            p = next_character(p, text.end);
            i++;
        } else if (item == (uint8_t) *p) {
            p++;
            i++;
        } else if (retry_text) {
            p = retry_text = next_character(retry_text, text.end);
            i = retry_item;
        } else {
            return false;
        }
    }
    while (i < like->n && like->items[i] == ANY_TEXT) {
        i++;
    }
    return i == like->n;
}
