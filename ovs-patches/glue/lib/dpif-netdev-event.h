#ifndef DPIF_NETDEV_EVENT_H
#define DPIF_NETDEV_EVENT_H 1

/* Part of dpif-netdev.c: runs the event action, and keeps events in order.
 *
 * The stock datapath reorders in two ways.  It regroups a batch by megaflow,
 * and it executes a packet that needs an upcall ahead of the rest.  A stateful
 * operator would then see one producer's events out of order. */

#include "event-datapath.h"
#include "event-registry.h"

BUILD_ASSERT_DECL(MAX_RECIRC_DEPTH < EVENT_MAX_DEPTH);

static void dp_netdev_input__(struct dp_netdev_pmd_thread *,
                              struct dp_packet_batch *, bool md_is_valid,
                              odp_port_t port_no);

/* Executes the packets that came before the one at 'missed', which needs an
 * upcall.  They wait in 'batches', in 'flow_map' and, if 'rules' found them,
 * in 'packets'. */
static void
dp_netdev_execute_earlier(struct dp_netdev_pmd_thread *pmd,
                          struct dp_packet_batch *packets, size_t missed,
                          struct netdev_flow_key **keys,
                          struct dpcls_rule **rules,
                          struct dp_packet_flow_map *flow_map,
                          const uint8_t *index_map,
                          struct packet_batch_per_flow *batches,
                          size_t *n_batches)
{
    for (size_t i = 0; i < missed; i++) {
        if (rules[i]) {
            packet_enqueue_to_flow_map(packets->packets[i],
                                       dp_netdev_flow_cast(rules[i]),
                                       miniflow_get_tcp_flags(&keys[i]->mf),
                                       flow_map, index_map[i]);
            rules[i] = NULL;
        }
    }
    for (size_t i = 0; i < index_map[missed]; i++) {
        struct dp_packet_flow_map *map = &flow_map[i];

        if (map->flow) {
            dp_netdev_queue_batches(map->packet, map->flow, map->tcp_flags,
                                    batches, n_batches);
            map->flow = NULL;
        }
    }

    for (size_t i = 0; i < *n_batches; i++) {
        batches[i].flow->batch = NULL;
    }
    for (size_t i = 0; i < *n_batches; i++) {
        packet_batch_per_flow_execute(&batches[i], pmd);
    }
    *n_batches = 0;
}

static void
dp_netdev_count_recirculated(struct dp_netdev_pmd_thread *pmd, int n_hits,
                             int n_lookups)
{
    pmd_perf_update_counter(&pmd->perf_stats, PMD_STAT_RECIRC, n_hits);
    pmd_perf_update_counter(&pmd->perf_stats, PMD_STAT_MASKED_HIT, n_hits);
    pmd_perf_update_counter(&pmd->perf_stats, PMD_STAT_MASKED_LOOKUP,
                            n_lookups);
}

/* Classifies recirculated packets whose event fields are set, and executes
 * only neighbors together.  The exact-match cache is skipped: attributes would
 * just churn it. */
static void
dp_netdev_input_events(struct dp_netdev_pmd_thread *pmd,
                       struct dp_packet_batch *packets)
{
    OVS_ALIGNED_VAR(CACHE_LINE_SIZE)
        struct netdev_flow_key keys[NETDEV_MAX_BURST];
    const struct netdev_flow_key *key_ptrs[NETDEV_MAX_BURST];
    struct dpcls_rule *rules[NETDEV_MAX_BURST] = { NULL };
    const size_t n = dp_packet_batch_size(packets);
    int n_lookups = 0;
    int n_hits = 0;

    struct dpcls *cls = dp_netdev_pmd_lookup_dpcls(
        pmd, packets->packets[0]->md.in_port.odp_port);

    if (OVS_LIKELY(cls)) {
        for (size_t i = 0; i < n; i++) {
            miniflow_extract(packets->packets[i], &keys[i].mf);
            key_ptrs[i] = &keys[i];
        }
        dpcls_lookup(cls, key_ptrs, rules, n, &n_lookups);
    }

    for (size_t i = 0; i < n;) {
        struct dpcls_rule *rule = rules[i];
        struct packet_batch_per_flow run;

        if (OVS_UNLIKELY(!rule)) {
            dp_packet_batch_init_packet(&run.array, packets->packets[i++]);
            dp_netdev_input__(pmd, &run.array, true, 0);
            continue;
        }

        run.flow = dp_netdev_flow_cast(rule);
        run.byte_count = 0;
        run.tcp_flags = 0;
        dp_packet_batch_init(&run.array);
        for (; i < n && rules[i] == rule; i++, n_hits++) {
            packet_batch_per_flow_update(&run, packets->packets[i], 0);
        }
        packet_batch_per_flow_execute(&run, pmd);
    }

    dp_netdev_count_recirculated(pmd, n_hits, n_lookups);
}

/* One lookup serves all of them.  Returns false if they have no flow yet. */
static bool
dp_netdev_input_alike(struct dp_netdev_pmd_thread *pmd,
                      struct dp_packet_batch *packets)
{
    OVS_ALIGNED_VAR(CACHE_LINE_SIZE) struct netdev_flow_key key;
    const size_t n = dp_packet_batch_size(packets);
    struct packet_batch_per_flow run;
    struct dp_packet *packet;
    int n_lookups = 0;

    miniflow_extract(packets->packets[0], &key.mf);
    run.flow = dp_netdev_pmd_lookup_flow(pmd, &key, &n_lookups);
    if (OVS_UNLIKELY(!run.flow)) {
        return false;
    }

    uint32_t hash = dpif_netdev_packet_get_rss_hash_orig_pkt(
        packets->packets[0], &key.mf);

    run.byte_count = 0;
    run.tcp_flags = 0;
    dp_packet_batch_init(&run.array);
    DP_PACKET_BATCH_FOR_EACH (i, packet, packets) {
        dp_packet_set_rss_hash(packet, hash);
        packet_batch_per_flow_update(&run, packet, 0);
    }
    packet_batch_per_flow_execute(&run, pmd);
    dp_netdev_count_recirculated(pmd, (int) n, n_lookups);
    return true;
}

static void
dp_netdev_recirculate_results(struct dp_packet_batch *results, bool are_alike,
                              void *pmd)
{
    uint32_t *depth = recirc_depth_get();

    (*depth)++;
    if (!are_alike || !dp_netdev_input_alike(pmd, results)) {
        dp_netdev_recirculate(pmd, results);
    }
    (*depth)--;
}

static struct event_outlet
dp_netdev_event_outlet(struct dp_netdev_pmd_thread *pmd)
{
    uint32_t depth = *recirc_depth_get();

    return (struct event_outlet) {
        .recirculate = (depth < MAX_RECIRC_DEPTH
                        ? dp_netdev_recirculate_results : NULL),
        .aux = pmd,
        .depth = depth,
        .now = pmd->ctx.now / 1000,
    };
}

static void
dp_execute_event_action(struct dp_netdev_pmd_thread *pmd,
                        struct dp_packet_batch *packets, uint32_t id)
{
    struct event_outlet outlet = dp_netdev_event_outlet(pmd);

    event_datapath_execute(id, packets, &outlet);
}

/* Returns whether any work was due. */
static bool
dp_netdev_run_event_timers(struct dp_netdev_pmd_thread *pmd)
{
    if (OVS_LIKELY(cmap_is_empty(event_registry_clocks()))) {
        return false;
    }

    struct event_outlet outlet = dp_netdev_event_outlet(pmd);

    if (!event_datapath_run_timers(pmd->dp->class, &outlet)) {
        return false;
    }
    dp_netdev_pmd_flush_output_packets(pmd, false);
    return true;
}

/* Where a PMD thread polls, timers are left to it.  With one such thread, all
 * results then leave in order. */
static bool
dp_netdev_main_has_event_timers(struct dp_netdev *dp)
    OVS_REQ_RDLOCK(dp->port_rwlock)
{
    struct dp_netdev_port *port;

    HMAP_FOR_EACH (port, node, &dp->ports) {
        if (netdev_is_pmd(port->netdev) && port->n_rxq && port->rxqs[0].pmd) {
            return false;
        }
    }
    return true;
}

static void
dp_netdev_wait_event_timers(struct dp_netdev *dp)
    OVS_REQ_RDLOCK(dp->port_rwlock)
{
    long long int deadline = event_datapath_deadline(dp->class);

    if (deadline != LLONG_MAX && dp_netdev_main_has_event_timers(dp)) {
        poll_timer_wait_until(deadline);
    }
}

#endif /* dpif-netdev-event.h */
