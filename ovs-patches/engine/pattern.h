#ifndef WEIR_PATTERN_H
#define WEIR_PATTERN_H 1

/* The "pattern" operator.
 *
 * A pattern is a tree of terms.  Its state is a tree of attempts, each a term
 * that has started and has not yet ended.  Events and timers complete the
 * attempts at the leaves, and each attempt reports to its parent.
 *
 * A row holds fields of the events that the filters took.  The conditions of
 * filters read such a row too, as far as it is known. */

#include "machine.h"
#include "table.h"

#define WEIR_MAX_TERMS 64
#define WEIR_MAX_FILTERS 16

enum weir_term_kind {
    WEIR_TERM_FILTER,
    WEIR_TERM_INTERVAL,
    WEIR_TERM_WITHIN,
    WEIR_TERM_EVERY,
    WEIR_TERM_NOT,
    WEIR_TERM_THEN,
    WEIR_TERM_AND,
    WEIR_TERM_OR,
};

struct weir_term {
    enum weir_term_kind kind;
    const struct weir_term *parent, *first_child, *next;
    int64_t period;             /* 0 unless it has a timer. */
    struct weir_filter *filter;
};

struct weir_filter {
    size_t input;
    int condition;              /* A boolean field of the event, or -1. */
    struct weir_exprs where;
    bool is_negated;

    /* Its attempts wait by key: these fields of the row must equal the event's
     * key, which is the table's. */
    struct weir_key wanted;
    struct weir_table queues;
};

struct weir_queue {
    struct weir_entry entry;
    struct weir_list attempts;
};

/* The event that each filter has taken, if any.  Immutable once shared. */
struct weir_match {
    size_t n_refs;
    struct weir_event *events[];
};

struct weir_attempt {
    const struct weir_term *term;
    struct weir_attempt *parent;
    struct weir_link sibling;
    struct weir_list children;
    struct weir_match *match;   /* What was known at its start. */
    uint64_t serial;

    union {
        struct weir_timer timer;
        struct {
            struct weir_queue *queue;
            struct weir_link in_queue;
        };
    };
};

struct weir_pattern {
    struct weir_machine up;

    struct weir_term terms[WEIR_MAX_TERMS];
    size_t n_terms;
    struct weir_filter filters[WEIR_MAX_FILTERS];
    size_t n_filters;
    struct {
        uint8_t filter, field;
    } columns[WEIR_MAX_FIELDS];

    struct weir_attempt *root;
    size_t n_partial;           /* Attempts at a step after the first. */

    /* The work in progress. */
    struct weir_list ended;     /* Attempts that are yet to be taken apart. */
    struct weir_event *event;
    uint64_t first_new;         /* Later attempts do not see the event. */
    size_t n_visited;           /* Each filter comes up twice. */
    struct weir_link *cursor;
};

static inline struct weir_pattern *
weir_pattern_of(const struct weir_machine *m)
{
    return WEIR_OWNER(m, struct weir_pattern, up);
}

static inline struct weir_attempt *
weir_attempt_of(const struct weir_link *sibling)
{
    return WEIR_OWNER(sibling, struct weir_attempt, sibling);
}

/* pattern.c. */
void weir_pattern_start(struct weir_machine *);
enum weir_counter weir_pattern_accept(struct weir_machine *,
                                      struct weir_event *);
bool weir_pattern_resume(struct weir_machine *);

/* Returns a copy of 'base', or if that is null a match of no events. */
struct weir_match *weir_match_create(struct weir_pattern *,
                                     const struct weir_match *base);
void weir_match_unref(struct weir_pattern *, struct weir_match *);

/* Makes one attempt, without children.  'due' is for a term with a timer. */
struct weir_attempt *weir_attempt_create(struct weir_pattern *,
                                         const struct weir_term *,
                                         struct weir_attempt *parent,
                                         struct weir_match *, uint64_t serial,
                                         int64_t due);

/* What the tables of queues may allocate, beside the machine's growth. */
size_t weir_pattern_table_growth(const struct weir_pattern *);

#endif /* pattern.h */
