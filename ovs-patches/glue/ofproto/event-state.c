#include <config.h>

#include "event-state.h"

#include "event-bridge.h"
#include "event-transfer.h"
#include "ofproto-dpif.h"
#include "openvswitch/dynamic-string.h"
#include "util.h"
#include "weir/support.h"

static const struct weir_graph *
graph_of(const struct event_request *request)
{
    return event_bridge_graph(request->ofproto->event_bridge);
}

static struct event_transfer *
transfer_of(const struct event_request *request)
{
    return event_bridge_transfer(request->ofproto->event_bridge);
}

static enum weir_outcome
outcome_of(bool ok)
{
    return ok ? WEIR_DONE : WEIR_FAILED;
}

static enum weir_outcome
put_state(struct event_request *r, FILE *out)
{
    return outcome_of(weir_graph_export(graph_of(r), r->numbers[0], out,
                                        &r->error));
}

static enum weir_outcome
command_export(struct event_request *r)
{
    return event_command_capture(r, put_state);
}

static enum weir_outcome
command_import(struct event_request *r)
{
    return outcome_of(event_bridge_replace(
        r->ofproto->event_bridge,
        weir_graph_import(graph_of(r), r->numbers[0], r->body, &r->error)));
}

static enum weir_outcome
command_snapshot(struct event_request *r)
{
    return event_transfer_snapshot(transfer_of(r), graph_of(r), r->numbers[0],
                                   &r->error);
}

static enum weir_outcome
command_read(struct event_request *r)
{
    ds_put_cstr(r->reply, "piece\n");
    return event_transfer_read(transfer_of(r), r->numbers[0], r->reply,
                               &r->error);
}

static enum weir_outcome
command_write(struct event_request *r)
{
    return event_transfer_write(transfer_of(r), r->numbers[0], r->body,
                                &r->error);
}

static enum weir_outcome
command_load(struct event_request *r)
{
    return event_transfer_load(transfer_of(r), r->ofproto->event_bridge,
                               r->numbers[0], &r->error);
}

static enum weir_outcome
put_journal(struct event_request *r, FILE *out)
{
    return outcome_of(weir_graph_journal(graph_of(r), r->numbers, r->n_numbers,
                                         out, &r->error));
}

static enum weir_outcome
command_journal(struct event_request *r)
{
    return event_command_capture(r, put_journal);
}

static enum weir_outcome
put_seal(struct event_request *r, FILE *out)
{
    return weir_graph_seal(graph_of(r), r->numbers + 1, r->n_numbers - 1,
                           r->numbers[0], out, &r->error);
}

static enum weir_outcome
command_seal(struct event_request *r)
{
    return event_command_capture(r, put_seal);
}

static enum weir_outcome
command_replay(struct event_request *r)
{
    return outcome_of(weir_graph_replay(graph_of(r), r->body, &r->error));
}

static enum weir_outcome
put_positions(struct event_request *r, FILE *out)
{
    weir_graph_positions(graph_of(r), r->numbers, r->n_numbers, out);
    return WEIR_DONE;
}

static enum weir_outcome
command_positions(struct event_request *r)
{
    return event_command_capture(r, put_positions);
}

const struct event_command event_state_commands[] = {
    { "export", 1, command_export },
    { "import", 1, command_import },
    { "snapshot", 1, command_snapshot },
    { "read", 1, command_read },
    { "write", 1, command_write },
    { "load", 1, command_load },
    { "journal", 1, command_journal },
    { "seal", 2, command_seal },
    { "replay", 0, command_replay },
    { "positions", 1, command_positions },
    { NULL, 0, NULL },
};
