#ifndef EVENT_DATAPATH_H
#define EVENT_DATAPATH_H 1

/* Executes OVS_ACTION_ATTR_EVENT.  Its argument is EVENT_DECODE, which fills
 * in the event fields, or a provider id (see event-registry.h). */

#include <stdbool.h>
#include <stdint.h>

struct dp_packet_batch;
struct dpif_class;

#define EVENT_DECODE 0
#define EVENT_MAX_DEPTH 9

/* How results get back into the datapath. */
struct event_outlet {
    /* Takes over the packets.  If they are alike, they differ in nothing that
     * a flow can match.  Null when recirculation has gone too deep. */
    void (*recirculate)(struct dp_packet_batch *, bool are_alike, void *aux);
    void *aux;
    unsigned int depth;         /* Less than EVENT_MAX_DEPTH. */
    long long int now;          /* As time_msec(). */
};

/* Removes from the batch, and frees, the packets that go no further. */
void event_datapath_execute(uint32_t id, struct dp_packet_batch *,
                            const struct event_outlet *);

/* Does some of the work that is due in the operators of one type of datapath,
 * and returns whether there was any.  The deadline is as time_msec(). */
bool event_datapath_run_timers(const struct dpif_class *,
                               const struct event_outlet *);
long long int event_datapath_deadline(const struct dpif_class *);

/* Converts from time_msec() to the engine's time. */
int64_t event_time(long long int monotonic);

#endif /* event-datapath.h */
