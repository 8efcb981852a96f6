#ifndef EVENT_TRANSFER_H
#define EVENT_TRANSFER_H 1

/* Copies an operator's state out of a bridge, or into it, in small pieces and
 * without holding up any thread that forwards packets.  A bridge has one copy
 * under way in each direction, and a new one takes the place of the last.
 *
 * All of this is for the main thread. */

#include "weir/weir.h"

struct ds;
struct event_bridge;

struct event_transfer *event_transfer_create(void);
void event_transfer_destroy(struct event_transfer *);

enum weir_outcome event_transfer_snapshot(struct event_transfer *,
                                          const struct weir_graph *,
                                          uint64_t id, struct weir_error *);

/* Appends a piece of the snapshot.  The empty one is the last. */
enum weir_outcome event_transfer_read(struct event_transfer *, uint64_t offset,
                                      struct ds *, struct weir_error *);

/* Pieces come in order, from offset 0. */
enum weir_outcome event_transfer_write(struct event_transfer *,
                                       uint64_t offset, const char *piece,
                                       struct weir_error *);

/* Makes what was written the state of an operator. */
enum weir_outcome event_transfer_load(struct event_transfer *,
                                      struct event_bridge *, uint64_t id,
                                      struct weir_error *);

#endif /* event-transfer.h */
