#ifndef WEIR_SEXP_H
#define WEIR_SEXP_H 1

/* The syntax of operators: words, "strings" and (lists that start with a
 * word). */

#include "text.h"

#define WEIR_MAX_NESTING 160

enum weir_sexp_kind {
    WEIR_SEXP_WORD,
    WEIR_SEXP_STRING,
    WEIR_SEXP_LIST,
};

struct weir_sexp {
    enum weir_sexp_kind kind;
    const char *text;           /* For a list, its first word. */
    size_t len;

    struct weir_sexp *args;     /* The rest of a list. */
    size_t n_args;
    struct weir_sexp *next;
};

#define WEIR_SEXP_FOR_EACH(ARG, LIST) \
    for (const struct weir_sexp *(ARG) = (LIST)->args; (ARG); \
         (ARG) = (ARG)->next)

/* What the verifier's functions pass along. */
struct weir_verifier {
    struct weir_pool *pool;     /* Lives as long as the operator. */
    struct weir_error *error;
};

const struct weir_sexp *weir_sexp_parse(struct weir_text, struct weir_pool *,
                                        struct weir_error *);

bool weir_sexp_is(const struct weir_sexp *, const char *text);

/* A clause is a list among a list's arguments.  'names' is a list of words,
 * with a space after each. */
const struct weir_sexp *weir_clause(const struct weir_sexp *,
                                    const char *name);
bool weir_clauses_check(const struct weir_sexp *, const char *names,
                        struct weir_error *);

/* These leave the result alone if the clause is absent. */
bool weir_clause_integer(const struct weir_sexp *, const char *name,
                         int min, int max, int *, struct weir_error *);
bool weir_clause_choice(const struct weir_sexp *, const char *name,
                        const char *choices, int *index, struct weir_error *);

/* Returns the one word or string of a required clause, or null. */
const struct weir_sexp *weir_clause_atom(const struct weir_sexp *,
                                         const char *name,
                                         struct weir_error *);

/* Returns the position of 'word' in 'words', or -1. */
int weir_word_index(const char *words, const char *word);

#endif /* sexp.h */
