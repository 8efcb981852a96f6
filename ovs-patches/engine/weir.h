#ifndef WEIR_H
#define WEIR_H 1

/* The event engine.
 * =================
 *
 * The engine knows payloads and nothing of packets, ports or Open vSwitch.
 * docs/protocol.md gives the syntax of operators.
 *
 * Usage
 * -----
 *
 * weir_graph_apply() verifies operators and links them into a graph.  Events
 * enter at a "source" operator, through weir_source_run(), and results leave
 * through a callback.  Whatever the verifier accepts runs in bounded time,
 * without calling malloc().  Times are milliseconds since 1970.
 *
 * Thread safety
 * -------------
 *
 * A graph is immutable but for its atomic counters and its operators' state,
 * which has locks of its own.  So any number of threads may run it, each with
 * a workspace of its own.  A change makes a new graph, which shares the
 * unchanged operators.  The caller destroys the old one once no thread runs it
 * or an earlier one.  One thread at a time makes changes and exports state.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define WEIR_MAX_PAYLOAD 9216   /* Bytes of UDP payload, in or out. */
#define WEIR_MAX_OPERATORS 65536
#define WEIR_NEVER INT64_MAX

struct weir_error {
    char text[256];
};

/* For every operator, in = passed + filtered + absorbed + all drops. */
#define WEIR_COUNTERS                                                       \
    WEIR_COUNTER(IN, "in")                                                  \
    WEIR_COUNTER(PASSED, "passed")                                          \
    WEIR_COUNTER(FILTERED, "filtered")                                      \
    WEIR_COUNTER(ABSORBED, "absorbed")                                      \
                                                                            \
    /* Drops. */                                                            \
    WEIR_COUNTER(UNMATCHED, "drop_unmatched")                               \
    WEIR_COUNTER(MALFORMED, "drop_malformed")                               \
    WEIR_COUNTER(TRUNCATED, "drop_truncated")                               \
    WEIR_COUNTER(OVERSIZED, "drop_oversized")                               \
    WEIR_COUNTER(CHECKSUM, "drop_checksum")                                 \
    WEIR_COUNTER(FRAGMENT, "drop_fragment")                                 \
    WEIR_COUNTER(UNENCODABLE, "drop_unencodable")                           \
    WEIR_COUNTER(NO_SINK, "drop_no_sink")                                   \
    WEIR_COUNTER(NO_BUFFER, "drop_no_buffer")                               \
    WEIR_COUNTER(STATE_FULL, "drop_state_full")                             \
    WEIR_COUNTER(NO_TIMESTAMP, "drop_no_timestamp")                         \
    WEIR_COUNTER(LATE, "drop_late")                                         \
    WEIR_COUNTER(RATE_LIMIT, "drop_rate_limit")                             \
                                                                            \
    /* Outside the sum. */                                                  \
    WEIR_COUNTER(NON_FINITE, "non_finite")                                  \
    WEIR_COUNTER(ROWS, "rows")                                              \
    WEIR_COUNTER(WITHHELD, "withheld")                                      \
    WEIR_COUNTER(EXPIRED, "expired")                                        \
    WEIR_COUNTER(LOST_TO_LIMIT, "lost_to_limit")                            \
    WEIR_COUNTER(LOST, "lost")                                              \
    WEIR_COUNTER(DATAGRAMS, "datagrams")                                    \
    WEIR_COUNTER(BYTES, "bytes")

enum weir_counter {
#define WEIR_COUNTER(ENUM, NAME) WEIR_##ENUM,
    WEIR_COUNTERS
#undef WEIR_COUNTER
    WEIR_N_COUNTERS
};

const char *weir_counter_name(enum weir_counter);

/* Graphs. */

struct weir_graph;
struct weir_machine;
struct weir_node;
struct weir_operator;

struct weir_operator_info {
    uint64_t id;
    const char *kind;
    const char *definition;
    const struct weir_node *source;     /* Null unless it is a source. */
    uint64_t counters[WEIR_N_COUNTERS];

    /* These are 0 unless it keeps state. */
    uint64_t keys, max_keys, bytes, max_bytes;
    int64_t last_refusal;               /* For lack of room, or 0. */
    int64_t batch_end;                  /* Of a window that merges, or 0. */
};

/* Returns 'old' (null for an empty graph) with all of 'changes' made, or null
 * and the reason in the error. */
struct weir_graph *weir_graph_apply(const struct weir_graph *old,
                                    const char *changes, struct weir_error *);
void weir_graph_destroy(struct weir_graph *);

bool weir_parse_id(const char *, uint64_t *, struct weir_error *);

bool weir_graph_has_state(const struct weir_graph *);
size_t weir_graph_size(const struct weir_graph *);
void weir_graph_describe(const struct weir_graph *, size_t index,
                         struct weir_operator_info *);

/* Returns false if there is no such operator. */
bool weir_graph_describe_id(const struct weir_graph *, uint64_t id,
                            struct weir_operator_info *);

/* The OpenFlow table in which the results of a source start. */
uint8_t weir_source_table(const struct weir_node *);

/* Whether its "datagrams" are whole frames, which it never changes. */
bool weir_source_takes_frames(const struct weir_node *);

/* An inbox consumes every datagram, and puts them in order itself. */
bool weir_source_is_inbox(const struct weir_node *);

/* State. */

enum weir_outcome {
    WEIR_DONE,
    WEIR_BUSY,                  /* An operator has work in hand: try again. */
    WEIR_FAILED,
};

/* An import returns a graph in which the operator has the given state in place
 * of its own. */
bool weir_graph_export(const struct weir_graph *, uint64_t id, FILE *,
                       struct weir_error *);
struct weir_graph *weir_graph_import(const struct weir_graph *old, uint64_t id,
                                     const char *state, struct weir_error *);

/* An import in steps, of which another thread can take the long second one.
 * The caller releases the operator. */
struct weir_operator *weir_import_start(const struct weir_graph *, uint64_t id,
                                        struct weir_error *);
bool weir_import_read(struct weir_operator *, const char *state,
                      struct weir_error *);
struct weir_graph *weir_import_finish(const struct weir_graph *old,
                                      struct weir_operator *,
                                      struct weir_error *);
void weir_operator_unref(struct weir_operator *);

/* Calls a function while the operator's state stands still.  That can call
 * weir_machine_write(), or fork a process that does.  An operator that is
 * leaving keeps a journal from then on. */
typedef bool weir_copy_func(const struct weir_machine *, void *aux);
enum weir_outcome weir_graph_snapshot(const struct weir_graph *, uint64_t id,
                                      weir_copy_func *, void *aux,
                                      struct weir_error *);
void weir_machine_write(const struct weir_machine *, FILE *);

/* The rest of a move: docs/protocol.md gives its steps.  The first two write
 * what the third reads. */
bool weir_graph_journal(const struct weir_graph *, const uint64_t ids[],
                        size_t n, FILE *, struct weir_error *);
enum weir_outcome weir_graph_seal(const struct weir_graph *,
                                  const uint64_t ids[], size_t n,
                                  uint64_t label, FILE *, struct weir_error *);
bool weir_graph_replay(const struct weir_graph *, const char *,
                       struct weir_error *);
void weir_graph_positions(const struct weir_graph *, const uint64_t ids[],
                          size_t n, FILE *);

/* Watching.  docs/protocol.md gives the texts. */

/* Has an operator write down its next rows, until they are taken. */
void weir_graph_want_samples(const struct weir_graph *, uint64_t id,
                             uint64_t n_rows);
void weir_graph_take_samples(const struct weir_graph *, FILE *);

/* Builds the graph in 'request', and runs the request's datagram through it.
 * Returns that graph, for its counters, or null. */
struct weir_graph *weir_trace(uint64_t source, const char *request,
                              int64_t now, FILE *, struct weir_error *);

/* Running. */

struct weir_endpoint {
    uint8_t address[16];        /* An IPv4 address takes the first 4 bytes. */
    uint16_t port;
    bool ipv6;
};

static inline bool
weir_same_endpoint(const struct weir_endpoint *a,
                   const struct weir_endpoint *b)
{
    return (a->port == b->port && a->ipv6 == b->ipv6
            && (a->ipv6 ? !memcmp(a->address, b->address, 16)
                        : !memcmp(a->address, b->address, 4)));
}

struct weir_datagram {
    /* The engine cuts the records that it takes out of the payload. */
    char *payload;
    size_t size;
    struct weir_endpoint producer;

    /* WEIR_IN, or the counter that says why there is no usable payload.  The
     * engine may find a reason of its own. */
    enum weir_counter status;

    /* Set by the engine when nothing is left for the original receiver. */
    bool consumed;
};

struct weir_result {
    const char *payload;
    size_t size;
    size_t origin;              /* Index of the datagram that caused it. */
    const struct weir_endpoint *to;
    const struct weir_endpoint *from;
    uint64_t label;             /* A MAC address, or 0 to leave it to flows. */
};

#define WEIR_NO_ORIGIN SIZE_MAX /* A timer caused it. */

/* Returns false if there is no buffer for the result. */
typedef bool weir_emit_func(void *aux, const struct weir_result *);

struct weir_workspace *weir_workspace_create(void);
void weir_workspace_destroy(struct weir_workspace *);

/* First does some of the work that is due by 'now', in all of the source's
 * graph.  A call with no datagram does only that. */
void weir_source_run(const struct weir_node *source, struct weir_datagram[],
                     size_t n, int64_t now, struct weir_workspace *,
                     weir_emit_func *, void *aux);

/* The same, but leaves the work that is due alone.  It is for results of a run
 * that come back: they would set off more and more of a long backlog. */
void weir_source_feed(const struct weir_node *source, struct weir_datagram[],
                      size_t n, int64_t now, struct weir_workspace *,
                      weir_emit_func *, void *aux);

/* Returns a time before which no work is due in the source's graph. */
int64_t weir_source_deadline(const struct weir_node *source);

#endif /* weir.h */
