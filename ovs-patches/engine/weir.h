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
 * without allocating.
 *
 * Thread safety
 * -------------
 *
 * A graph is immutable but for its atomic counters, so any number of threads
 * may run it, each with a workspace of its own.  A change makes a new graph,
 * which shares the unchanged operators.  The caller destroys the old one once
 * no thread runs it, from any thread.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEIR_MAX_PAYLOAD 9216   /* Bytes of UDP payload, in or out. */
#define WEIR_MAX_OPERATORS 65536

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
                                                                            \
    /* Outside the sum. */                                                  \
    WEIR_COUNTER(NON_FINITE, "non_finite")                                  \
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
struct weir_node;

struct weir_operator_info {
    uint64_t id;
    const char *kind;
    const char *definition;
    const struct weir_node *source;     /* Null unless it is a source. */
    uint64_t counters[WEIR_N_COUNTERS];
};

/* Returns 'old' (null for an empty graph) with all of 'changes' made, or null
 * and the reason in the error. */
struct weir_graph *weir_graph_apply(const struct weir_graph *old,
                                    const char *changes, struct weir_error *);
void weir_graph_destroy(struct weir_graph *);

size_t weir_graph_size(const struct weir_graph *);
void weir_graph_describe(const struct weir_graph *, size_t index,
                         struct weir_operator_info *);

/* The OpenFlow table in which the results of a source start. */
uint8_t weir_source_table(const struct weir_node *);

/* Running. */

struct weir_datagram {
    /* The engine cuts the records that it takes out of the payload. */
    char *payload;
    size_t size;

    /* WEIR_IN, or the counter that says why there is no usable payload. */
    enum weir_counter status;

    /* Set by the engine when nothing is left for the original receiver. */
    bool consumed;
};

struct weir_endpoint {
    uint8_t address[16];        /* An IPv4 address takes the first 4 bytes. */
    uint16_t port;
    bool ipv6;
};

struct weir_result {
    const char *payload;
    size_t size;
    size_t origin;              /* Index of the datagram that caused it. */
    const struct weir_endpoint *to;
    const struct weir_endpoint *from;
    bool from_producer;         /* Prefer the origin's address to 'from'. */
};

/* Returns false if there is no buffer for the result. */
typedef bool weir_emit_func(void *aux, const struct weir_result *);

struct weir_workspace *weir_workspace_create(void);
void weir_workspace_destroy(struct weir_workspace *);

void weir_source_run(const struct weir_node *source, struct weir_datagram[],
                     size_t n, struct weir_workspace *, weir_emit_func *,
                     void *aux);

#endif /* weir.h */
