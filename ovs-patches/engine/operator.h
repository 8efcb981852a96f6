#ifndef WEIR_OPERATOR_H
#define WEIR_OPERATOR_H 1

/* One verified operator.  It names its inputs, but is not linked to them, so
 * that graphs can share it. */

#include "channel.h"
#include "counters.h"
#include "format.h"
#include "machine.h"

#define WEIR_MAX_RECEIVERS 64
#define WEIR_MIN_MTU 576
#define WEIR_DEFAULT_MTU 1500

/* A sink may add a name and a type to the columns. */
#define WEIR_MAX_OUTPUTS (WEIR_MAX_FIELDS + 2)

enum weir_kind {
    WEIR_SOURCE,                /* Splits datagrams into records. */
    WEIR_DECODE,                /* Reads one schema's fields from records. */
    WEIR_SELECT,                /* Filters and projects rows. */
    WEIR_ENCODE,                /* Sends rows to a sink. */
    WEIR_SEND,                  /* These three are in channel.h. */
    WEIR_INBOX,
    WEIR_LANE,
    WEIR_LIMIT,                 /* Drops frames beyond a rate. */

    /* These keep state, in a machine. */
    WEIR_WINDOW,
    WEIR_JOIN,
    WEIR_PATTERN,
    WEIR_PARTIAL,
    WEIR_RECEIVE,
};

struct weir_source {
    struct weir_framing framing;
    int table;
    bool mirror;                /* Leave the datagrams as they are. */
    int kilobits;               /* In a second, for a "limit". */
};

struct weir_select {
    struct weir_exprs where;    /* All of these must hold. */
    struct weir_exprs columns;  /* If none, rows pass as they are. */
    bool inserts;               /* Its rows are those of "insert into". */

    /* With a key, only the rows of one shard pass. */
    struct weir_exprs key;
    int shard, n_shards;
};

struct weir_receiver {
    struct weir_endpoint endpoint;
    uint64_t hash;
    uint64_t label;             /* Or 0. */
    double weight;              /* 0 if all have the same. */
    bool unreachable;           /* Its rows are counted, not sent. */
};

struct weir_encode {
    struct weir_output *outputs;
    size_t n_outputs;
    char separator;

    struct weir_receiver *receivers;
    size_t n_receivers;
    struct weir_exprs key;      /* Picks one of several receivers. */

    struct weir_endpoint from;
    bool from_producer;
    int mtu;
};

struct weir_send {
    uint64_t channel;
    struct weir_lane *lanes;    /* One for each input. */
    uint64_t *labels;           /* Each gets a copy. */
    size_t n_labels;
    uint64_t random;            /* For the id of a new series. */
    int mtu;
};

/* What outlives a change of an operator's definition. */
struct weir_state {
    atomic_size_t n_refs;
    struct weir_counters counters;

    /* For "send".  The position is the rows so far, above the datagrams. */
    _Atomic uint64_t series, position;
    atomic_size_t n_parcels;    /* That threads are filling. */

    _Atomic int64_t paid_until; /* For "limit". */
};

struct weir_operator {
    atomic_size_t n_refs;
    struct weir_pool pool;
    struct weir_state *state;

    uint64_t id;
    const char *definition;
    enum weir_kind kind;
    uint64_t *inputs;
    size_t n_inputs;
    struct weir_scope scope;

    /* For an encoder, null means records as they were sent. */
    const struct weir_format *format;

    union {
        struct weir_source source;
        struct weir_schema schema;
        struct weir_select select;
        struct weir_encode encode;
        struct weir_send send;
        struct weir_lane *lane;
        struct {
            struct weir_limits limits;
            struct weir_tuning tuning;
        };
    };
    struct weir_machine *machine;
};

struct weir_operator *weir_operator_create(uint64_t id, struct weir_text,
                                           struct weir_error *);
struct weir_operator *weir_operator_ref(struct weir_operator *);

/* Makes a new operator carry on from the one that it replaces: with its
 * counters, and with its state if that means the same and is not imported. */
void weir_operator_inherit(struct weir_operator *,
                           const struct weir_operator *old);

const char *weir_kind_name(enum weir_kind);

/* Whether packets enter the graph at it. */
static inline bool
weir_is_entrance(const struct weir_operator *op)
{
    return (op->kind == WEIR_SOURCE || op->kind == WEIR_INBOX
            || op->kind == WEIR_LIMIT);
}

/* Each kind's part of the verifier. */
typedef bool weir_verify_func(struct weir_operator *, const struct weir_sexp *,
                              struct weir_verifier *);
weir_verify_func weir_verify_source, weir_verify_decode, weir_verify_encode;
weir_verify_func weir_verify_send, weir_verify_inbox, weir_verify_lane;
weir_verify_func weir_verify_limit;

bool weir_parse_label(const char *, uint64_t *, struct weir_error *);

/* Reads the optional "separator" clause. */
bool weir_read_separator(const struct weir_sexp *, char *,
                         struct weir_error *);

#endif /* operator.h */
