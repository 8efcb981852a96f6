#include <config.h>
#include "event-bridge.h"

#include "dpif-provider.h"
#include "event-registry.h"
#include "event-transfer.h"
#include "ofproto-dpif-rid.h"
#include "ofproto-dpif.h"

struct event_source {
    struct cmap_node node;
    uint64_t id;
    uint32_t provider_id;

    /* Results have no port and no frozen state of their own, so the source
     * holds their way into the tables for as long as it exists. */
    uint32_t recirc_id;

    const struct weir_graph *graph;     /* The latest one that has it. */
};

struct event_bridge {
    struct ofproto_dpif *ofproto;
    struct weir_graph *graph;
    struct cmap sources;
    struct event_transfer *transfer;
};

struct event_bridge *
event_bridge_create(struct ofproto_dpif *ofproto)
{
    struct event_bridge *bridge = xzalloc(sizeof *bridge);

    bridge->ofproto = ofproto;
    cmap_init(&bridge->sources);
    bridge->transfer = event_transfer_create();
    return bridge;
}

static struct event_source *
find_source(const struct event_bridge *bridge, uint64_t id)
{
    struct event_source *source;

    CMAP_FOR_EACH_WITH_HASH (source, node, hash_uint64(id), &bridge->sources) {
        if (source->id == id) {
            return source;
        }
    }
    return NULL;
}

uint32_t
event_bridge_find_source(const struct event_bridge *bridge, uint64_t id)
{
    const struct event_source *source = find_source(bridge, id);

    return source ? source->provider_id : 0;
}

static void
publish_source(struct event_bridge *bridge,
               const struct weir_operator_info *info, bool runs_timers)
{
    const struct dpif_class *datapath
        = runs_timers ? bridge->ofproto->backer->dpif->dpif_class : NULL;
    struct event_source *source = find_source(bridge, info->id);
    struct frozen_state state = {
        .table_id = weir_source_table(info->source),
        .ofproto_uuid = bridge->ofproto->uuid,
        .metadata = { .in_port = OFPP_CONTROLLER },
    };
    uint32_t recirc_id = recirc_alloc_id_ctx(&state);

    if (source) {
        event_registry_set_source(source->provider_id, info->source,
                                  recirc_id, datapath);
        recirc_free_id(source->recirc_id);
    } else {
        source = xzalloc(sizeof *source);
        source->id = info->id;
        source->provider_id = event_registry_set_source(0, info->source,
                                                        recirc_id, datapath);
        cmap_insert(&bridge->sources, &source->node, hash_uint64(source->id));
        bridge->ofproto->backer->need_revalidate = REV_RECONFIGURE;
    }
    source->recirc_id = recirc_id;
    source->graph = bridge->graph;
}

static void
withdraw_source(struct event_bridge *bridge, struct event_source *source)
{
    cmap_remove(&bridge->sources, &source->node, hash_uint64(source->id));
    event_registry_remove_source(source->provider_id);
    recirc_free_id(source->recirc_id);
    ovsrcu_postpone(free, source);
    bridge->ofproto->backer->need_revalidate = REV_RECONFIGURE;
}

static void
destroy_graph(void *graph)
{
    weir_graph_destroy(graph);
}

static void
set_graph(struct event_bridge *bridge, struct weir_graph *graph)
{
    struct weir_graph *old = bridge->graph;
    bool needs_timers = weir_graph_has_state(graph);
    struct event_source *source;

    bridge->graph = graph;
    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(graph, i, &info);
        if (info.source) {
            publish_source(bridge, &info, needs_timers);
            needs_timers = false;
        }
    }
    CMAP_FOR_EACH (source, node, &bridge->sources) {
        if (source->graph != graph) {
            withdraw_source(bridge, source);
        }
    }
    ovsrcu_postpone__(destroy_graph, old);
}

bool
event_bridge_replace(struct event_bridge *bridge, struct weir_graph *graph)
{
    if (graph) {
        set_graph(bridge, graph);
    }
    return graph;
}

const struct weir_graph *
event_bridge_graph(const struct event_bridge *bridge)
{
    return bridge->graph;
}

struct event_transfer *
event_bridge_transfer(const struct event_bridge *bridge)
{
    return bridge->transfer;
}

void
event_bridge_destroy(struct event_bridge *bridge)
{
    if (bridge) {
        event_transfer_destroy(bridge->transfer);
        set_graph(bridge, NULL);
        cmap_destroy(&bridge->sources);
        free(bridge);
    }
}
