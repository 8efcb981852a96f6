#include "rig.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "value.h"

#define MAX_CHANGE ((size_t) 8 << 20)

struct rig rig = { .now = RIG_EPOCH };
static uint64_t n_random;

void
rig_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s is false (latest error: %s)\n",
            file, line, condition, rig.error.text);
    abort();
}

void
rig_print(char *buffer, size_t size, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    RIG_REQUIRE((size_t) vsnprintf(buffer, size, format, args) < size);
    va_end(args);
}

static void
forget_results(void)
{
    for (size_t i = 0; i < rig.n_results; i++) {
        free(rig.results[i].payload);
    }
    free(rig.results);
    free(rig.output);
    rig.results = NULL;
    rig.output = NULL;
    rig.n_results = rig.output_size = 0;
}

void
rig_reset(void)
{
    forget_results();
    free(rig.rest);
    weir_graph_destroy(rig.graph);
    rig = (struct rig) { .workspace = rig.workspace, .now = RIG_EPOCH };
}

static bool
replace_graph(struct weir_graph *graph)
{
    if (graph) {
        weir_graph_destroy(rig.graph);
        rig.graph = graph;
    }
    return graph;
}

bool
rig_try(const char *format, ...)
{
    static char changes[MAX_CHANGE];
    va_list args;

    va_start(args, format);
    RIG_REQUIRE((size_t) vsnprintf(changes, MAX_CHANGE, format, args)
                < MAX_CHANGE);
    va_end(args);

    return replace_graph(weir_graph_apply(rig.graph, changes, &rig.error));
}

char *
rig_export(uint64_t id)
{
    char *state;
    size_t size;
    FILE *out = open_memstream(&state, &size);

    RIG_REQUIRE(out && weir_graph_export(rig.graph, id, out, &rig.error)
                && !fclose(out));
    return state;
}

static bool
write_state(const struct weir_machine *machine, void *out)
{
    weir_machine_write(machine, out);
    return !fclose(out);
}

char *
rig_snapshot(uint64_t id)
{
    char *state = NULL;
    size_t size;
    FILE *out = open_memstream(&state, &size);

    RIG_REQUIRE(out && weir_graph_snapshot(rig.graph, id, write_state, out,
                                           &rig.error) == WEIR_DONE);
    return state;
}

char *
rig_hand_over(const uint64_t ids[], size_t n, uint64_t label)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    RIG_REQUIRE(out && (label ? weir_graph_seal(rig.graph, ids, n, label, out,
                                                &rig.error) == WEIR_DONE
                        : weir_graph_journal(rig.graph, ids, n, out,
                                             &rig.error))
                && !fclose(out));
    return text;
}

bool
rig_try_import(uint64_t id, const char *state)
{
    return replace_graph(weir_graph_import(rig.graph, id, state, &rig.error));
}

void
rig_move_state(void)
{
    for (size_t i = 0; i < weir_graph_size(rig.graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(rig.graph, i, &info);
        if (info.max_keys) {
            char *state = rig_export(info.id);

            RIG_REQUIRE(rig_try_import(info.id, state));
            free(state);
        }
    }
}

void
rig_read(const char *format, const char *source, const char *decode,
         const char *fields)
{
    char columns[WEIR_MAX_FIELDS * 64] = "";
    int index = 0;
    int depth = 0;

    for (const char *p = fields; *p; p++) {
        size_t len = strlen(columns);

        if (*p == '(' && !depth++) {
            rig_print(columns + len, sizeof columns - len,
                      "(key \"\" (field %d %.*s))", index++,
                      (int) strcspn(p + 1, " )"), p + 1);
        }
        depth -= *p == ')';
        index += *p == '-' && !depth;
    }
    rig_reset();
    RIG_CHANGE("add 1 (source (format %s) (table 0) %s)\n"
               "add 2 (decode (input 1) (format %s) %s (fields %s))\n"
               "add 3 (encode (input 2) (format csv) (columns %s) (mtu 9216) "
               RIG_ROUTE ")",
               format, source, format, decode, fields, columns);
}

static char *
copy(const char *bytes, size_t size)
{
    return memcpy(weir_calloc(size + 1, 1), bytes, size);
}

static bool
record_result(void *aux WEIR_UNUSED, const struct weir_result *result)
{
    if (rig.out_of_buffers) {
        return false;
    }
    if (!(rig.n_results & (rig.n_results - 1))) {
        struct rig_result *more = weir_calloc(2 * rig.n_results, sizeof *more);

        for (size_t i = 0; i < rig.n_results; i++) {
            more[i] = rig.results[i];
        }
        free(rig.results);
        rig.results = more;
    }
    rig.results[rig.n_results++] = (struct rig_result) {
        copy(result->payload, result->size), result->size, *result->to,
        *result->from, result->label,
    };
    rig.output_size += result->size;
    return true;
}

struct weir_operator_info
rig_describe(uint64_t id)
{
    struct weir_operator_info info;

    RIG_REQUIRE(weir_graph_describe_id(rig.graph, id, &info));
    return info;
}

static void
check_counters(void)
{
    for (size_t i = 0; i < weir_graph_size(rig.graph); i++) {
        struct weir_operator_info info;
        uint64_t sum = 0;

        weir_graph_describe(rig.graph, i, &info);
        for (int j = WEIR_PASSED; j < WEIR_NON_FINITE; j++) {
            sum += info.counters[j];
        }
        RIG_REQUIRE(sum == info.counters[WEIR_IN] || rig.has_any_counters);
    }
}

/* A graph has at most one inbox, and its timers run through any source. */
static const struct weir_node *
first_of_kind(const char *kind)
{
    for (size_t i = 0; i < weir_graph_size(rig.graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(rig.graph, i, &info);
        if (info.source && (!kind || !strcmp(info.kind, kind))) {
            return info.source;
        }
    }
    return NULL;
}

int64_t
rig_deadline(void)
{
    const struct weir_node *source = first_of_kind(NULL);

    return source ? weir_source_deadline(source) : WEIR_NEVER;
}

static void
run_once(const char *kind, struct weir_datagram datagrams[], size_t n)
{
    const struct weir_node *source = first_of_kind(kind);

    RIG_REQUIRE(source);
    if (!rig.workspace) {
        rig.workspace = weir_workspace_create();
    }
    weir_source_run(source, datagrams, n, rig.now, rig.workspace,
                    record_result, NULL);
}

static void
finish_run(void)
{
    check_counters();

    char *p = rig.output = weir_calloc(rig.output_size + 1, 1);

    for (size_t i = 0; i < rig.n_results; i++) {
        memcpy(p, rig.results[i].payload, rig.results[i].size);
        p += rig.results[i].size;
    }
}

void
rig_run(struct weir_datagram datagrams[], size_t n)
{
    forget_results();
    run_once("source", datagrams, n);
    finish_run();
}

const char *
rig_wait_until(int64_t time)
{
    rig.now = time;
    forget_results();
    while (rig_deadline() <= time) {
        run_once(NULL, NULL, 0);
    }
    finish_run();
    return rig.output;
}

const char *
rig_send_bytes(const void *bytes, size_t size)
{
    /* No byte to spare, so that the sanitizer sees a read past the end. */
    struct weir_datagram datagram = {
        .payload = memcpy(weir_calloc(size, 1), bytes, size), .size = size,
    };

    rig_run(&datagram, 1);
    RIG_REQUIRE(datagram.size <= size);
    free(rig.rest);
    rig.rest_size = datagram.consumed ? 0 : datagram.size;
    rig.rest = copy(datagram.payload, rig.rest_size);
    free(datagram.payload);
    return rig.output;
}

const char *
rig_receive(const void *bytes, size_t size)
{
    struct weir_datagram datagram = {
        .payload = memcpy(weir_calloc(size, 1), bytes, size), .size = size,
    };

    forget_results();
    run_once("inbox", &datagram, 1);
    finish_run();
    free(datagram.payload);
    return rig.output;
}

const char *
rig_send(const char *text)
{
    return rig_send_bytes(text, strlen(text));
}

uint64_t
rig_count(uint64_t id, enum weir_counter counter)
{
    return rig_describe(id).counters[counter];
}

uint64_t
rig_random(void)
{
    return weir_hash_mix(++n_random * UINT64_C(0x2545f4914f6cdd1d));
}

size_t
rig_below(size_t limit)
{
    return rig_random() % limit;
}
