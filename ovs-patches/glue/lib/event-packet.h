#ifndef EVENT_PACKET_H
#define EVENT_PACKET_H 1

/* UDP packets, as the event engine reads and writes them.  All that depends on
 * how Open vSwitch tracks checksums is here. */

#include "weir/weir.h"

struct dp_packet;
struct dp_packet_batch;

/* Finds the payload of 'packet' and verifies its checksum.  Even if the status
 * is a fault, the payload is whatever part of it is there. */
void event_packet_read(struct dp_packet *, struct weir_datagram *);

/* The same for each packet, with the producer of each that has no fault. */
void event_packet_read_batch(struct dp_packet_batch *, struct weir_datagram[]);

/* Gives each packet as a whole, for a source that takes frames. */
void event_packet_read_frames(struct dp_packet_batch *,
                              struct weir_datagram[]);

/* Frees up to a batch of packets. */
void event_packet_free(struct dp_packet *[], size_t n);

/* Mends the headers after the payload has been cut to 'size' bytes. */
void event_packet_shrink(struct dp_packet *, size_t size);

/* The headers that results with the same addresses share, and their sums.  The
 * Ethernet destination is the label, or left to the flows. */
struct event_headers {
    uint8_t bytes[64];
    uint64_t ip_sum, udp_sum;
    uint64_t label;
    struct weir_endpoint to, from;
    uint16_t l4_ofs;            /* 0 until they are written. */
};

bool event_headers_fit(const struct event_headers *,
                       const struct weir_result *);
void event_headers_write(struct event_headers *, const struct weir_result *);

/* Returns null if there is no buffer.  'origin' may be null. */
struct dp_packet *event_packet_create(const struct event_headers *,
                                      const struct weir_result *,
                                      const struct dp_packet *origin);

#endif /* event-packet.h */
