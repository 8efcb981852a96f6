#ifndef OFP_EVENT_H
#define OFP_EVENT_H 1

/* NXT_EVENT_REQUEST, and its replies.
 *
 * An "exchange" is a text request and its text reply, each in numbered chunks.
 * Replies travel as packet-ins, since a controller may drop a switch that
 * sends a message that it does not know.  It may also lose packet-ins, so it
 * pulls each chunk after the first, and may ask for any of them again. */

#include "openflow/openflow.h"
#include "openvswitch/ofp-errors.h"
#include "openvswitch/ofp-protocol.h"

struct ds;
struct ofpbuf;

#define NX_EVENT_VERSION 1
#define NX_EVENT_CHUNK_SIZE 60000

#define ETH_TYPE_EVENT 0x88b5
#define ETH_ADDR_EVENT ETH_ADDR_C(02, 57, 45, 49, 52, 00)

enum nx_event_type {
    NX_EVENT_REQUEST,
    NX_EVENT_PULL,
    NX_EVENT_REPLY,
    NX_EVENT_ERROR,             /* A reply whose text says what went wrong. */
};

struct ofputil_event_chunk {
    uint16_t version;
    uint16_t type;              /* One of NX_EVENT_*. */
    uint64_t exchange;          /* The requester picks this at random. */
    uint32_t index;
    uint32_t count;
    const char *data;
    size_t size;
};

/* Fills in 'count', 'data' and 'size' for chunk 'index' of 'text'.  Returns
 * false if there is no such chunk. */
bool ofputil_event_chunk_cut(struct ofputil_event_chunk *, const struct ds *);

struct ofpbuf *ofputil_encode_event_request(const struct ofputil_event_chunk *,
                                            enum ofp_version);
enum ofperr ofputil_decode_event_request(const struct ofp_header *,
                                         struct ofputil_event_chunk *);
enum ofperr ofputil_format_event_request(struct ds *,
                                         const struct ofp_header *);

struct ofpbuf *ofputil_encode_event_reply(const struct ofputil_event_chunk *,
                                          enum ofputil_protocol);

/* Returns false for any other message. */
bool ofputil_decode_event_reply(const struct ofp_header *,
                                struct ofputil_event_chunk *);

#endif /* ofp-event.h */
