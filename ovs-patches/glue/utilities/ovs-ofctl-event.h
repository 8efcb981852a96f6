#ifndef OVS_OFCTL_EVENT_H
#define OVS_OFCTL_EVENT_H 1

/* Part of ovs-ofctl.c: the commands for event operators. */

#include "ofp-event.h"

#define OFCTL_EVENT_COMMANDS                                                \
    { "mod-operators", "switch file", 2, 2, ofctl_mod_operators, OVS_RW },  \
    { "dump-operators", "switch", 1, 1, ofctl_dump_operators, OVS_RO },     \
    { "export-state", "switch id", 2, 2, ofctl_export_state, OVS_RO },      \
    { "import-state", "switch id file", 3, 3, ofctl_import_state, OVS_RW }, \
    { "dump-event-stats", "switch", 1, 1, ofctl_dump_event_stats, OVS_RO }

/* Waits for the next chunk of exchange 'id', prints it, and returns how many
 * chunks there are. */
static uint32_t
print_event_reply(struct vconn *vconn, uint64_t id)
{
    for (;;) {
        struct ofputil_event_chunk chunk;
        struct ofpbuf *msg;

        run(vconn_recv_block(vconn, &msg), "OpenFlow receive failed");

        const struct ofp_header *oh = msg->data;
        bool ours = (ofputil_decode_event_reply(oh, &chunk)
                     && chunk.exchange == id);
        enum ofptype type;

        if (!ofptype_decode(&type, oh) && type == OFPTYPE_ERROR) {
            ovs_fatal(0, "%s: the switch does not know event operators",
                      vconn_get_name(vconn));
        } else if (ours && chunk.type == NX_EVENT_ERROR) {
            ovs_fatal(0, "%.*s", (int) chunk.size, chunk.data);
        } else if (ours) {
            fwrite(chunk.data, 1, chunk.size, stdout);
        }
        ofpbuf_delete(msg);
        if (ours) {
            return chunk.count;
        }
    }
}

static void
run_event_command(const char *target, const char *command, FILE *input)
{
    struct ofputil_event_chunk chunk = { .exchange = random_uint64() };
    struct ds request = DS_EMPTY_INITIALIZER;
    struct vconn *vconn;

    ds_put_format(&request, "%s\n", command);
    for (int c; input && (c = getc(input)) != EOF;) {
        ds_put_char(&request, (char) c);
    }
    if (input && ferror(input)) {
        ovs_fatal(errno, "reading the file failed");
    }

    open_vconn(target, &vconn);

    enum ofp_version version = vconn_get_version(vconn);

    for (; ofputil_event_chunk_cut(&chunk, &request); chunk.index++) {
        send_openflow_buffer(vconn,
                             ofputil_encode_event_request(&chunk, version));
    }

    chunk.type = NX_EVENT_PULL;
    chunk.size = 0;
    for (chunk.index = 1;
         chunk.index < print_event_reply(vconn, chunk.exchange);
         chunk.index++) {
        send_openflow_buffer(vconn,
                             ofputil_encode_event_request(&chunk, version));
    }
    vconn_close(vconn);
    ds_destroy(&request);
}

static void
run_event_command_on_file(const char *target, const char *command,
                          const char *name)
{
    FILE *file = strcmp(name, "-") ? fopen(name, "r") : stdin;

    if (!file) {
        ovs_fatal(errno, "%s: open failed", name);
    }
    run_event_command(target, command, file);
    if (file != stdin && fclose(file)) {
        ovs_fatal(errno, "%s: close failed", name);
    }
}

static void
ofctl_mod_operators(struct ovs_cmdl_context *ctx)
{
    run_event_command_on_file(ctx->argv[1], "change", ctx->argv[2]);
}

static void
ofctl_export_state(struct ovs_cmdl_context *ctx)
{
    char *command = xasprintf("export %s", ctx->argv[2]);

    run_event_command(ctx->argv[1], command, NULL);
    free(command);
}

static void
ofctl_import_state(struct ovs_cmdl_context *ctx)
{
    char *command = xasprintf("import %s", ctx->argv[2]);

    run_event_command_on_file(ctx->argv[1], command, ctx->argv[3]);
    free(command);
}

static void
ofctl_dump_operators(struct ovs_cmdl_context *ctx)
{
    run_event_command(ctx->argv[1], "dump", NULL);
}

static void
ofctl_dump_event_stats(struct ovs_cmdl_context *ctx)
{
    run_event_command(ctx->argv[1], "stats", NULL);
}

#endif /* ovs-ofctl-event.h */
