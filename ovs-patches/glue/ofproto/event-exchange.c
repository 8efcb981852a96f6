#include <config.h>
#include "event-exchange.h"

#include "connmgr.h"
#include "event-command.h"
#include "ofp-event.h"
#include "ofproto-dpif.h"
#include "openvswitch/dynamic-string.h"
#include "uuid.h"

#define MAX_EXCHANGES 32
#define MAX_REQUEST_CHUNKS 1024

struct exchange {
    uint64_t id;
    struct uuid bridge;
    uint32_t n_received;
    enum nx_event_type type;    /* Says whether 'text' is the request. */
    struct ds text;
};

/* The latest exchanges.  A new one takes the place of the oldest. */
static struct exchange exchanges[MAX_EXCHANGES];
static size_t next_exchange;

static struct exchange *
find_exchange(const struct ofproto_dpif *ofproto, uint64_t id)
{
    for (size_t i = 0; i < MAX_EXCHANGES; i++) {
        if (exchanges[i].id == id
            && uuid_equals(&exchanges[i].bridge, &ofproto->uuid)) {
            return &exchanges[i];
        }
    }
    return NULL;
}

static struct exchange *
start_exchange(const struct ofproto_dpif *ofproto, uint64_t id)
{
    struct exchange *exchange = &exchanges[next_exchange++ % MAX_EXCHANGES];

    ds_destroy(&exchange->text);
    *exchange = (struct exchange) {
        id, ofproto->uuid, 0, NX_EVENT_REQUEST, DS_EMPTY_INITIALIZER,
    };
    return exchange;
}

static void
send_chunk(struct ofconn *ofconn, const struct ofputil_event_chunk *chunk)
{
    ofconn_send_reply(ofconn, ofputil_encode_event_reply(
                          chunk, ofconn_get_protocol(ofconn)));
}

static void
send_error(struct ofconn *ofconn, uint64_t id, const char *text)
{
    send_chunk(ofconn, &(struct ofputil_event_chunk) {
        .type = NX_EVENT_ERROR, .exchange = id, .count = 1,
        .data = text, .size = strlen(text),
    });
}

static void
send_reply(struct ofconn *ofconn, const struct exchange *exchange,
           uint32_t index)
{
    struct ofputil_event_chunk chunk = {
        .type = exchange->type, .exchange = exchange->id, .index = index,
    };

    if (exchange->type != NX_EVENT_REQUEST
        && ofputil_event_chunk_cut(&chunk, &exchange->text)) {
        send_chunk(ofconn, &chunk);
    } else {
        send_error(ofconn, exchange->id, "the reply has no such chunk");
    }
}

static void
run_request(struct ofproto_dpif *ofproto, struct exchange *exchange)
{
    struct ds request = exchange->text;

    ds_init(&exchange->text);
    exchange->type = NX_EVENT_ERROR;
    if (strlen(ds_cstr(&request)) != request.length) {
        ds_put_cstr(&exchange->text, "the request holds a null byte");
    } else if (event_command_run(ofproto, ds_cstr(&request),
                                 &exchange->text)) {
        exchange->type = NX_EVENT_REPLY;
    }
    ds_destroy(&request);
}

/* A request that comes again is answered again, but not run again. */
static void
receive_chunk(struct ofconn *ofconn, struct ofproto_dpif *ofproto,
              struct exchange *exchange,
              const struct ofputil_event_chunk *chunk)
{
    if (exchange->type == NX_EVENT_REQUEST
        && chunk->index == exchange->n_received) {
        ds_put_buffer(&exchange->text, chunk->data, chunk->size);
        if (++exchange->n_received == chunk->count) {
            run_request(ofproto, exchange);
        }
    }
    if (chunk->index + 1 == chunk->count) {
        send_reply(ofconn, exchange, 0);
    }
}

enum ofperr
event_exchange_handle(struct ofconn *ofconn, const struct ofp_header *oh)
{
    struct ofproto_dpif *ofproto = CONTAINER_OF(ofconn_get_ofproto(ofconn),
                                                struct ofproto_dpif, up);
    struct ofputil_event_chunk chunk;
    enum ofperr error = ofputil_decode_event_request(oh, &chunk);

    if (error) {
        return error;
    }

    struct exchange *exchange = find_exchange(ofproto, chunk.exchange);

    if (chunk.version != NX_EVENT_VERSION) {
        send_error(ofconn, chunk.exchange, "this switch speaks version "
                   OVS_STRINGIZE(NX_EVENT_VERSION)" of the event protocol");
    } else if (chunk.type == NX_EVENT_PULL) {
        if (exchange) {
            send_reply(ofconn, exchange, chunk.index);
        } else {
            send_error(ofconn, chunk.exchange, "the reply has expired");
        }
    } else if (chunk.type != NX_EVENT_REQUEST || chunk.index >= chunk.count
               || chunk.count > MAX_REQUEST_CHUNKS) {
        send_error(ofconn, chunk.exchange, "the request is too long, or its "
                   "header is wrong");
    } else {
        receive_chunk(ofconn, ofproto,
                      exchange ? exchange
                               : start_exchange(ofproto, chunk.exchange),
                      &chunk);
    }
    return 0;
}
