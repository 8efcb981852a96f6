#include <config.h>
#include "ofp-event.h"

#include "byte-order.h"
#include "openvswitch/dynamic-string.h"
#include "openvswitch/ofp-msgs.h"
#include "openvswitch/ofp-packet.h"
#include "openvswitch/ofpbuf.h"
#include "packets.h"

/* Every version starts with this header, so that it can refuse the others. */
struct nx_event_header {
    ovs_be16 version;
    ovs_be16 type;
    ovs_be32 size;              /* Of the data that follows. */
    ovs_be64 exchange;
    ovs_be32 index;
    ovs_be32 count;
};
OFP_ASSERT(sizeof(struct nx_event_header) == 24);

bool
ofputil_event_chunk_cut(struct ofputil_event_chunk *chunk,
                        const struct ds *text)
{
    size_t offset = (size_t) chunk->index * NX_EVENT_CHUNK_SIZE;

    chunk->count = MAX(1, DIV_ROUND_UP(text->length, NX_EVENT_CHUNK_SIZE));
    if (chunk->index >= chunk->count) {
        return false;
    }
    chunk->data = ds_cstr_ro(text) + offset;
    chunk->size = MIN(text->length - offset, NX_EVENT_CHUNK_SIZE);
    return true;
}

static void
put_chunk(struct ofpbuf *b, const struct ofputil_event_chunk *chunk)
{
    struct nx_event_header header = {
        .version = htons(NX_EVENT_VERSION),
        .type = htons(chunk->type),
        .size = htonl(chunk->size),
        .exchange = htonll(chunk->exchange),
        .index = htonl(chunk->index),
        .count = htonl(chunk->count),
    };

    ofpbuf_put(b, &header, sizeof header);
    ofpbuf_put(b, chunk->data, chunk->size);
}

static bool
pull_chunk(struct ofpbuf *b, struct ofputil_event_chunk *chunk)
{
    const void *unaligned = ofpbuf_try_pull(b, sizeof(struct nx_event_header));
    struct nx_event_header header;

    if (!unaligned) {
        return false;
    }
    memcpy(&header, unaligned, sizeof header);
    *chunk = (struct ofputil_event_chunk) {
        .version = ntohs(header.version),
        .type = ntohs(header.type),
        .exchange = ntohll(header.exchange),
        .index = ntohl(header.index),
        .count = ntohl(header.count),
        .data = b->data,
        .size = ntohl(header.size),
    };
    return chunk->size <= b->size;
}

struct ofpbuf *
ofputil_encode_event_request(const struct ofputil_event_chunk *chunk,
                             enum ofp_version version)
{
    struct ofpbuf *msg = ofpraw_alloc(OFPRAW_NXT_EVENT_REQUEST, version, 0);

    put_chunk(msg, chunk);
    ofpmsg_update_length(msg);
    return msg;
}

enum ofperr
ofputil_decode_event_request(const struct ofp_header *oh,
                             struct ofputil_event_chunk *chunk)
{
    struct ofpbuf b = ofpbuf_const_initializer(oh, ntohs(oh->length));

    ofpraw_pull_assert(&b);
    return pull_chunk(&b, chunk) ? 0 : OFPERR_OFPBRC_BAD_LEN;
}

enum ofperr
ofputil_format_event_request(struct ds *s, const struct ofp_header *oh)
{
    struct ofputil_event_chunk chunk;
    enum ofperr error = ofputil_decode_event_request(oh, &chunk);

    if (!error) {
        ds_put_format(s, " version=%"PRIu16" exchange=%#"PRIx64" %s=%"PRIu32,
                      chunk.version, chunk.exchange,
                      chunk.type == NX_EVENT_PULL ? "pull" : "chunk",
                      chunk.index);
        ds_put_cstr(s, chunk.size ? "\n" : "");
        for (size_t i = 0; i < chunk.size; i++) {
            if (chunk.data[i] == '\n') {
                ds_put_char(s, '\n');
            } else {
                ds_put_printable(s, &chunk.data[i], 1);
            }
        }
    }
    return error;
}

struct ofpbuf *
ofputil_encode_event_reply(const struct ofputil_event_chunk *chunk,
                           enum ofputil_protocol protocol)
{
    static const struct eth_addr address = ETH_ADDR_EVENT;
    struct eth_header eth = { address, address, htons(ETH_TYPE_EVENT) };
    struct ofpbuf frame;

    ofpbuf_init(&frame, 0);
    ofpbuf_put(&frame, &eth, sizeof eth);
    put_chunk(&frame, chunk);

    struct ofputil_packet_in_private pin = {
        .base = {
            .packet = frame.data,
            .packet_len = frame.size,
            .reason = OFPR_ACTION,
            .cookie = OVS_BE64_MAX,
        },
    };

    match_set_in_port(&pin.base.flow_metadata, OFPP_CONTROLLER);

    struct ofpbuf *msg = ofputil_encode_packet_in_private(
        &pin, protocol, OFPUTIL_PACKET_IN_STD);

    ofpbuf_uninit(&frame);
    return msg;
}

bool
ofputil_decode_event_reply(const struct ofp_header *oh,
                           struct ofputil_event_chunk *chunk)
{
    struct ofputil_packet_in pin;
    enum ofptype type;

    if (ofptype_decode(&type, oh) || type != OFPTYPE_PACKET_IN
        || ofputil_decode_packet_in(oh, true, NULL, NULL, &pin, NULL, NULL,
                                    NULL)
        || pin.flow_metadata.flow.in_port.ofp_port != OFPP_CONTROLLER) {
        return false;
    }

    struct ofpbuf frame = ofpbuf_const_initializer(pin.packet, pin.packet_len);
    const struct eth_header *eth = ofpbuf_try_pull(&frame, sizeof *eth);

    return (eth && eth->eth_type == htons(ETH_TYPE_EVENT)
            && pull_chunk(&frame, chunk));
}
