/* Splits datagrams into chunks of records, and leaves in each datagram what no
 * schema took. */

#include "run.h"

#include <stdlib.h>

/* The work that one call does for no event of its own: well under 1 ms. */
#define SPARE_STEPS 160

/* Moves the records that stay to the front of one datagram. */
struct leftovers {
    struct weir_datagram *datagram;
    const char *read;
    char *write;
    size_t n_kept;
    bool any_taken;
    bool keep_line;             /* For an earlier sample of a packed line. */
};

struct splitter {
    struct weir_run run;
    struct leftovers leftovers;
};

struct weir_workspace *
weir_workspace_create(void)
{
    return weir_calloc(1, sizeof(struct weir_workspace));
}

void
weir_workspace_destroy(struct weir_workspace *workspace)
{
    free(workspace);
}

static void
finish_leftovers(struct leftovers *l, const struct weir_framing *framing)
{
    if (!l->any_taken) {
        return;
    } else if (!l->n_kept) {
        l->datagram->consumed = true;
    } else {
        l->datagram->size = l->write - l->datagram->payload;
        weir_framing_set_count(framing, l->datagram->payload, l->n_kept);
    }
}

/* Only writes to bytes whose records have been through the operators. */
static void
collect_leftovers(struct splitter *s, const struct weir_chunk *chunk)
{
    const struct weir_framing *framing = &s->run.source->op->source.framing;
    struct leftovers *l = &s->leftovers;

    /* Where all were taken, a datagram's last record speaks for the others. */
    weir_rows all = weir_first_rows(chunk->n);
    bool all_taken = (all && chunk->read == all && !l->keep_line
                      && chunk->ends[chunk->n - 1]);

    WEIR_FOR_EACH_BIT (i, all_taken ? chunk->lasts : all) {
        struct weir_datagram *datagram = &s->run.datagrams[chunk->origins[i]];

        if (datagram != l->datagram) {
            if (all_taken && i + 1 < chunk->n) {
                datagram->consumed = true;
                continue;
            }

            char *first = datagram->payload + framing->header_size;

            finish_leftovers(l, framing);
            *l = (struct leftovers) {
                .datagram = datagram, .read = first, .write = first,
            };
        }

        l->keep_line |= !(chunk->read & weir_row_bit(i));
        if (!chunk->ends[i]) {
            continue;
        }
        if (l->keep_line) {
            size_t size = chunk->ends[i] - l->read;

            if (l->write != l->read) {
                memmove(l->write, l->read, size);
            }
            l->write += size;
            l->n_kept++;
        }
        l->any_taken |= !l->keep_line;
        l->keep_line = false;
        l->read = chunk->ends[i];
    }
}

static WEIR_HOT void
run_chunk(struct splitter *s)
{
    const struct weir_operator *op = s->run.source->op;
    const struct weir_chunk *chunk = &s->run.workspace->chunk;
    struct weir_counters *counters = &op->state->counters;

    weir_count(counters, WEIR_IN, chunk->n);
    weir_count(counters, WEIR_TRUNCATED, weir_rows_count(chunk->truncated));

    weir_rows whole = weir_first_rows(chunk->n) & ~chunk->truncated;

    weir_run_chunk(&s->run, whole);

    weir_rows left = whole & ~chunk->read;

    weir_count(counters, WEIR_PASSED, weir_rows_count(chunk->read));
    weir_count(counters, WEIR_MALFORMED,
               weir_rows_count(left & chunk->garbled));
    weir_count(counters, WEIR_UNMATCHED,
               weir_rows_count(left & ~chunk->garbled));
    if (!op->source.mirror) {
        collect_leftovers(s, chunk);
    }
}

static void
split(struct splitter *s, size_t n)
{
    const struct weir_operator *op = s->run.source->op;
    struct weir_workspace *workspace = s->run.workspace;
    struct weir_writer spare;
    struct weir_cursor cursor = {
        .datagrams = s->run.datagrams, .n_datagrams = n, .spare = &spare,
    };

    while (cursor.n_opened < n || cursor.pos < cursor.end) {
        spare = (struct weir_writer) {
            workspace->split_text, workspace->split_text + WEIR_SPARE_BYTES,
            false,
        };
        op->format->split(&op->source.framing, &cursor, &workspace->chunk);
        workspace->chunk.read = workspace->chunk.garbled = 0;
        run_chunk(s);
    }
}

/* How many events it held is unknown, so it counts as one. */
static void
refuse(struct weir_datagram *datagram, struct weir_counters *counters)
{
    if (datagram->status == WEIR_IN) {
        datagram->status = (datagram->size > WEIR_MAX_PAYLOAD ? WEIR_OVERSIZED
                            : WEIR_TRUNCATED);
    }
    weir_count(counters, WEIR_IN, 1);
    weir_count(counters, datagram->status, 1);
}

static void
take_datagrams(struct splitter *s, size_t n)
{
    const struct weir_node *source = s->run.source;
    const struct weir_framing *framing = &source->op->source.framing;
    struct weir_counters *counters = &source->op->state->counters;
    size_t n_bytes = 0;

    if (source->op->kind == WEIR_INBOX) {
        weir_run_inbox(&s->run, n);
        return;
    } else if (source->op->kind == WEIR_LIMIT) {
        weir_run_limit(&s->run, n);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        struct weir_datagram *datagram = &s->run.datagrams[i];

        datagram->consumed = false;
        n_bytes += datagram->size;
        if (WEIR_UNLIKELY(datagram->status != WEIR_IN
                          || datagram->size > WEIR_MAX_PAYLOAD
                          || datagram->size < (size_t) framing->header_size)) {
            refuse(datagram, counters);
        }
    }
    split(s, n);
    finish_leftovers(&s->leftovers, framing);
    weir_send_rest(&s->run);

    weir_count(counters, WEIR_DATAGRAMS, n);
    weir_count(counters, WEIR_BYTES, n_bytes);
}

void
weir_source_run(const struct weir_node *source,
                struct weir_datagram datagrams[], size_t n, int64_t now,
                struct weir_workspace *workspace, weir_emit_func *emit,
                void *aux)
{
    struct splitter s = {
        .run = {
            source, datagrams, workspace, emit, aux, now, SPARE_STEPS, 0,
        },
    };

    if (WEIR_UNLIKELY(weir_source_deadline(source) <= now)) {
        weir_run_timers(&s.run);
    }
    take_datagrams(&s, n);
}

void
weir_source_feed(const struct weir_node *source,
                 struct weir_datagram datagrams[], size_t n, int64_t now,
                 struct weir_workspace *workspace, weir_emit_func *emit,
                 void *aux)
{
    take_datagrams(&(struct splitter) {
        .run = {
            source, datagrams, workspace, emit, aux, now, SPARE_STEPS, 0,
        },
    }, n);
}
