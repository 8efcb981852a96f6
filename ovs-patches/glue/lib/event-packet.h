#ifndef EVENT_PACKET_H
#define EVENT_PACKET_H 1

/* UDP packets, as the event engine reads and writes them.  All that depends on
 * how Open vSwitch tracks checksums is here. */

#include "weir/weir.h"

struct dp_packet;

/* Finds the payload of 'packet' and verifies its checksum.  Even if the status
 * is a fault, the payload is whatever part of it is there. */
void event_packet_read(struct dp_packet *, struct weir_datagram *);

/* Only for a packet whose payload was found. */
void event_packet_read_producer(struct dp_packet *, struct weir_endpoint *);

/* Mends the headers after the payload has been cut to 'size' bytes. */
void event_packet_shrink(struct dp_packet *, size_t size);

/* Returns a packet for 'result', or null if there is no buffer.  Its Ethernet
 * destination is its label, or left to the flows.  'origin' may be null. */
struct dp_packet *event_packet_create(const struct weir_result *,
                                      const struct dp_packet *origin);

#endif /* event-packet.h */
