#ifndef EVENT_EXCHANGE_H
#define EVENT_EXCHANGE_H 1

/* The switch's side of the exchanges in ofp-event.h.  Main thread only. */

#include "openvswitch/ofp-errors.h"

struct ofconn;
struct ofp_header;

enum ofperr event_exchange_handle(struct ofconn *, const struct ofp_header *);

#endif /* event-exchange.h */
