#ifndef OFPROTO_DPIF_XLATE_EVENT_H
#define OFPROTO_DPIF_XLATE_EVENT_H 1

/* Part of ofproto-dpif-xlate.c: translates event actions and lookups.
 *
 * Translation is cached, so it never judges an event.  It only emits the
 * datapath action that will. */

#include "event-bridge.h"
#include "event-compat.h"
#include "event-datapath.h"
#include "event-field.h"
#include "event-registry.h"
#include "event-rule.h"

/* Whether the packet in the datapath has a UDP header. */
static bool
xlate_packet_is_udp(struct xlate_ctx *ctx)
{
    const struct flow *flow = &ctx->base_flow;

    if (!is_ip_any(flow)) {
        return false;
    }
    WC_MASK_FIELD(ctx->wc, nw_proto);
    return (flow->nw_proto == IPPROTO_UDP
            && !(flow->nw_frag & FLOW_NW_FRAG_LATER));
}

/* Tries the lookup in 'table_id' that is about to happen.  Returns true if its
 * outcome depends on event fields that are not filled in yet. */
static bool
xlate_event_needed(struct xlate_ctx *ctx, uint8_t table_id, ofp_port_t in_port,
                   bool honor_table_miss)
{
    struct flow_event *masks = &ctx->wc->masks.event;
    struct flow *flow = &ctx->xin->flow;

    if (!event_rules_may_match() || flow->event.flags || !is_ip_any(flow)) {
        return false;
    }

    struct flow_event old_masks = *masks;

    memset(masks, 0, sizeof *masks);
    COMPAT_LOOKUP_FROM_TABLE(ctx->xbridge->ofproto, ctx->xin->tables_version,
                             flow, ctx->wc, NULL, &table_id, in_port, false,
                             honor_table_miss, NULL);

    bool needed = !flow_event_is_zero(masks);

    *masks = old_masks;
    return needed && xlate_packet_is_udp(ctx) && !ctx->base_flow.nw_frag;
}

static void freeze_put_unroll_xlate(struct xlate_ctx *);

/* Puts off a lookup until the packet has been decoded and recirculated. */
static void
xlate_event_decode(struct xlate_ctx *ctx, uint8_t table_id, ofp_port_t in_port,
                   bool honor_table_miss, bool with_ct_orig)
{
    struct ofpbuf lookup;

    ofpbuf_init(&lookup, 0);
    if (honor_table_miss) {
        ofpact_put_GOTO_TABLE(&lookup)->table_id = table_id;
    } else {
        struct ofpact_resubmit *resubmit = ofpact_put_RESUBMIT(&lookup);

        resubmit->in_port = in_port;
        resubmit->table_id = table_id;
        resubmit->with_ct_orig = with_ct_orig;
    }
    freeze_put_unroll_xlate(ctx);
    ofpbuf_put(&ctx->frozen_actions, lookup.data, lookup.size);
    ofpbuf_uninit(&lookup);

    xlate_report(ctx, OFT_DETAIL, "The lookup needs event fields, so the "
                 "packet is decoded and recirculated.");
    nl_msg_put_u32(ctx->odp_actions, OVS_ACTION_ATTR_EVENT, EVENT_DECODE);
    ctx->wc->masks.event.flags |= FLOW_EVENT_DECODED;
    ctx_trigger_freeze(ctx);
}

static void
xlate_event_operator(struct xlate_ctx *ctx, uint64_t operator)
{
    uint32_t id = event_bridge_find_source(ctx->xbridge->ofproto->event_bridge,
                                           operator);
    const struct event_provider *provider = event_registry_find(id);

    if (!provider) {
        xlate_report(ctx, OFT_WARN, "There is no such source operator.");
    } else if (weir_source_takes_frames(provider->source)
               || xlate_packet_is_udp(ctx)) {
        xlate_commit_actions(ctx);
        nl_msg_put_u32(ctx->odp_actions, OVS_ACTION_ATTR_EVENT, id);
    }
}

static void
xlate_event_action(struct xlate_ctx *ctx, const struct ofpact_event *event)
{
    if (event->kind == NX_EVENT_OPERATOR) {
        xlate_event_operator(ctx, event->value);
    } else if (event->kind == NX_EVENT_SET_WIN || !xlate_packet_is_udp(ctx)) {
        return;
    } else if (event->provider_id) {
        nl_msg_put_u32(ctx->odp_actions, OVS_ACTION_ATTR_EVENT,
                       event->provider_id);
    } else {
        xlate_report_error(ctx, "An event test works only in a rule.");
        ctx->error = XLATE_UNSUPPORTED_PACKET_TYPE;
    }
}

/* A packet that is not decoded has no event fields to match.  Only after
 * recirculation can it share its other fields with one that is. */
static void
xlate_event_wc_finish(struct xlate_ctx *ctx)
{
    const struct flow *flow = ctx->xin->upcall_flow;
    struct flow_event *masks = &ctx->wc->masks.event;

    if (flow_event_is_zero(masks)) {
        return;
    }
    if (!flow->event.flags) {
        memset(masks, 0, sizeof *masks);
        if (!flow->recirc_id || !is_ip_any(flow)
            || flow->nw_proto != IPPROTO_UDP) {
            return;
        }
    }
    masks->flags |= FLOW_EVENT_DECODED;
}

#endif /* ofproto-dpif-xlate-event.h */
