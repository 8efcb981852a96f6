#ifndef WEIR_TESTS_RIG_H
#define WEIR_TESTS_RIG_H 1

/* One graph, and a record of what comes out of it.  Its first source takes all
 * input.
 *
 * After every datagram the rig checks that each operator's counters add up,
 * and aborts if they do not. */

#include "text.h"

#define RIG_ROUTE "(from 10.0.0.254:1) (to 10.0.0.2:9000)"

struct rig_result {
    char *payload;              /* With a null after it. */
    size_t size;
    struct weir_endpoint to, from;
    uint64_t label;
};

struct rig {
    struct weir_graph *graph;
    struct weir_workspace *workspace;
    struct weir_error error;
    bool out_of_buffers;
    bool has_any_counters;      /* A journal set them: need not add up. */
    int64_t now;

    /* From the latest datagram. */
    struct rig_result *results;
    size_t n_results;
    char *output;               /* All results, joined. */
    size_t output_size;
    char *rest;                 /* What goes on to the original receiver. */
    size_t rest_size;
};

extern struct rig rig;

void rig_reset(void);

/* Returns false, with the reason in 'rig.error', if the change is refused. */
bool rig_try(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Aborts if the change is refused. */
#define RIG_CHANGE(...) RIG_REQUIRE(rig_try(__VA_ARGS__))
#define RIG_REQUIRE(CONDITION) \
    ((CONDITION) ? (void) 0 : rig_abort(#CONDITION, __FILE__, __LINE__))
_Noreturn void rig_abort(const char *condition, const char *file, int line);

/* As snprintf(), but aborts if the text does not fit. */
void rig_print(char *, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Starts again with source 1 and decoder 2, and encoder 3, which writes every
 * field as CSV.  'fields' is the inside of the decoder's "fields" clause, and
 * the other two hold further clauses. */
void rig_read(const char *format, const char *source, const char *decode,
              const char *fields);

/* These return 'rig.output'. */
const char *rig_send(const char *);
const char *rig_send_bytes(const void *, size_t size);

/* The same, for a datagram from another switch. */
const char *rig_receive(const void *, size_t size);

int64_t rig_deadline(void);

/* Moves the clock, and returns 'rig.output' for all work that is due. */
const char *rig_wait_until(int64_t time);
#define RIG_EPOCH INT64_C(1700000000000)

/* Returns an operator's state, which the caller frees. */
char *rig_export(uint64_t id);
char *rig_snapshot(uint64_t id);

/* Returns a page of the journal or, given a label, the seal. */
char *rig_hand_over(const uint64_t ids[], size_t n, uint64_t label);
bool rig_try_import(uint64_t id, const char *state);

/* Exports the state of each operator, and imports it again. */
void rig_move_state(void);

struct weir_operator_info rig_describe(uint64_t id);
void rig_run(struct weir_datagram[], size_t n);
uint64_t rig_count(uint64_t id, enum weir_counter);

/* The same numbers in every run. */
uint64_t rig_random(void);
size_t rig_below(size_t limit);

#endif /* rig.h */
