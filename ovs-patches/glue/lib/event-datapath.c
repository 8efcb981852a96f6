#include <config.h>
#include "event-datapath.h"

#include "coverage.h"
#include "dp-packet.h"
#include "event-packet.h"
#include "event-registry.h"
#include "ovs-thread.h"
#include "timeval.h"

COVERAGE_DEFINE(event_malformed);
COVERAGE_DEFINE(event_truncated);
COVERAGE_DEFINE(event_bad_checksum);
COVERAGE_DEFINE(event_stale_provider);

#define MAX_WAITING_BATCHES 256

BUILD_ASSERT_DECL(NETDEV_MAX_BURST <= WEIR_TEST_MAX_EVENTS);
BUILD_ASSERT_DECL(MEMBER_SIZEOF(struct flow_event, type)
                  == WEIR_CLASSIC_TYPE_LEN);

/* Fills in the event fields of 'packet', once. */
static void
decode(struct dp_packet *packet)
{
    struct pkt_metadata *md = &packet->md;
    struct weir_classic_event event;
    struct weir_datagram datagram;

    if (md->event_decoded) {
        return;
    }
    md->event_decoded = true;
    md->event_fault = WEIR_IN;
    md->event = (struct flow_event) { .flags = FLOW_EVENT_DECODED };

    event_packet_read(packet, &datagram);

    enum weir_classic_status status
        = (datagram.size
           ? weir_classic_parse(datagram.payload, datagram.size, &event)
           : WEIR_CLASSIC_UNTAGGED);

    if (status == WEIR_CLASSIC_UNTAGGED) {
        return;
    } else if (OVS_UNLIKELY(datagram.status == WEIR_TRUNCATED)) {
        COVERAGE_INC(event_truncated);
        md->event_fault = WEIR_TRUNCATED;
    } else if (OVS_UNLIKELY(datagram.status == WEIR_CHECKSUM)) {
        COVERAGE_INC(event_bad_checksum);
        md->event_fault = WEIR_CHECKSUM;
    } else if (OVS_UNLIKELY(status == WEIR_CLASSIC_GARBLED)) {
        COVERAGE_INC(event_malformed);
        md->event_fault = WEIR_MALFORMED;
    } else {
        memcpy(md->event.type, event.type, sizeof event.type);
        md->event.attr1 = htonll(event.attr1);
        md->event.attr2 = htonll(event.attr2);
        md->event.flags |= FLOW_EVENT_VALID;
    }
}

/* Frees the packets whose bits are set in 'doomed'. */
static void
drop_packets(struct dp_packet_batch *batch, uint64_t doomed)
{
    size_t n = dp_packet_batch_size(batch);
    struct dp_packet *dropped[NETDEV_MAX_BURST];
    size_t n_dropped = 0;

    /* Which packets pass is as good as random, so there is no branch on it. */
    for (size_t i = 0; i < n; i++) {
        batch->packets[i - n_dropped] = dropped[n_dropped] = batch->packets[i];
        n_dropped += doomed >> i & 1;
    }
    batch->count = n - n_dropped;
    event_packet_free(dropped, n_dropped);
}

/* Packets without the tag are not events, and so fail no test. */
static void
execute_test(struct weir_test *test, struct dp_packet_batch *batch)
{
    struct weir_classic_event events[NETDEV_MAX_BURST];
    size_t positions[NETDEV_MAX_BURST];
    struct dp_packet *packet;
    uint64_t doomed = 0;
    size_t n = 0;

    DP_PACKET_BATCH_FOR_EACH (i, packet, batch) {
        const struct flow_event *event = &packet->md.event;

        decode(packet);
        if (OVS_LIKELY(event->flags & FLOW_EVENT_VALID)) {
            memcpy(events[n].type, event->type, sizeof event->type);
            events[n].attr1 = (int64_t) ntohll(event->attr1);
            events[n].attr2 = (int64_t) ntohll(event->attr2);
            positions[n++] = i;
        } else if (packet->md.event_fault != WEIR_IN) {
            weir_test_drop(test, packet->md.event_fault);
            doomed |= UINT64_C(1) << i;
        }
    }

    uint64_t failed = n ? ~weir_test_run(test, events, n) : 0;

    for (size_t i = 0; i < n; i++) {
        doomed |= (failed >> i & 1) << positions[i];
    }
    drop_packets(batch, doomed);
}

/* Results recirculate while their operator runs, and may meet another one. */
struct event_thread {
    bool is_running;
    struct weir_workspace *workspaces[EVENT_MAX_DEPTH];

    /* Those that come to an inbox wait until the run has ended, since it may
     * hold a lock that they need.  The limit ends a loop. */
    size_t n_waiting;
    struct {
        const struct event_provider *inbox;
        struct dp_packet_batch batch;
    } waiting[MAX_WAITING_BATCHES];
};

static void
event_thread_destroy(void *thread_)
{
    struct event_thread *thread = thread_;

    for (size_t i = 0; thread && i < EVENT_MAX_DEPTH; i++) {
        weir_workspace_destroy(thread->workspaces[i]);
    }
    free(thread);
}

/* Also makes the workspace for 'depth'. */
static struct event_thread *
event_thread_get(unsigned int depth)
{
    static struct ovsthread_once once = OVSTHREAD_ONCE_INITIALIZER;
    static ovsthread_key_t key;

    if (ovsthread_once_start(&once)) {
        ovsthread_key_create(&key, event_thread_destroy);
        ovsthread_once_done(&once);
    }

    struct event_thread *thread = ovsthread_getspecific(key);

    if (OVS_UNLIKELY(!thread)) {
        thread = xzalloc(sizeof *thread);
        ovsthread_setspecific(key, thread);
    }
    if (OVS_UNLIKELY(!thread->workspaces[depth])) {
        thread->workspaces[depth] = weir_workspace_create();
    }
    return thread;
}

/* Engine time is the wall clock as it was at the start, moved on by the
 * monotonic one.  So it never jumps, and means the same on other switches. */
int64_t
event_time(long long int monotonic)
{
    static struct ovsthread_once once = OVSTHREAD_ONCE_INITIALIZER;
    static long long int offset;

    if (ovsthread_once_start(&once)) {
        offset = time_wall_msec() - time_msec();
        ovsthread_once_done(&once);
    }
    return monotonic + offset;
}

struct results {
    struct dp_packet_batch batch;
    const struct dp_packet_batch *origins;
    const struct event_outlet *outlet;
    uint32_t recirc_id;

    struct event_headers headers;       /* Of the latest. */
    bool are_alike;                     /* All in the batch have those. */
};

static void
flush_results(struct results *results)
{
    if (!dp_packet_batch_is_empty(&results->batch)) {
        results->outlet->recirculate(&results->batch, results->are_alike,
                                     results->outlet->aux);
        dp_packet_batch_init(&results->batch);
    }
}

static bool
emit_result(void *results_, const struct weir_result *result)
{
    struct results *results = results_;
    const struct dp_packet *origin
        = (result->origin == WEIR_NO_ORIGIN ? NULL
           : results->origins->packets[result->origin]);

    if (!event_headers_fit(&results->headers, result)) {
        event_headers_write(&results->headers, result);
        results->are_alike = false;
    }

    struct dp_packet *packet
        = (results->outlet->recirculate
           ? event_packet_create(&results->headers, result, origin) : NULL);

    if (OVS_UNLIKELY(!packet)) {
        return false;
    }

    /* A DPDK port takes all of a batch to be allocated as its first packet. */
    if (!dp_packet_batch_is_empty(&results->batch)
        && results->batch.packets[0]->source != packet->source) {
        flush_results(results);
    }
    packet->md.recirc_id = results->recirc_id;
    results->are_alike = (dp_packet_batch_is_empty(&results->batch)
                          || (results->are_alike
                              && results->batch.packets[0]->md.in_port.odp_port
                                 == packet->md.in_port.odp_port));
    dp_packet_batch_add(&results->batch, packet);
    if (dp_packet_batch_is_full(&results->batch)) {
        flush_results(results);
    }
    return true;
}

static void
run_source(const struct event_provider *provider,
           struct dp_packet_batch *batch, const struct event_outlet *outlet,
           struct weir_workspace *workspace, bool has_come_back)
{
    struct weir_datagram datagrams[NETDEV_MAX_BURST];
    size_t sizes[NETDEV_MAX_BURST];
    size_t n = dp_packet_batch_size(batch);
    struct results results;
    uint64_t consumed = 0;

    if (weir_source_takes_frames(provider->source)) {
        event_packet_read_frames(batch, datagrams);
    } else {
        event_packet_read_batch(batch, datagrams);
    }
    for (size_t i = 0; i < n; i++) {
        sizes[i] = datagrams[i].size;
    }

    dp_packet_batch_init(&results.batch);
    results.headers.l4_ofs = 0;
    results.origins = batch;
    results.outlet = outlet;
    results.recirc_id = provider->recirc_id;
    (has_come_back ? weir_source_feed : weir_source_run)(
        provider->source, datagrams, n, event_time(outlet->now), workspace,
        emit_result, &results);
    flush_results(&results);

    for (size_t i = 0; i < n; i++) {
        if (datagrams[i].consumed) {
            consumed |= UINT64_C(1) << i;
        } else if (datagrams[i].size != sizes[i]) {
            event_packet_shrink(batch->packets[i], datagrams[i].size);
            batch->packets[i]->md.event_decoded = false;
        }
    }
    drop_packets(batch, consumed);
}

static void
execute_source(const struct event_provider *provider,
               struct dp_packet_batch *batch,
               const struct event_outlet *outlet)
{
    struct event_thread *thread = event_thread_get(outlet->depth);
    struct weir_workspace *workspace = thread->workspaces[outlet->depth];

    if (OVS_LIKELY(!thread->is_running)) {
        thread->is_running = true;
        run_source(provider, batch, outlet, workspace, false);
        for (size_t i = 0; i < thread->n_waiting; i++) {
            run_source(thread->waiting[i].inbox, &thread->waiting[i].batch,
                       outlet, workspace, true);
        }
        thread->n_waiting = 0;
        thread->is_running = false;
    } else if (weir_source_is_inbox(provider->source)
               && thread->n_waiting < MAX_WAITING_BATCHES) {
        thread->waiting[thread->n_waiting].inbox = provider;
        thread->waiting[thread->n_waiting++].batch = *batch;
        dp_packet_batch_init(batch);
    } else {
        run_source(provider, batch, outlet, workspace, true);
    }
}

void
event_datapath_execute(uint32_t id, struct dp_packet_batch *batch,
                       const struct event_outlet *outlet)
{
    if (id == EVENT_DECODE) {
        struct dp_packet *packet;

        DP_PACKET_BATCH_FOR_EACH (i, packet, batch) {
            decode(packet);
        }
        return;
    }

    const struct event_provider *provider = event_registry_find(id);

    if (OVS_UNLIKELY(!provider)) {
        /* A cached flow has outlived its operator.  The packets go on, as they
         * will once it is revalidated. */
        COVERAGE_ADD(event_stale_provider, dp_packet_batch_size(batch));
    } else if (provider->test) {
        execute_test(provider->test, batch);
    } else {
        execute_source(provider, batch, outlet);
    }
}

long long int
event_datapath_deadline(const struct dpif_class *class)
{
    const struct event_provider *provider;
    int64_t earliest = WEIR_NEVER;

    CMAP_FOR_EACH (provider, clock_node, event_registry_clocks()) {
        if (provider->datapath == class) {
            earliest = MIN(earliest, weir_source_deadline(provider->source));
        }
    }
    return earliest == WEIR_NEVER ? LLONG_MAX : earliest - event_time(0);
}

bool
event_datapath_run_timers(const struct dpif_class *class,
                          const struct event_outlet *outlet)
{
    const struct event_provider *provider;
    bool any = false;

    CMAP_FOR_EACH (provider, clock_node, event_registry_clocks()) {
        if (provider->datapath == class
            && weir_source_deadline(provider->source)
               <= event_time(outlet->now)) {
            struct dp_packet_batch none;

            dp_packet_batch_init(&none);
            execute_source(provider, &none, outlet);
            any = true;
        }
    }
    return any;
}
