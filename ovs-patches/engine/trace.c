/* Takes one datagram through a graph of its own, which nothing else sees. */

#include <sys/socket.h>
#include <netinet/in.h>
#include <arpa/inet.h>
#include <stdlib.h>

#include "run.h"

/* Far more than the states that a controller sends can have to catch up on. */
#define MAX_CALLS 10000

/* Cuts off what comes before the next empty line. */
static char *
take_section(char **text)
{
    char *section = *text;
    char *end = section ? strstr(section, "\n\n") : NULL;

    *text = end ? end + 2 : NULL;
    if (end) {
        end[1] = '\0';
    }
    return section;
}

/* Each section is an id on a line, and then that operator's state. */
static struct weir_graph *
build_graph(char *sections, struct weir_error *error)
{
    const char *changes = take_section(&sections);
    struct weir_graph *graph = weir_graph_apply(NULL, changes ? changes : "",
                                                error);

    while (graph && sections && *sections) {
        struct weir_graph *old = graph;
        char *name = take_section(&sections);
        char *state = name + strcspn(name, "\n");
        uint64_t id;

        if (*state) {
            *state++ = '\0';
        }
        graph = (weir_parse_id(name, &id, error)
                 ? weir_graph_import(old, id, state, error) : NULL);
        weir_graph_destroy(old);
    }
    return graph;
}

static void
write_bytes(FILE *out, const char *bytes, size_t size)
{
    struct weir_value value = weir_string(weir_text(bytes, bytes + size));

    weir_write_value(out, WEIR_STRING, &value);
    fputc('\n', out);
}

static bool
write_result(void *out, const struct weir_result *result)
{
    char address[INET6_ADDRSTRLEN];

    if (out) {
        inet_ntop(result->to->ipv6 ? AF_INET6 : AF_INET, result->to->address,
                  address, sizeof address);
        fprintf(out, result->to->ipv6 ? "result [%s]:%d" : "result %s:%d",
                address, result->to->port);
        write_bytes(out, result->payload, result->size);
    }
    return true;
}

static void
finish_work(const struct weir_node *source, int64_t now,
            struct weir_workspace *workspace, FILE *out)
{
    for (int i = 0; i < MAX_CALLS && weir_source_deadline(source) <= now;
         i++) {
        weir_source_run(source, NULL, 0, now, workspace, write_result, out);
    }
}

/* From here on, counters and samples tell of the datagram alone. */
static void
start_watching(const struct weir_graph *graph)
{
    for (size_t i = 0; i < graph->n_nodes; i++) {
        const struct weir_node *node = &graph->nodes[i];

        for (size_t j = 0; j < WEIR_N_COUNTERS; j++) {
            atomic_store(&node->op->state->counters.values[j], 0);
        }
        if (node->index) {
            atomic_store(node->n_offered, 0);
        }
        weir_graph_want_samples(graph, node->op->id, WEIR_MAX_SAMPLES);
    }
}

static void
run_datagram(const struct weir_graph *graph, const struct weir_node *source,
             struct weir_text payload, int64_t now, FILE *out)
{
    struct weir_workspace *workspace = weir_workspace_create();
    char copy[WEIR_MAX_PAYLOAD];
    struct weir_datagram datagram = {
        .payload = copy, .size = weir_text_len(payload),
    };

    memcpy(copy, payload.start, datagram.size);
    finish_work(source, now, workspace, NULL);
    start_watching(graph);
    weir_source_run(source, &datagram, 1, now, workspace, write_result, out);
    finish_work(source, now, workspace, out);
    weir_graph_take_samples(graph, out);
    if (!datagram.consumed) {
        fputs("rest", out);
        write_bytes(out, copy, datagram.size);
    }
    weir_workspace_destroy(workspace);
}

struct weir_graph *
weir_trace(uint64_t source_id, const char *request, int64_t now, FILE *out,
           struct weir_error *error)
{
    struct weir_pool pool = { NULL };
    char *sections = weir_pool_strndup(&pool, request, strlen(request));
    struct weir_graph *graph = NULL;
    struct weir_reader reader;

    weir_reader_open(&reader, take_section(&sections), "weir-trace", 1);
    weir_read_check(&reader, weir_read_line(&reader, "datagram"),
                    "the datagram is missing");

    struct weir_value payload = weir_read_value(&reader, WEIR_STRING);

    if (weir_read_check(&reader, !payload.null, "the datagram is null")) {
        graph = build_graph(sections, error);
    }

    const struct weir_node *source = weir_graph_find(graph, source_id);
    bool ok = (graph && ((source && source->op->kind == WEIR_SOURCE)
                         || WEIR_FAIL(error, "there is no such source")));

    if (ok) {
        run_datagram(graph, source, weir_value_text(&payload), now, out);
    }
    if (!weir_reader_close(&reader, "trace", error) || !ok) {
        weir_graph_destroy(graph);
        graph = NULL;
    }
    weir_pool_clear(&pool);
    return graph;
}
