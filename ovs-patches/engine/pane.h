#ifndef WEIR_PANE_H
#define WEIR_PANE_H 1

/* Which events a window keeps.  A window has one pane for each of its keys, or
 * without keys just one. */

#include "machine.h"
#include "table.h"

enum weir_keep {
    WEIR_KEEP_NONE,
    WEIR_KEEP_FIRST,
    WEIR_KEEP_LENGTH,
    WEIR_KEEP_TIME,
    WEIR_KEEP_EXT_TIMED,

    WEIR_KEEP_LENGTH_BATCH,
    WEIR_KEEP_TIME_BATCH,
    WEIR_KEEP_EXT_TIMED_BATCH,
};

struct weir_panes;

struct weir_pane {
    struct weir_entry entry;
    struct weir_panes *window;

    struct weir_list events;    /* In a batch window, the last batch. */
    struct weir_list pending;   /* The batch that is being filled. */
    int64_t n_events;           /* In a batch window, the pending ones. */

    int64_t origin;             /* Batches end at whole periods from here. */
    int64_t end;                /* Of the pending batch, by timestamps. */
    struct weir_timer timer;
};

struct weir_panes {
    enum weir_keep keep;
    int64_t size;               /* Events, or milliseconds. */
    size_t timestamp;           /* The field, where events bring their time. */
    bool has_origin;
    int64_t origin;

    struct weir_table table;
    struct weir_timer idle_timer;

    /* Called when time has come for a pane's events or its batch. */
    void (*on_time)(struct weir_machine *, struct weir_pane *);

    /* Called for a pane that has been idle.  The machine empties it, and calls
     * weir_pane_remove(). */
    void (*on_idle)(struct weir_machine *, struct weir_pane *);
};

/* Timers of one millisecond fire in this order.  Then come those of panes with
 * keys, the oldest pane first. */
enum {
    WEIR_RANK_ONLY_PANE,
    WEIR_RANK_OUTPUT,
    WEIR_RANK_FIRST_FREE,
};

/* Reads (keep [KIND SIZE] [(by FIELD...)] [(timestamp FIELD)] [(origin T)]).
 * A null clause keeps nothing. */
bool weir_panes_verify(struct weir_panes *, const struct weir_sexp *keep,
                       const struct weir_row_type *, struct weir_verifier *);

static inline bool
weir_panes_are_batches(const struct weir_panes *window)
{
    return window->keep >= WEIR_KEEP_LENGTH_BATCH;
}

/* Sets '*pane' to the event's, or to null if it needs a new one.  Returns
 * WEIR_ABSORBED if the event may come in, or else the reason why not. */
enum weir_counter weir_panes_admit(struct weir_machine *, struct weir_panes *,
                                   const struct weir_event *,
                                   struct weir_pane **pane);
struct weir_pane *weir_pane_create(struct weir_machine *, struct weir_panes *,
                                   const struct weir_event *);
void weir_pane_remove(struct weir_machine *, struct weir_pane *);

/* For windows that slide.  weir_pane_evict() hands over one event that is no
 * longer to be kept, or returns null. */
void weir_pane_append(struct weir_pane *, struct weir_event *);
struct weir_event *weir_pane_evict(struct weir_machine *, struct weir_pane *);

/* For batch windows, whose lists the machine fills.  These say whether the
 * pending batch ends before an event, and count the event and say whether the
 * batch ends after it. */
bool weir_pane_ends_before(const struct weir_pane *,
                           const struct weir_event *);
bool weir_pane_count(struct weir_machine *, struct weir_pane *,
                     const struct weir_event *);
void weir_pane_wait(struct weir_machine *, struct weir_pane *, int64_t due);
void weir_pane_end_batch(struct weir_machine *, struct weir_pane *);

/* Makes sure that a timer runs for the entry that has been idle longest.  When
 * it fires, weir_idle_entry() returns that entry if it still is idle. */
void weir_watch_idle(struct weir_machine *, struct weir_timer *,
                     const struct weir_table *,
                     void (*fire)(struct weir_machine *, struct weir_timer *));
void *weir_idle_entry(struct weir_machine *, const struct weir_table *);

/* The line for a pane, without its events. */
void weir_pane_export(const struct weir_pane *, FILE *);
struct weir_pane *weir_pane_import(struct weir_machine *, struct weir_panes *,
                                   struct weir_reader *);

#endif /* pane.h */
