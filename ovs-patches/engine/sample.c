/* Writes down a few of the rows that operators give, for people to look at. */

#include "run.h"

#include "number.h"

static void
put_hex(struct weir_writer *w, struct weir_text text)
{
    weir_put_char(w, 'x');
    for (const char *p = text.start; p < text.end && !w->overflow; p++) {
        weir_put_char(w, "0123456789abcdef"[(uint8_t) *p / 16]);
        weir_put_char(w, "0123456789abcdef"[(uint8_t) *p % 16]);
    }
}

/* Leaves out the fields that are not read: reading more could change which
 * records are malformed. */
static void
put_fields(struct weir_writer *w, const struct weir_node *node,
           const struct weir_frame *frame, size_t row)
{
    const char *separator = "\"";

    weir_put_char(w, '{');
    for (size_t i = 0; i < node->n_types; i++) {
        if (node->types[i] != WEIR_NO_TYPE) {
            weir_put_cstr(w, separator);
            weir_put_long(w, (int64_t) i);
            weir_put_cstr(w, "\":");
            weir_put_json(w, node->types[i],
                          weir_vector_at(frame->fields[i], row));
            separator = ",\"";
        }
    }
    weir_put_char(w, '}');
}

static void
put_sample(struct weir_samples *samples, const struct weir_node *node,
           const struct weir_delivery *d, size_t row)
{
    const struct weir_chunk *chunk = &d->run->workspace->chunk;
    struct weir_writer w = {
        samples->text + samples->size, samples->text + sizeof samples->text,
        false,
    };
    char head[64];
    int len = snprintf(head, sizeof head, "row 0x%llx %lld ",
                       (unsigned long long) node->op->id, (long long) d->time);

    weir_put(&w, head, len);
    put_hex(&w, d->original ? d->original->record : chunk->records[row].raw);
    weir_put_char(&w, ' ');
    put_fields(&w, node, &d->frame, row);
    weir_put_char(&w, '\n');
    if (!w.overflow) {
        samples->size = w.pos - samples->text;
    }
}

/* A thread that would have to wait takes no sample. */
void
weir_sample_rows(const struct weir_node *node, const struct weir_delivery *d)
{
    struct weir_samples *samples = node->samples;
    _Atomic int *n_wanted = &samples->nodes[node - samples->nodes].n_wanted;

    if (!pthread_mutex_trylock(&samples->mutex)) {
        WEIR_FOR_EACH_BIT (row, d->rows) {
            if (atomic_load(n_wanted) > 0) {
                atomic_fetch_sub(n_wanted, 1);
                put_sample(samples, node, d, row);
            }
        }
        pthread_mutex_unlock(&samples->mutex);
    }
}

static bool
gives_events(const struct weir_operator *op)
{
    return (op->kind <= WEIR_SELECT
            || (op->kind >= WEIR_WINDOW && op->kind <= WEIR_PATTERN));
}

void
weir_graph_want_samples(const struct weir_graph *graph, uint64_t id,
                        uint64_t n_rows)
{
    struct weir_node *node = weir_graph_find(graph, id);

    if (node && gives_events(node->op)) {
        atomic_store(&node->n_wanted, (n_rows < WEIR_MAX_SAMPLES
                                       ? (int) n_rows : WEIR_MAX_SAMPLES));
    }
}

void
weir_graph_take_samples(const struct weir_graph *graph, FILE *out)
{
    if (graph) {
        struct weir_samples *samples = graph->samples;

        pthread_mutex_lock(&samples->mutex);
        fwrite(samples->text, 1, samples->size, out);
        samples->size = 0;
        pthread_mutex_unlock(&samples->mutex);
    }
}
