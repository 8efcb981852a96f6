#include <config.h>
#include "event-command.h"

#include "dpif-netdev.h"
#include "event-bridge.h"
#include "event-datapath.h"
#include "event-registry.h"
#include "event-rule.h"
#include "event-state.h"
#include "netdev.h"
#include "ofproto-dpif-upcall.h"
#include "ofproto-dpif.h"
#include "openvswitch/dynamic-string.h"
#include "openvswitch/ofp-actions.h"
#include "timeval.h"
#include "weir/support.h"

#define FULL_MS 10000

enum weir_outcome
event_command_capture(struct event_request *request,
                      enum weir_outcome (*put)(struct event_request *, FILE *))
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    enum weir_outcome outcome = out ? put(request, out) : WEIR_FAILED;

    if (!out || fclose(out)) {
        weir_error_set(&request->error, "there is no memory for the reply");
        outcome = WEIR_FAILED;
    } else {
        ds_put_buffer(request->reply, text, size);
    }
    free(text);
    return outcome;
}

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

static enum weir_outcome
command_change(struct event_request *r)
{
    struct event_bridge *bridge = r->ofproto->event_bridge;

    return (event_bridge_replace(bridge, weir_graph_apply(
                event_bridge_graph(bridge), r->body, &r->error))
            ? WEIR_DONE : WEIR_FAILED);
}

static void
put_cookie(struct ds *reply, const struct rule *rule)
{
    if (event_cookie_is_ours(rule->flow_cookie)) {
        ds_put_format(reply, "flow 0x%"PRIx64"\n", ntohll(rule->flow_cookie));
    }
}

static enum weir_outcome
command_dump(struct event_request *r)
{
    struct ofproto_dpif *ofproto = r->ofproto;
    struct ds *reply = r->reply;
    const struct ofgroup *group;
    const struct weir_graph *graph = event_bridge_graph(ofproto->event_bridge);

    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(graph, i, &info);
        ds_put_format(reply, "operator 0x%"PRIx64" %s\n",
                      info.id, info.definition);
    }
    put_rules(reply, &ofproto->up, put_cookie);
    CMAP_FOR_EACH (group, cmap_node, &ofproto->up.groups) {
        if (event_group_is_ours(group->group_id)
            && versions_visible_in_version(&group->versions,
                                           OVS_VERSION_MAX)) {
            ds_put_format(reply, "group 0x%"PRIx32"\n", group->group_id);
        }
    }
    return WEIR_DONE;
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
    if (info->batch_end) {
        ds_put_format(reply, " batch_end=%"PRId64, info->batch_end);
    }
    put_counters(reply, info->counters);
}

static enum weir_outcome
command_stats(struct event_request *r)
{
    const struct weir_graph *graph
        = event_bridge_graph(r->ofproto->event_bridge);
    bool only_full = !strncmp(r->body, "full", strlen("full"));
    struct weir_operator_info info;
    struct ofport *port;

    for (size_t i = 0; i < r->n_numbers; i++) {
        if (weir_graph_describe_id(graph, r->numbers[i], &info)) {
            put_operator_stats(r->reply, &info);
        }
    }
    for (size_t i = 0; !r->n_numbers && i < weir_graph_size(graph); i++) {
        weir_graph_describe(graph, i, &info);
        if (!only_full || is_full(&info)) {
            put_operator_stats(r->reply, &info);
        }
    }
    if (!only_full && !r->n_numbers) {
        put_rules(r->reply, &r->ofproto->up, put_test_stats);
        HMAP_FOR_EACH (port, hmap_node, &r->ofproto->up.ports) {
            put_port_stats(r->reply, port);
        }
    }
    return WEIR_DONE;
}

static enum weir_outcome
put_samples(struct event_request *r, FILE *out)
{
    const struct weir_graph *graph
        = event_bridge_graph(r->ofproto->event_bridge);

    weir_graph_take_samples(graph, out);
    for (size_t i = 1; i < r->n_numbers; i++) {
        weir_graph_want_samples(graph, r->numbers[i], r->numbers[0]);
    }
    return WEIR_DONE;
}

static enum weir_outcome
command_sample(struct event_request *r)
{
    return event_command_capture(r, put_samples);
}

static enum weir_outcome
put_trace(struct event_request *r, FILE *out)
{
    struct weir_graph *graph = weir_trace(r->numbers[0], r->body,
                                          event_time(time_msec()), out,
                                          &r->error);
    enum weir_outcome outcome = graph ? WEIR_DONE : WEIR_FAILED;

    for (size_t i = 0; i < weir_graph_size(graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(graph, i, &info);
        if (info.counters[WEIR_IN]) {
            put_operator_stats(r->reply, &info);
        }
    }
    weir_graph_destroy(graph);
    return outcome;
}

static enum weir_outcome
command_trace(struct event_request *r)
{
    return event_command_capture(r, put_trace);
}

/* A barrier reply does not mean that the cached flows have changed.  This
 * does. */
static enum weir_outcome
command_sync(struct event_request *r)
{
    struct udpif *udpif = r->ofproto->backer->udpif;
    uint64_t ticket = (r->n_numbers ? r->numbers[0]
                       : udpif_revalidate_with_ticket(udpif));

    if (udpif_has_revalidated(udpif, ticket)) {
        ds_put_cstr(r->reply, "done\n");
    } else {
        ds_put_format(r->reply, "wait %"PRIu64"\n", ticket);
    }
    return WEIR_DONE;
}

static const struct event_command commands[] = {
    { "change", 0, command_change },
    { "dump", 0, command_dump },
    { "sample", 1, command_sample },
    { "stats", 0, command_stats },
    { "sync", 0, command_sync },
    { "trace", 1, command_trace },
    { NULL, 0, NULL },
};

static const struct event_command *
find_command(const struct event_command *command, const char *name)
{
    while (command->name && strcmp(command->name, name) != 0) {
        command++;
    }
    return command->name ? command : NULL;
}

/* The body starts at the first word that is no number, or on the next line. */
static bool
read_numbers(struct event_request *r, const char *p)
{
    size_t allocated = 0;

    for (p += strspn(p, " "); *p >= '0' && *p <= '9'; p += strspn(p, " ")) {
        char *word = xmemdup0(p, strcspn(p, " \n"));

        if (r->n_numbers == allocated) {
            r->numbers = x2nrealloc(r->numbers, &allocated,
                                    sizeof *r->numbers);
        }

        bool ok = weir_parse_id(word, &r->numbers[r->n_numbers++], &r->error);

        p += strlen(word);
        free(word);
        if (!ok) {
            return false;
        }
    }
    r->body = p + (*p == '\n');
    return true;
}

static enum weir_outcome
run(struct event_request *r, const char *name, const char *rest)
{
    const struct event_command *command = find_command(commands, name);

    command = command ? command : find_command(event_state_commands, name);
    if (!dpif_is_netdev(r->ofproto->backer->dpif)) {
        weir_error_set(&r->error, "operators need datapath_type=netdev");
    } else if (!command) {
        weir_error_set(&r->error, "unknown command \"%.32s\"", name);
    } else if (read_numbers(r, rest)
               && (r->n_numbers >= command->min_numbers
                   || WEIR_FAIL(&r->error, "\"%s\" lacks a number", name))) {
        return command->run(r);
    }
    return WEIR_FAILED;
}

bool
event_command_run(struct ofproto_dpif *ofproto, const char *text,
                  struct ds *reply)
{
    struct event_request request = { .ofproto = ofproto, .reply = reply };
    char *name = xmemdup0(text, strcspn(text, " \n"));
    enum weir_outcome outcome = run(&request, name, text + strlen(name));

    if (outcome != WEIR_DONE) {
        ds_clear(reply);
        ds_put_cstr(reply,
                    outcome == WEIR_BUSY ? "busy\n" : request.error.text);
    }
    free(request.numbers);
    free(name);
    return outcome != WEIR_FAILED;
}
