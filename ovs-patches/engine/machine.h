#ifndef WEIR_MACHINE_H
#define WEIR_MACHINE_H 1

/* What all operators with state have in common.
 * =============================================
 *
 * A machine takes events and timers one at a time, in the order of their
 * times, under a lock of its own.  One of them can cause any amount of work,
 * as the end of a batch of a million groups does.  So a machine works in small
 * steps, and a thread takes only so many before it returns to its packets.
 * Events that arrive meanwhile wait in a backlog, with their time of arrival,
 * so pausing never changes a result.
 *
 * A machine holds its own copy of its definition, and passes from one version
 * of an operator to the next as long as that definition stays the same.
 *
 * Lock order: a graph's clock, then machines from source to sink. */

#include <pthread.h>

#include "arena.h"
#include "counters.h"
#include "expr.h"
#include "snapshot.h"
#include "tree.h"

#define WEIR_MAX_INPUTS 16

struct weir_machine;

struct weir_limits {
    size_t keys;
    size_t bytes;
    int64_t idle;               /* Milliseconds, or 0 to keep idle keys. */
};

enum weir_move {
    WEIR_STAYING,
    WEIR_LEAVING_SWITCH,        /* It may keep a journal, and be sealed. */
    WEIR_ARRIVING_AT_SWITCH,    /* It starts paused. */
};

/* Like its limits, these can change without changing what its state means. */
struct weir_tuning {
    enum weir_move move;
    int64_t patience;           /* For "receive". */
    int64_t period, phase;      /* For "partial": when the batches end. */
    bool has_phase;
};

struct weir_journal {
    struct weir_arena arena;
    struct weir_list events;
    bool is_open;               /* It closes when it is full. */
};

struct weir_timer {
    struct weir_branch branch;  /* Its serial number orders equal times. */
    struct weir_value due;
    void (*fire)(struct weir_machine *, struct weir_timer *);
};

/* What a class has looked up for one chunk's rows. */
struct weir_lookups {
    bool are_made;
    uint64_t n_removals;        /* Its table's, when they were. */
    void *entries[WEIR_MAX_ROWS];
};

struct weir_machine_class {
    size_t size;                /* Of a struct that starts with the machine. */
    bool takes_datagrams;       /* Rather than the rows of a "takes" clause. */

    bool (*verify)(struct weir_machine *, const struct weir_sexp *,
                   struct weir_verifier *);

    /* Optional.  Runs before the first event, at the time of deployment. */
    void (*start)(struct weir_machine *);

    /* Optional.  Runs when its tuning has changed. */
    void (*retune)(struct weir_machine *);

    /* Takes an event, and returns the counter that says what became of it. */
    enum weir_counter (*accept)(struct weir_machine *, struct weir_event *);

    /* Optional.  Takes the first rows, as far as they need no event, no memory
     * and no further step, and returns those. */
    weir_rows (*absorb)(struct weir_machine *, const struct weir_vector[],
                        weir_rows, struct weir_lookups *);

    /* Takes one step of what an event or a timer began.  Returns false if
     * there was none left. */
    bool (*resume)(struct weir_machine *);

    size_t (*count_keys)(const struct weir_machine *);

    /* Optional.  'import' gets a machine that has not started. */
    void (*export)(const struct weir_machine *, FILE *);
    void (*import)(struct weir_machine *, struct weir_reader *);
};

extern const struct weir_machine_class weir_join_class;
extern const struct weir_machine_class weir_partial_class;
extern const struct weir_machine_class weir_pattern_class;
extern const struct weir_machine_class weir_receive_class;
extern const struct weir_machine_class weir_window_class;

/* Where a machine's rows go, during one call. */
struct weir_outlet {
    void (*emit)(struct weir_outlet *, const struct weir_machine *,
                 const struct weir_value row[], const struct weir_original *);
    struct weir_column *scratch;
    size_t n_steps;             /* That the machine may still take. */
};

struct weir_machine {
    const struct weir_machine_class *class;
    atomic_size_t n_refs;

    /* The definition. */
    struct weir_pool pool;
    uint64_t fingerprint;       /* Not of its inputs, limits or tuning. */
    struct weir_row_type inputs[WEIR_MAX_INPUTS];
    size_t n_inputs;
    struct weir_row_type output;
    struct weir_scope scope;    /* Its expressions read an output row. */
    bool keeps_originals;
    bool is_imported;
    size_t prefix;              /* Bytes before each event, for the class. */
    size_t growth;              /* The most that one event allocates. */

    /* Any thread may read these. */
    _Atomic int64_t deadline;
    _Atomic uint64_t n_keys, n_bytes;
    _Atomic int64_t last_refusal, batch_end;

    /* The rest needs the lock. */
    pthread_mutex_t mutex;
    struct weir_limits limits;
    struct weir_tuning tuning;
    struct weir_counters *counters;
    _Atomic int64_t *alarm;     /* No later than any deadline in its graph. */
    struct weir_outlet *outlet;

    struct weir_arena arena;
    struct weir_list backlog;
    size_t backlog_bytes;
    struct weir_branch *timers;
    struct weir_timer *next_timer;

    int64_t now;
    uint64_t serial;
    bool started;
    bool busy;                  /* 'resume' may have steps left. */
    bool frozen;                /* For an export: events wait. */

    /* For a move. */
    struct weir_journal journal;
    bool is_paused;
    uint64_t forwarding_label;  /* Of the switch that it has gone to, or 0. */
};

static inline bool
weir_machine_is_at_rest(const struct weir_machine *m)
{
    return m->started && !m->busy && !m->backlog.first && !m->is_paused;
}

/* For the graph. */

struct weir_machine *weir_machine_create(const struct weir_machine_class *,
                                         const struct weir_sexp *,
                                         struct weir_limits *,
                                         struct weir_tuning *,
                                         struct weir_error *);
void weir_machine_unref(struct weir_machine *);

/* Makes it part of a graph that is about to run. */
void weir_machine_deploy(struct weir_machine *, const struct weir_limits *,
                         const struct weir_tuning *, struct weir_counters *,
                         _Atomic int64_t *alarm);

/* Fails, rather than hang, where results have come round to an operator that
 * is still sending them. */
bool weir_lock(pthread_mutex_t *);
void weir_lock_init(pthread_mutex_t *);
void weir_machine_unlock(struct weir_machine *);

/* With the lock held, these queue an event and work up to a time. */
void weir_machine_offer(struct weir_machine *, size_t input, int64_t time,
                        const struct weir_value row[],
                        const struct weir_original *);
void weir_machine_advance(struct weir_machine *, int64_t time,
                          struct weir_outlet *);

/* Does both for the first rows, where that is quick, and returns the rest. */
weir_rows weir_machine_absorb(struct weir_machine *, int64_t time,
                              const struct weir_vector fields[], weir_rows,
                              struct weir_lookups *);

/* These need the lock too.  weir_journal_write() takes events out until the
 * file has 'limit' bytes, and returns whether none is left. */
bool weir_journal_start(struct weir_machine *);
void weir_journal_stop(struct weir_machine *);
void weir_journal_add(struct weir_machine *, const struct weir_event *);
bool weir_journal_write(struct weir_machine *, FILE *, long limit);
void weir_journal_replay(struct weir_machine *, struct weir_reader *);
void weir_receive_write_positions(const struct weir_machine *, uint64_t id,
                                  FILE *);

bool weir_machine_export(struct weir_machine *, FILE *, struct weir_error *);
bool weir_machine_import(struct weir_machine *, const char *,
                         struct weir_error *);

/* For the classes. */

/* Reads the arguments of an optional clause as fields of a row. */
bool weir_read_key(const struct weir_sexp *clause,
                   const struct weir_row_type *, struct weir_key *,
                   struct weir_verifier *);
bool weir_read_period(const struct weir_sexp *word, int64_t *,
                      struct weir_verifier *);
bool weir_add_output(struct weir_machine *, enum weir_type,
                     struct weir_verifier *);
bool weir_compile_conditions(struct weir_machine *,
                             const struct weir_sexp *clause,
                             struct weir_exprs *, struct weir_verifier *);

bool weir_machine_holds(const struct weir_machine *, const struct weir_exprs *,
                        const struct weir_value row[]);
void weir_machine_emit(struct weir_machine *, const struct weir_value row[],
                       const struct weir_original *);

/* Whether the state may take more bytes, and one more key beside 'n_keys'.
 * New keys stop first, which leaves room for the others. */
bool weir_machine_may_grow(const struct weir_machine *);
bool weir_machine_may_add_key(const struct weir_machine *, size_t n_keys);

/* Whether one event's growth, and 'more', can be allocated. */
bool weir_machine_has_room(const struct weir_machine *, size_t more);

/* Counts a row or a partial match for which there was no room. */
void weir_machine_count_loss(struct weir_machine *);

/* Returns null if that would leave too little for what has been accepted. */
struct weir_event *weir_event_create(struct weir_machine *,
                                     const struct weir_row_type *,
                                     const struct weir_value[],
                                     const struct weir_original *);
void weir_event_unref(struct weir_machine *, struct weir_event *);

static inline struct weir_event *
weir_event_ref(struct weir_event *event)
{
    event->n_refs++;
    return event;
}

static inline void *
weir_event_prefix(const struct weir_machine *m, const struct weir_event *event)
{
    return (char *) event - m->prefix;
}

/* For imports.  After a fault these return null and false. */
struct weir_event *weir_read_event(struct weir_machine *, struct weir_reader *,
                                   const struct weir_row_type *);
bool weir_read_has_room(struct weir_machine *, struct weir_reader *,
                        size_t more);

/* A timer is stopped when it fires.  Set its serial number first. */
void weir_timer_start(struct weir_machine *, struct weir_timer *, int64_t due,
                      void (*fire)(struct weir_machine *,
                                   struct weir_timer *));
void weir_timer_stop(struct weir_machine *, struct weir_timer *);

static inline bool
weir_timer_is_running(const struct weir_timer *timer)
{
    return timer->fire;
}

/* Returns the first time after 'time' that is 'origin' and whole periods. */
int64_t weir_next_multiple(int64_t origin, int64_t period, int64_t time);

#endif /* machine.h */
