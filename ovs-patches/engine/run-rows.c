/* Takes rows from operator to operator. */

#include "run.h"

#include "index.h"

/* Rows on their way to a reader. */
struct delivery {
    struct weir_run *run;
    struct weir_frame frame;    /* Its scratch columns are all free. */
    weir_rows rows;
};

static void run_node(const struct weir_node *, const struct delivery *);

static void
visit_member(const struct weir_node *member, void *delivery)
{
    run_node(member, delivery);
}

/* With several readers, each row goes to all of them before the next, so that
 * ways that meet again, in a stream or at a receiver, keep the order. */
static void
deliver(const struct weir_node *node, struct delivery *d)
{
    weir_rows rows = d->rows;

    if (!rows) {
        return;
    } else if (node->n_readers == 1 && !node->index) {
        run_node(node->readers[0], d);
        return;
    }

    if (node->index) {
        atomic_fetch_add_explicit(node->n_offered, weir_rows_count(rows),
                                  memory_order_relaxed);
    }
    WEIR_FOR_EACH_BIT (row, rows) {
        d->rows = weir_row_bit(row);
        for (size_t i = 0; i < node->n_readers; i++) {
            run_node(node->readers[i], d);
        }
        if (node->index) {
            weir_index_search(node->index, d->frame.fields, row, visit_member,
                              d);
        }
    }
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
run_decode(const struct weir_node *node, const struct delivery *in)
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
    };
    weir_rows rows[] = { [WEIR_READ] = 0, [WEIR_FOREIGN] = 0,
                         [WEIR_GARBLED] = 0 };

    WEIR_FOR_EACH_BIT (i, in->rows) {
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
    struct delivery out = {
        in->run, { fields, row.columns + op->scope.n_columns },
        rows[WEIR_READ],
    };

    for (size_t i = 0; i < op->scope.n_columns; i++) {
        fields[i] = weir_vector_of(&row.columns[i]);
    }
    deliver(node, &out);
}

static void
run_select(const struct weir_node *node, const struct delivery *in)
{
    const struct weir_select *select = &node->op->select;
    struct weir_vector fields[WEIR_MAX_FIELDS];
    struct delivery out = *in;

    for (size_t i = 0; i < select->where.n; i++) {
        out.rows = weir_expr_filter(&select->where.items[i], &in->frame,
                                    out.rows);
        if (!out.rows) {
            return;
        }
    }
    weir_count(&node->op->state->counters, WEIR_PASSED,
               weir_rows_count(out.rows));

    for (size_t i = 0; i < select->columns.n; i++) {
        fields[i] = weir_expr_eval(&select->columns.items[i], &in->frame,
                                   out.rows);
        out.frame.fields = fields;
    }
    out.frame.scratch += node->op->scope.n_columns;
    deliver(node, &out);
}

static void
run_node(const struct weir_node *node, const struct delivery *in)
{
    if (!node->n_offered_to_me) {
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
        weir_send_rows(in->run, node->op, &in->frame, in->rows);
        break;
    case WEIR_SOURCE:           /* Is nobody's reader. */
        break;
    }
}

void
weir_run_chunk(struct weir_run *run, weir_rows rows)
{
    struct delivery d = { run, { NULL, run->workspace->columns }, rows };

    deliver(run->source, &d);
}
