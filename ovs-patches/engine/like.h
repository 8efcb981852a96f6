#ifndef WEIR_LIKE_H
#define WEIR_LIKE_H 1

/* SQL patterns: "%" is any text, "_" is one character, and a backslash makes
 * the next byte stand for itself. */

#include "sexp.h"

#define WEIR_MAX_PATTERN 256

const struct weir_like *weir_like_compile(const struct weir_sexp *pattern,
                                          struct weir_verifier *);
bool weir_like_matches(const struct weir_like *, struct weir_text);

#endif /* like.h */
