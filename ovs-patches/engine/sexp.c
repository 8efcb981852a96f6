#include "sexp.h"

#include "number.h"

struct reader {
    const char *pos;
    const char *end;
    struct weir_pool *pool;
    struct weir_error *error;
};

static bool read_sexp(struct reader *, int depth, struct weir_sexp *);

/* Skips white space, and returns the next byte or 0 at the end. */
static char
peek(struct reader *r)
{
    while (r->pos < r->end && weir_is_space(*r->pos)) {
        r->pos++;
    }
    if (r->pos == r->end) {
        return 0;
    }
    return *r->pos;
}

static bool
read_word(struct reader *r, struct weir_sexp *sexp)
{
    const char *start = r->pos;

    while (r->pos < r->end && *r->pos > ' ' && !strchr("()\"", *r->pos)) {
        r->pos++;
    }
    sexp->len = r->pos - start;
    sexp->text = weir_pool_strndup(r->pool, start, sexp->len);
    return sexp->len || WEIR_FAIL(r->error, "expected a word");
}

/* The one escape is a backslash and two hexadecimal digits. */
static bool
read_string(struct reader *r, struct weir_sexp *sexp)
{
    const char *p = r->pos + 1;
    const char *close = weir_find(p, r->end, '"');

    if (close == r->end) {
        return WEIR_FAIL(r->error, "unterminated string");
    }

    char *out = weir_pool_alloc(r->pool, close - p + 1, 1);

    sexp->text = out;
    for (; p < close; p++) {
        if (*p != '\\') {
            out[sexp->len++] = *p;
        } else if (close - p > 2 && weir_hex_value(p[1]) >= 0
                   && weir_hex_value(p[2]) >= 0) {
            out[sexp->len++] = (char) (weir_hex_value(p[1]) * 16
                                       + weir_hex_value(p[2]));
            p += 2;
        } else {
            return WEIR_FAIL(r->error, "bad escape in a string");
        }
    }
    r->pos = close + 1;
    return true;
}

static bool
read_list(struct reader *r, int depth, struct weir_sexp *list)
{
    struct weir_sexp **tail = &list->args;

    if (depth >= WEIR_MAX_NESTING) {
        return WEIR_FAIL(r->error, "nested more than %d deep",
                         WEIR_MAX_NESTING);
    }
    r->pos++;
    if (!read_word(r, list)) {
        return false;
    }
    while (peek(r) != ')') {
        if (r->pos == r->end) {
            return WEIR_FAIL(r->error, "\"(%s\" is not closed", list->text);
        }
        *tail = weir_pool_alloc(r->pool, 1, sizeof **tail);
        if (!read_sexp(r, depth + 1, *tail)) {
            return false;
        }
        tail = &(*tail)->next;
        list->n_args++;
    }
    r->pos++;
    return true;
}

static bool
read_sexp(struct reader *r, int depth, struct weir_sexp *sexp)
{
    switch (peek(r)) {
    case '(':
        sexp->kind = WEIR_SEXP_LIST;
        return read_list(r, depth, sexp);
    case '"':
        sexp->kind = WEIR_SEXP_STRING;
        return read_string(r, sexp);
    default:
        sexp->kind = WEIR_SEXP_WORD;
        return read_word(r, sexp);
    }
}

const struct weir_sexp *
weir_sexp_parse(struct weir_text text, struct weir_pool *pool,
                struct weir_error *error)
{
    struct reader r = { text.start, text.end, pool, error };
    struct weir_sexp *sexp = weir_pool_alloc(pool, 1, sizeof *sexp);

    if (!read_sexp(&r, 0, sexp)) {
        return NULL;
    }
    peek(&r);
    if (r.pos != r.end) {
        weir_error_set(error, "text after the end of \"%s\"", sexp->text);
        return NULL;
    }
    return sexp;
}

bool
weir_sexp_is(const struct weir_sexp *sexp, const char *text)
{
    return sexp->kind != WEIR_SEXP_STRING && !strcmp(sexp->text, text);
}

int
weir_word_index(const char *words, const char *word)
{
    for (int i = 0; *words; i++) {
        struct weir_text candidate = weir_text(words, strchr(words, ' '));

        if (weir_text_is(candidate, word)) {
            return i;
        }
        words = candidate.end + 1;
    }
    return -1;
}

const struct weir_sexp *
weir_clause(const struct weir_sexp *list, const char *name)
{
    WEIR_SEXP_FOR_EACH (arg, list) {
        if (arg->kind == WEIR_SEXP_LIST && weir_sexp_is(arg, name)) {
            return arg;
        }
    }
    return NULL;
}

bool
weir_clauses_check(const struct weir_sexp *list, const char *names,
                   struct weir_error *error)
{
    WEIR_SEXP_FOR_EACH (arg, list) {
        if (arg->kind != WEIR_SEXP_LIST
            || weir_word_index(names, arg->text) < 0) {
            return WEIR_FAIL(error, "\"%s\" has no clause \"%s\"",
                             list->text, arg->text);
        }
        if (weir_clause(list, arg->text) != arg) {
            return WEIR_FAIL(error, "\"%s\" is given twice", arg->text);
        }
    }
    return true;
}

const struct weir_sexp *
weir_clause_atom(const struct weir_sexp *list, const char *name,
                 struct weir_error *error)
{
    const struct weir_sexp *clause = weir_clause(list, name);

    if (!clause || clause->n_args != 1
        || clause->args->kind == WEIR_SEXP_LIST) {
        weir_error_set(error, "\"%s\" needs \"%s\" with one value",
                       list->text, name);
        return NULL;
    }
    return clause->args;
}

bool
weir_clause_integer(const struct weir_sexp *list, const char *name,
                    int min, int max, int *result, struct weir_error *error)
{
    if (!weir_clause(list, name)) {
        return true;
    }

    const struct weir_sexp *atom = weir_clause_atom(list, name, error);
    int64_t value;

    if (!atom
        || !weir_parse_long(weir_text(atom->text, atom->text + atom->len),
                            &value)
        || value < min || value > max) {
        return WEIR_FAIL(error, "\"%s\" must be from %d to %d",
                         name, min, max);
    }
    *result = (int) value;
    return true;
}

bool
weir_clause_choice(const struct weir_sexp *list, const char *name,
                   const char *choices, int *result, struct weir_error *error)
{
    if (!weir_clause(list, name)) {
        return true;
    }

    const struct weir_sexp *atom = weir_clause_atom(list, name, error);
    int index = atom ? weir_word_index(choices, atom->text) : -1;

    if (index < 0) {
        return WEIR_FAIL(error, "\"%s\" must be one of: %.*s",
                         name, (int) strlen(choices) - 1, choices);
    }
    *result = index;
    return true;
}
