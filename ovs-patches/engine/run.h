#ifndef WEIR_RUN_H
#define WEIR_RUN_H 1

/* One call of weir_source_run(), as its parts see it. */

#include "graph.h"

#define WEIR_SPARE_BYTES (WEIR_CHUNK_BYTES + WEIR_MAX_PAYLOAD + 1)

/* A datagram that is being filled. */
struct weir_parcel {
    const struct weir_operator *op;
    const struct weir_receiver *to;
    const struct weir_endpoint *from;
    struct weir_endpoint producer;      /* For 'from', of a stored event. */
    bool is_framed;                     /* It has its origin's header. */
    size_t origin, n_relayed;           /* Of its last record. */
    size_t size;
    size_t n_records;

    /* Sent, but not yet in the counters of 'op'. */
    uint64_t sent_records, sent_datagrams, sent_bytes;

    char payload[WEIR_MAX_PAYLOAD];
};

#define WEIR_N_PARCELS 32
#define WEIR_QUEUE_BYTES ((size_t) 1 << 20)

struct weir_workspace {
    struct weir_chunk chunk;
    uint64_t parcels_in_use;
    struct weir_parcel parcels[WEIR_N_PARCELS];
    char split_text[WEIR_SPARE_BYTES];
    char decoded_text[WEIR_SPARE_BYTES];
    char header[WEIR_MAX_PAYLOAD];
    char packed_row[WEIR_ROW_HEADER + WEIR_MAX_ROW_BYTES];
    struct weir_column columns[WEIR_MAX_COLUMNS];
    size_t queue_end;
    _Alignas(max_align_t) char queue[WEIR_QUEUE_BYTES];
};

struct weir_run {
    const struct weir_node *source;
    struct weir_datagram *datagrams;
    struct weir_workspace *workspace;
    weir_emit_func *emit;
    void *aux;
    int64_t now;
    size_t spare_steps;         /* For machines, beyond what events earn. */

    /* Goes up where rows from another switch start to have another origin. */
    size_t n_relayed;
};

/* Rows on their way to a reader. */
struct weir_delivery {
    struct weir_run *run;
    struct weir_frame frame;    /* Its scratch columns are all free. */
    weir_rows rows;
    int64_t time;
    const struct weir_node *from;

    /* Null where the rows come from the chunk's records of the same index. */
    const struct weir_original *original;
};

/* Takes some records of the workspace's chunk through the operators. */
void weir_run_chunk(struct weir_run *, weir_rows);

/* Gives an operator's rows to its readers. */
void weir_deliver(const struct weir_node *, struct weir_delivery *);

void weir_deliver_row(const struct weir_node *, struct weir_delivery,
                      const struct weir_value row[]);

void weir_sample_rows(const struct weir_node *, const struct weir_delivery *);

/* Returns the record that a row stands for, perhaps in 'room'. */
const struct weir_original *weir_find_original(const struct weir_delivery *,
                                               size_t row,
                                               struct weir_original *room);

/* Lets a locked machine take 'n_steps', and what the run has to spare. */
void weir_advance(const struct weir_node *, const struct weir_delivery *,
                  size_t row, size_t n_steps);
void weir_run_machine(const struct weir_node *, const struct weir_delivery *);
void weir_run_timers(struct weir_run *);

/* Puts off weir_deliver() until weir_run_queue(). */
void weir_queue_rows(const struct weir_node *, const struct weir_delivery *);
void weir_run_queue(struct weir_run *);

/* Writes rows to the encoder's receivers. */
void weir_send_rows(const struct weir_operator *,
                    const struct weir_delivery *);

/* Returns the parcel that 'hash' picks, after emitting another operator's. */
struct weir_parcel *weir_parcel_claim(struct weir_run *,
                                      const struct weir_operator *,
                                      uint64_t hash);
void weir_parcel_emit(struct weir_run *, struct weir_parcel *);

void weir_send_to_channel(const struct weir_operator *,
                          const struct weir_delivery *);
bool weir_emit_to_channel(struct weir_run *, struct weir_parcel *);
void weir_run_inbox(struct weir_run *, size_t n_datagrams);
void weir_run_limit(struct weir_run *, size_t n_frames);
void weir_run_lane(const struct weir_node *, const struct weir_delivery *);

/* Emits the datagrams that are still open. */
void weir_send_rest(struct weir_run *);

#endif /* run.h */
