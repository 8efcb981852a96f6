#ifndef WEIR_WINDOW_H
#define WEIR_WINDOW_H 1

/* The "window" operator: a window, its aggregates and their output.
 *
 * As in Esper, each arrival, expiry or end of a batch is one update, in which
 * old events leave, new ones enter, and then rows are made: one for each new
 * event, or one for each group that the update touched.  A row is the event's
 * fields (for a group, those of its key), the aggregates, and the values from
 * earlier events.
 *
 * Where the rows need no events, none is kept: without a window, and where a
 * batch only gives a row for each group.  Events then go straight into their
 * group's tallies, and a pane lists its groups in their place. */

#include "aggregate.h"
#include "pane.h"

#define WEIR_MAX_LOOKBACK 1000

struct weir_group {
    struct weir_entry entry;

    /* In the window's 'waiting', for "output first" or "output last". */
    struct weir_link waiting;
    union {
        int64_t quiet_until;
        struct weir_event *last_row;
    };

    /* In the window's 'touched' or, where no events are kept, in its pane. */
    struct weir_link link;
    bool is_listed;
    bool is_waiting;

    struct weir_pane *pane;     /* Where it is listed.  Null if not known. */
    int64_t n_events;           /* Kept, or else tallied. */

    struct weir_tally tallies[];
};

/* Precedes each event. */
struct weir_resident {
    struct weir_group *group;   /* Null if it fails the condition. */
    uint64_t serial;
    struct weir_branch branches[];
};

struct weir_lookback {
    bool in_pane;               /* "prev" rather than "prior". */
    size_t distance;
    size_t field;
};

enum weir_throttle {
    WEIR_OUTPUT_ALL,
    WEIR_OUTPUT_FIRST,
    WEIR_OUTPUT_LAST,
};

enum weir_phase {
    WEIR_AT_REST,
    WEIR_LEAVING,
    WEIR_ENTERING,
    WEIR_EVENT_ROWS,
    WEIR_OLD_EVENT_ROWS,
    WEIR_GROUP_ROWS,
    WEIR_BATCH_ROWS,            /* Of a batch that was tallied. */
    WEIR_DISCARDING,            /* An idle pane. */
    WEIR_FLUSHING,              /* For "output last". */
};

struct weir_window {
    struct weir_machine up;

    /* The definition. */
    struct weir_panes panes;
    int condition;              /* A boolean field, or -1. */
    struct weir_aggregate aggregates[WEIR_MAX_FIELDS];
    size_t n_aggregates;
    size_t n_branches;
    struct weir_lookback lookbacks[WEIR_MAX_FIELDS];
    size_t n_lookbacks;
    struct weir_exprs having;
    bool row_per_group;
    bool old_events_give_rows;          /* As Esper's do, in one shape. */
    bool keeps_events;
    bool has_plain_tallies;             /* Of batches, and never growing. */
    bool merges;                        /* A last field may hold a summary. */
    enum weir_throttle throttle;
    int64_t period;

    /* The state. */
    struct weir_table groups;
    struct weir_timer idle_timer;
    struct weir_event **history;        /* A ring, for "prior". */
    size_t history_size;
    uint64_t n_arrivals;

    struct weir_list waiting;
    struct weir_timer output_timer;
    bool has_output_origin;
    int64_t output_origin;
    int64_t n_flushes;                  /* Of which only a part has come. */

    /* The update in progress. */
    enum weir_phase phase;
    struct weir_pane *pane;
    struct weir_list leaving, left;
    struct weir_link *first_new, *cursor;
    struct weir_list touched;
    struct weir_event *deferred;        /* It ended a batch that is tallied. */
    struct weir_branch *garbage;
    bool is_silent;                     /* It makes no rows. */
    bool is_first;                      /* It is the first of its period. */
    bool precedes_output;               /* A timer of lower rank began it. */
};

static inline struct weir_resident *
weir_resident_of(const struct weir_window *w, const struct weir_event *event)
{
    return weir_event_prefix(&w->up, event);
}

static inline bool
weir_window_has_groups(const struct weir_window *w)
{
    return w->groups.key.type.n;
}

/* window.c. */
void weir_window_init(struct weir_window *);
enum weir_counter weir_window_accept(struct weir_machine *,
                                     struct weir_event *);
bool weir_window_resume(struct weir_machine *);

bool weir_window_passes(const struct weir_window *, const struct weir_event *);
void weir_window_enter(struct weir_window *, struct weir_event *);
void weir_window_watch_groups(struct weir_window *);

/* Removes the group if nothing needs it any more. */
void weir_window_release(struct weir_window *, struct weir_group *);

/* window-batch.c. */
weir_rows weir_window_absorb(struct weir_machine *, const struct weir_vector[],
                             weir_rows, struct weir_lookups *);

/* window-output.c. */

/* 'event' is null for a group's row. */
void weir_window_make_row(struct weir_window *, struct weir_group *,
                          const struct weir_event *);
void weir_window_note_update(struct weir_window *);
bool weir_window_flush_one(struct weir_window *);
void weir_window_stop_waiting(struct weir_window *, struct weir_group *);
void weir_window_await_output(struct weir_window *, int64_t due);

/* window-snapshot.c. */
void weir_window_export(const struct weir_machine *, FILE *);
void weir_window_import(struct weir_machine *, struct weir_reader *);

#endif /* window.h */
