#include <config.h>
#include "event-command.h"

#include "dpif-netdev.h"
#include "event-bridge.h"
#include "event-datapath.h"
#include "event-registry.h"
#include "event-rule.h"
#include "netdev.h"
#include "ofproto-dpif-upcall.h"
#include "ofproto-dpif.h"
#include "openvswitch/dynamic-string.h"
#include "openvswitch/ofp-actions.h"
#include "timeval.h"

#define FULL_MS 10000

static void
put_rules(struct ds *reply, struct ofproto *ofproto,
          void (*put)(struct ds *, const struct rule *))
{
    struct oftable *table;
    struct rule *rule;

    OFPROTO_FOR_EACH_TABLE (table, ofproto) {
        CLS_FOR_EACH_TARGET (rule, cr, &table->cls, NULL,
                             ofproto->tables_version) {
            put(reply, rule);
        }
    }
}

static bool
command_change(struct ofproto_dpif *ofproto, const char *changes,
               struct ds *reply)
{
    struct event_bridge *bridge = ofproto->event_bridge;
    struct weir_error error;

    if (!event_bridge_replace(bridge, weir_graph_apply(
            event_bridge_graph(bridge), changes, &error))) {
        ds_put_cstr(reply, error.text);
        return false;
    }
    return true;
}

/* Returns the operator id that starts '*arg', and moves on to the next line.
 * The caller frees it. */
static char *
take_id(const char **arg)
{
    const char *start = *arg + strspn(*arg, " ");
    size_t len = strcspn(start, "\n");

    *arg = start + len + (start[len] != '\0');
    return xmemdup0(start, len);
}

static bool
command_export(struct ofproto_dpif *ofproto, const char *arg, struct ds *reply)
{
    struct weir_error error = { "there is no memory for the state" };
    char *id = take_id(&arg);
    char *state = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&state, &size);
    bool ok = out && weir_graph_export(
        event_bridge_graph(ofproto->event_bridge), id, out, &error);

    ok &= out && !fclose(out);
    ds_put_cstr(reply, ok ? state : error.text);
    free(state);
    free(id);
    return ok;
}

static bool
command_import(struct ofproto_dpif *ofproto, const char *arg, struct ds *reply)
{
    struct event_bridge *bridge = ofproto->event_bridge;
    struct weir_error error;
    char *id = take_id(&arg);
    bool ok = event_bridge_replace(bridge, weir_graph_import(
        event_bridge_graph(bridge), id, arg, &error));

    ds_put_cstr(reply, ok ? "" : error.text);
    free(id);
    return ok;
}

static void
put_cookie(struct ds *reply, const struct rule *rule)
{
    if (event_cookie_is_ours(rule->flow_cookie)) {
        ds_put_format(reply, "flow 0x%"PRIx64"\n", ntohll(rule->flow_cookie));
    }
}

static bool
command_dump(struct ofproto_dpif *ofproto, const char *arg OVS_UNUSED,
             struct ds *reply)
{
    const struct weir_graph *graph = event_bridge_graph(ofproto->event_bridge);

    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(graph, i, &info);
        ds_put_format(reply, "operator 0x%"PRIx64" %s\n",
                      info.id, info.definition);
    }
    put_rules(reply, &ofproto->up, put_cookie);
    return true;
}

static void
put_counters(struct ds *reply, const uint64_t counters[WEIR_N_COUNTERS])
{
    for (int i = 0; i < WEIR_N_COUNTERS; i++) {
        if (counters[i] || i <= WEIR_PASSED) {
            ds_put_format(reply, " %s=%"PRIu64, weir_counter_name(i),
                          counters[i]);
        }
    }
    ds_put_char(reply, '\n');
}

static void
put_test_stats(struct ds *reply, const struct rule *rule)
{
    const struct rule_actions *actions = rule_get_actions(rule);
    struct ofpact_format_params fp = { .s = reply };
    const struct ofpact_event *event;

    OFPACT_FOR_EACH_TYPE_FLATTENED (event, EVENT, actions->ofpacts,
                                    actions->ofpacts_len) {
        uint64_t counters[WEIR_N_COUNTERS];

        if (event->provider_id) {
            weir_test_read(event_registry_find(event->provider_id)->test,
                           counters);
            ds_put_format(reply, "test 0x%"PRIx64" ",
                          ntohll(rule->flow_cookie));
            ofpacts_format(&event->ofpact, sizeof *event, &fp);
            put_counters(reply, counters);
        }
    }
}

/* A port reports a counter that it lacks as all ones. */
static uint64_t
known(uint64_t counter)
{
    return counter == UINT64_MAX ? 0 : counter;
}

static void
put_port_stats(struct ds *reply, const struct ofport *port)
{
    struct netdev_stats stats;

    if (!netdev_get_stats(port->netdev, &stats)
        && (known(stats.rx_dropped) || known(stats.tx_dropped))
        && port->ofp_port != OFPP_LOCAL) {
        ds_put_format(reply, "port %"PRIu32" %s rx_dropped=%"PRIu64
                      " tx_dropped=%"PRIu64"\n", port->ofp_port,
                      netdev_get_type(port->netdev), known(stats.rx_dropped),
                      known(stats.tx_dropped));
    }
}

/* Whether an operator has refused something, lately or since it filled up. */
static bool
is_full(const struct weir_operator_info *info)
{
    return (info->last_refusal
            && (event_time(time_msec()) - info->last_refusal < FULL_MS
                || info->keys >= info->max_keys
                || info->bytes > info->max_bytes / 5 * 4));
}

static void
put_operator_stats(struct ds *reply, const struct weir_operator_info *info)
{
    ds_put_format(reply, "operator 0x%"PRIx64" %s", info->id, info->kind);
    if (info->max_keys) {
        ds_put_format(reply, " keys=%"PRIu64" max_keys=%"PRIu64
                      " state_bytes=%"PRIu64" max_state_bytes=%"PRIu64,
                      info->keys, info->max_keys, info->bytes,
                      info->max_bytes);
    }
    put_counters(reply, info->counters);
}

static bool
command_stats(struct ofproto_dpif *ofproto, const char *arg, struct ds *reply)
{
    bool only_full = strstr(arg, "full");
    const struct weir_graph *graph = event_bridge_graph(ofproto->event_bridge);
    struct ofport *port;

    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(graph, i, &info);
        if (!only_full || is_full(&info)) {
            put_operator_stats(reply, &info);
        }
    }
    if (only_full) {
        return true;
    }
    put_rules(reply, &ofproto->up, put_test_stats);
    HMAP_FOR_EACH (port, hmap_node, &ofproto->up.ports) {
        put_port_stats(reply, port);
    }
    return true;
}

/* A barrier reply does not mean that the cached flows have changed.  This
 * does. */
static bool
command_sync(struct ofproto_dpif *ofproto, const char *arg, struct ds *reply)
{
    struct udpif *udpif = ofproto->backer->udpif;
    uint64_t ticket;

    if (!ovs_scan(arg, "%"SCNu64, &ticket)) {
        ticket = udpif_revalidate_with_ticket(udpif);
    }
    if (udpif_has_revalidated(udpif, ticket)) {
        ds_put_cstr(reply, "done\n");
    } else {
        ds_put_format(reply, "wait %"PRIu64"\n", ticket);
    }
    return true;
}

bool
event_command_run(struct ofproto_dpif *ofproto, const char *request,
                  struct ds *reply)
{
    static const struct {
        const char *name;
        bool (*run)(struct ofproto_dpif *, const char *arg, struct ds *reply);
    } commands[] = {
        { "change", command_change },
        { "dump", command_dump },
        { "export", command_export },
        { "import", command_import },
        { "stats", command_stats },
        { "sync", command_sync },
    };
    size_t len = strcspn(request, " \n");

    if (!dpif_is_netdev(ofproto->backer->dpif)) {
        ds_put_cstr(reply, "operators need datapath_type=netdev");
        return false;
    }
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
        if (strlen(commands[i].name) == len
            && !strncmp(request, commands[i].name, len)) {
            return commands[i].run(ofproto, request + len, reply);
        }
    }
    ds_put_format(reply, "unknown command \"%.*s\"", (int) MIN(len, 32),
                  request);
    return false;
}
