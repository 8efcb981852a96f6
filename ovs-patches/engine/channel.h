#ifndef WEIR_CHANNEL_H
#define WEIR_CHANNEL_H 1

/* Rows between switches.
 * ======================
 *
 * A "send" operator packs rows into numbered datagrams.  At another switch,
 * the "inbox" hands each to its channel's "receive" operator, which puts them
 * back in order, and "lane" operators unpack the rows.
 *
 * Each sender's numbers form a series, which has a random id.  Since order
 * comes from the numbers, the way that datagrams take can change at any time.
 * Moves rely on that. */

#include "pack.h"
#include "stored.h"

#define WEIR_CHANNEL_VERSION 1
#define WEIR_CHANNEL_HEADER 28

/* A row starts with its size and this flag, and then its lane's tag. */
#define WEIR_ROW_STARTS_DATAGRAM 0x8000
#define WEIR_MAX_ROW_BYTES (WEIR_ROW_STARTS_DATAGRAM - 1)
#define WEIR_ROW_HEADER 6

/* Above these bits, a series' id is the time of its first datagram. */
#define WEIR_SERIES_RANDOM_BITS 22

struct weir_channel_header {
    uint8_t piece, n_pieces;    /* Of a row that is too long for one. */
    uint64_t channel;
    uint64_t series;
    uint32_t n_datagrams, n_rows;       /* That came before in the series. */
};

void weir_channel_header_pack(struct weir_writer *,
                              const struct weir_channel_header *);

/* Sets the fault for an unknown version. */
struct weir_channel_header weir_channel_header_unpack(struct weir_unpacker *);

/* One kind of row in a channel. */
struct weir_lane {
    uint32_t tag;
    struct weir_row_type type;  /* WEIR_NO_TYPE for what is left out. */
    bool has_originals;
};

void weir_row_pack(struct weir_writer *, const struct weir_lane *,
                   const struct weir_value[], const struct weir_original *);
bool weir_row_unpack(struct weir_text, const struct weir_lane *,
                     struct weir_value[], struct weir_original *);

/* The fields of a "receive" operator's rows. */
enum {
    WEIR_RECEIVED_TAG,
    WEIR_RECEIVED_BYTES,
    WEIR_RECEIVED_STARTS,
    WEIR_N_RECEIVED
};

#endif /* channel.h */
