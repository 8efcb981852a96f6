#ifndef WEIR_CLASSIC_H
#define WEIR_CLASSIC_H 1

/* Classic events, "EVNT,<type>,<attr1>,<attr2>,<timestamp>", and the tests
 * that a single OpenFlow rule can apply to them.
 *
 * Any number of threads may run a test at once. */

#include "weir.h"

#define WEIR_CLASSIC_TYPE_LEN 16

struct weir_classic_event {
    char type[WEIR_CLASSIC_TYPE_LEN];   /* Padded with zeros. */
    int64_t attr1;
    int64_t attr2;
    int64_t timestamp;
};

enum weir_classic_status {
    WEIR_CLASSIC_EVENT,
    WEIR_CLASSIC_UNTAGGED,      /* Ordinary traffic. */
    WEIR_CLASSIC_GARBLED,
};

/* Reads a payload that holds one event, with or without a newline. */
enum weir_classic_status weir_classic_parse(const char *, size_t size,
                                            struct weir_classic_event *);

#define WEIR_TEST_MAX_EVENTS 64
#define WEIR_TEST_MAX_TYPES 1024
#define WEIR_TEST_NO_WINDOW UINT64_MAX

/* Passes the events for which 'condition' holds.  In that expression, fields 0
 * and 1 are the attributes. */
struct weir_test *weir_test_create(const char *condition, struct weir_error *);

/* Passes an event whose attr1 is at least its type's threshold, which starts
 * at 'start'.  Among the first 'window' events, it becomes the threshold. */
struct weir_test *weir_test_create_maximum(int64_t start, uint64_t window,
                                           uint64_t seed);
void weir_test_destroy(struct weir_test *);

/* Returns a set in which bit I says that events[I] passed. */
uint64_t weir_test_run(struct weir_test *, const struct weir_classic_event[],
                       size_t n);

/* Counts an event that could not be tested. */
void weir_test_drop(struct weir_test *, enum weir_counter reason);
void weir_test_read(const struct weir_test *, uint64_t[WEIR_N_COUNTERS]);

#endif /* classic.h */
