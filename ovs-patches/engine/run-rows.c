/* Takes rows from operator to operator. */

#include "run.h"

#include "index.h"

static void run_node(const struct weir_node *, const struct weir_delivery *);

/* Visits of one row to one reader, which wait to be made in order. */
struct visits {
    struct weir_delivery *delivery;
    size_t row;                 /* For those that are added next. */
    bool indexed;

    const struct weir_node *readers[WEIR_MAX_ROWS];
    uint8_t rows[WEIR_MAX_ROWS];
    size_t n;
};

/* A few of thousands of subscriptions are not in the cache.  Following each
 * pointer for all of them in turn lets the misses overlap. */
static void
prefetch_readers(const struct weir_node *const readers[], size_t n)
{
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(readers[i]->readers);
        __builtin_prefetch(&readers[i]->op->state);
        __builtin_prefetch(&readers[i]->op->select);
    }
    for (size_t i = 0; i < n; i++) {
        const struct weir_operator *op = readers[i]->op;

        __builtin_prefetch(&op->state->counters);
        if (op->kind == WEIR_SELECT && op->select.where.n) {
            weir_expr_prefetch(op->select.where.items);
        }
    }
    for (size_t i = 0; i < n; i++) {
        const struct weir_operator *next
            = readers[i]->n_readers ? readers[i]->readers[0]->op : NULL;

        if (next && next->kind == WEIR_ENCODE) {
            __builtin_prefetch(&next->state->counters);
            __builtin_prefetch(&next->state->counters.values[WEIR_BYTES]);
            __builtin_prefetch(next->encode.receivers);
            __builtin_prefetch(&next->encode.mtu);
        }
    }
}

static void
make_visits(struct visits *v)
{
    if (v->indexed) {
        prefetch_readers(v->readers, v->n);
    }
    for (size_t i = 0; i < v->n; i++) {
        v->delivery->rows = weir_row_bit(v->rows[i]);
        run_node(v->readers[i], v->delivery);
    }
    v->n = 0;
}

static void
add_visit(const struct weir_node *reader, void *visits)
{
    struct visits *v = visits;

    __builtin_prefetch(reader);
    v->readers[v->n] = reader;
    v->rows[v->n] = (uint8_t) v->row;
    if (++v->n == WEIR_ARRAY_SIZE(v->rows)) {
        make_visits(v);
    }
}

/* With several readers, each row goes to all of them before the next, so that
 * ways that meet again, in a stream or at a receiver, keep the order. */
void
weir_deliver(const struct weir_node *node, struct weir_delivery *d)
{
    weir_rows rows = d->rows;
    weir_rows candidates = 0;

    d->from = node;
    if (!rows) {
        return;
    }
    if (WEIR_UNLIKELY(atomic_load_explicit(&node->n_wanted,
                                           memory_order_relaxed))) {
        weir_sample_rows(node, d);
    }
    if (node->n_readers == 1 && !node->index) {
        run_node(node->readers[0], d);
        return;
    }

    if (node->index) {
        atomic_fetch_add_explicit(node->n_offered, weir_rows_count(rows),
                                  memory_order_relaxed);
        candidates = weir_index_screen(node->index, d->frame.fields, rows);
    }

    struct visits v;

    v.delivery = d;
    v.indexed = node->index;
    v.n = 0;
    WEIR_FOR_EACH_BIT (row, node->n_readers ? rows : candidates) {
        v.row = row;
        for (size_t i = 0; i < node->n_readers; i++) {
            add_visit(node->readers[i], &v);
        }
        if (candidates & weir_row_bit(row)) {
            weir_index_search(node->index, d->frame.fields, row, add_visit,
                              &v);
        }
    }
    make_visits(&v);
}

static enum weir_verdict
decode_row(const struct weir_run *run, const struct weir_operator *op,
           struct weir_row *row)
{
    const struct weir_record *records = run->workspace->chunk.records;

    for (size_t i = 0; i < op->schema.n_fields; i++) {
        row->columns[op->schema.fields[i].index].values[row->index].null
            = true;
    }
    row->bad_fields = 0;

    enum weir_verdict verdict = op->format->decode(
        &run->source->op->source.framing, records[row->index].text, row);

    WEIR_FOR_EACH_BIT (i, op->schema.discriminators & ~row->bad_fields) {
        if (row->columns[i].values[row->index].null) {
            return WEIR_FOREIGN;
        }
    }
    return verdict == WEIR_READ && row->bad_fields ? WEIR_GARBLED : verdict;
}

static void
run_decode(const struct weir_node *node, const struct weir_delivery *in)
{
    const struct weir_operator *op = node->op;
    struct weir_counters *counters = &op->state->counters;
    struct weir_workspace *workspace = in->run->workspace;
    struct weir_writer spare = {
        workspace->decoded_text, workspace->decoded_text + WEIR_SPARE_BYTES,
        false,
    };
    struct weir_row row = {
        .schema = &op->schema, .columns = in->frame.scratch, .spare = &spare,
        .now = in->time,
    };
    weir_rows rows[] = { [WEIR_READ] = 0, [WEIR_FOREIGN] = 0,
                         [WEIR_GARBLED] = 0 };

    if (op->format->decode_plain && !op->schema.discriminators) {
        rows[WEIR_READ] = op->format->decode_plain(
            &in->run->source->op->source.framing, workspace->chunk.records,
            in->rows, &row);
    }
    WEIR_FOR_EACH_BIT (i, in->rows & ~rows[WEIR_READ]) {
        row.index = i;
        rows[decode_row(in->run, op, &row)] |= weir_row_bit(i);
    }
    workspace->chunk.read |= rows[WEIR_READ];
    workspace->chunk.garbled |= rows[WEIR_GARBLED];

    weir_count(counters, WEIR_PASSED, weir_rows_count(rows[WEIR_READ]));
    weir_count(counters, WEIR_FILTERED, weir_rows_count(rows[WEIR_FOREIGN]));
    weir_count(counters, WEIR_MALFORMED, weir_rows_count(rows[WEIR_GARBLED]));
    weir_count(counters, WEIR_NON_FINITE, row.n_non_finite);

    struct weir_vector fields[WEIR_MAX_FIELDS];
    struct weir_delivery out = {
        .run = in->run, .frame = { fields, row.columns + op->scope.n_columns },
        .rows = rows[WEIR_READ], .time = in->time,
    };

    for (size_t i = 0; i < op->scope.n_columns; i++) {
        fields[i] = weir_vector_of(&row.columns[i]);
    }
    weir_deliver(node, &out);
}

static weir_rows
filter_shard(const struct weir_select *select, const struct weir_frame *frame,
             weir_rows rows)
{
    uint64_t hashes[WEIR_MAX_ROWS] = { 0 };
    weir_rows own = 0;

    for (size_t i = 0; i < select->key.n; i++) {
        const struct weir_expr *expr = &select->key.items[i];
        struct weir_vector key = weir_expr_eval(expr, frame, rows);

        WEIR_FOR_EACH_BIT (row, rows) {
            hashes[row] = weir_key_hash(expr->result.type,
                                        weir_vector_at(key, row), hashes[row]);
        }
    }
    WEIR_FOR_EACH_BIT (row, rows) {
        uint64_t shard = weir_hash_mix(hashes[row]) % select->n_shards;

        own |= (weir_rows) (shard == (uint64_t) select->shard) << row;
    }
    return own;
}

static void
run_select(const struct weir_node *node, const struct weir_delivery *in)
{
    const struct weir_select *select = &node->op->select;
    struct weir_vector fields[WEIR_MAX_FIELDS];
    struct weir_delivery out = *in;

    for (size_t i = 0; i < select->where.n; i++) {
        out.rows = weir_expr_filter(&select->where.items[i], &in->frame,
                                    out.rows);
        if (!out.rows) {
            return;
        }
    }
    if (WEIR_UNLIKELY(select->key.n)) {
        out.rows = filter_shard(select, &in->frame, out.rows);
    }
    weir_count(&node->op->state->counters, WEIR_PASSED,
               weir_rows_count(out.rows));

    for (size_t i = 0; i < select->columns.n; i++) {
        fields[i] = weir_expr_eval(&select->columns.items[i], &in->frame,
                                   out.rows);
        out.frame.fields = fields;
    }
    out.frame.scratch += node->op->scope.n_columns;
    if (WEIR_UNLIKELY(node->is_ordered) && select->inserts) {
        weir_queue_rows(node, &out);
    } else {
        weir_deliver(node, &out);
    }
}

static void
run_node(const struct weir_node *node, const struct weir_delivery *in)
{
    if (!node->n_offered_to_me && node->op->kind < WEIR_WINDOW) {
        weir_count(&node->op->state->counters, WEIR_IN,
                   weir_rows_count(in->rows));
    }

    switch (node->op->kind) {
    case WEIR_DECODE:
        run_decode(node, in);
        break;
    case WEIR_SELECT:
        run_select(node, in);
        break;
    case WEIR_ENCODE:
        weir_send_rows(node->op, in);
        break;
    case WEIR_SEND:
        weir_send_to_channel(node->op, in);
        break;
    case WEIR_LANE:
        weir_run_lane(node, in);
        break;
    case WEIR_PARTIAL:
    case WEIR_WINDOW:
    case WEIR_JOIN:
    case WEIR_PATTERN:
        weir_run_machine(node, in);
        break;
    case WEIR_SOURCE:           /* These take datagrams. */
    case WEIR_INBOX:
    case WEIR_LIMIT:
    case WEIR_RECEIVE:
        break;
    }
}

void
weir_run_chunk(struct weir_run *run, weir_rows rows)
{
    const struct weir_node *source = run->source;
    struct weir_delivery d = {
        .run = run, .frame.scratch = run->workspace->columns, .rows = rows,
        .time = run->now,
    };

    if (WEIR_LIKELY(!source->is_ordered) || !rows) {
        weir_deliver(source, &d);
        return;
    }

    bool locked = weir_lock(&source->clock->mutex);

    WEIR_FOR_EACH_BIT (row, rows) {
        d.rows = weir_row_bit(row);
        weir_deliver(source, &d);
        weir_run_queue(run);
    }
    if (locked) {
        pthread_mutex_unlock(&source->clock->mutex);
    }
}
