#ifndef EVENT_DATAPATH_H
#define EVENT_DATAPATH_H 1

/* Executes OVS_ACTION_ATTR_EVENT.  Its argument is EVENT_DECODE, which fills
 * in the event fields, or a provider id (see event-registry.h). */

#include <stdint.h>

struct dp_packet_batch;

#define EVENT_DECODE 0
#define EVENT_MAX_DEPTH 8

/* How results get back into the datapath. */
struct event_outlet {
    /* Takes over the packets.  Null when recirculation has gone too deep. */
    void (*recirculate)(struct dp_packet_batch *, void *aux);
    void *aux;
    unsigned int depth;         /* Less than EVENT_MAX_DEPTH. */
};

/* Removes from the batch, and frees, the packets that go no further. */
void event_datapath_execute(uint32_t id, struct dp_packet_batch *,
                            const struct event_outlet *);

#endif /* event-datapath.h */
