#ifndef EVENT_BRIDGE_H
#define EVENT_BRIDGE_H 1

/* The operators of one bridge.
 *
 * Any thread may call event_bridge_find_source().  The rest is for the main
 * thread. */

#include "weir/weir.h"

struct ofproto_dpif;

struct event_bridge *event_bridge_create(struct ofproto_dpif *);
void event_bridge_destroy(struct event_bridge *);

/* Takes over a graph that was made from the bridge's own, and runs it at once
 * for each source.  Returns false for a null graph, which changes nothing. */
bool event_bridge_replace(struct event_bridge *, struct weir_graph *);
const struct weir_graph *event_bridge_graph(const struct event_bridge *);

struct event_transfer *event_bridge_transfer(const struct event_bridge *);

/* Returns the provider id of source operator 'id', or 0. */
uint32_t event_bridge_find_source(const struct event_bridge *, uint64_t id);

#endif /* event-bridge.h */
