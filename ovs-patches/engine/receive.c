/* The "receive" operator puts each sender's datagrams back in order, and cuts
 * them into rows.  It waits only so long for one that is missing. */

#include <inttypes.h>

#include "channel.h"
#include "machine.h"
#include "table.h"

#define MAX_SERIES 4096

/* Precedes each datagram. */
struct arrival {
    struct weir_branch branch;
    struct weir_value number;   /* Unlike the header's, it never wraps. */
};

struct series {
    struct weir_entry entry;
    int64_t next;
    uint32_t n_rows;
    struct weir_branch *held;
    struct weir_timer timer;
};

struct receive {
    struct weir_machine up;
    struct weir_table series;
    int64_t born;

    /* The work in progress. */
    struct series *current;
    struct weir_event *datagram;
    struct weir_unpacker rows;
    char joined[WEIR_ROW_HEADER + WEIR_MAX_ROW_BYTES];
};

static struct receive *
receive_of(const struct weir_machine *m)
{
    return WEIR_OWNER(m, struct receive, up);
}

static struct weir_channel_header
open_datagram(const struct weir_event *datagram, struct weir_unpacker *u)
{
    *u = (struct weir_unpacker) { weir_value_text(datagram->values), false };
    return weir_channel_header_unpack(u);
}

static struct arrival *
held_at(const struct series *series, size_t rank)
{
    return WEIR_OWNER(weir_tree_at(series->held, rank), struct arrival,
                      branch);
}

static struct weir_event *
datagram_of(struct arrival *arrival)
{
    return (struct weir_event *) (arrival + 1);
}

/* Returns false for a datagram that has come before, or was given up. */
static bool
hold(struct receive *r, struct series *series, struct weir_event *datagram)
{
    struct arrival *arrival = weir_event_prefix(&r->up, datagram);
    struct weir_unpacker u;
    int32_t ahead = (int32_t) (open_datagram(datagram, &u).n_datagrams
                               - (uint32_t) series->next);

    arrival->number = weir_integer(series->next + ahead);
    if (u.fault || ahead < 0
        || weir_tree_contains(series->held, WEIR_LONG, &arrival->number)) {
        return false;
    }
    arrival->branch.value = &arrival->number;
    weir_tree_insert(&series->held, WEIR_LONG, &arrival->branch);
    weir_event_ref(datagram);
    return true;
}

/* The caller gets the reference. */
static struct weir_event *
take_first(struct series *series)
{
    struct arrival *first = held_at(series, 0);

    weir_tree_remove(&series->held, WEIR_LONG, &first->branch);
    series->next = first->number.i + 1;
    return datagram_of(first);
}

static struct series *
add_series(struct receive *r, const struct weir_value *id)
{
    struct series *oldest = weir_entry_of(r->series.by_age.first);

    if (r->series.n_entries >= MAX_SERIES) {
        if (oldest->held) {
            return NULL;
        }
        weir_table_remove(&r->series, &r->up.arena, &oldest->entry);
    }
    if (!weir_machine_has_room(&r->up, weir_table_growth(&r->series))) {
        return NULL;
    }

    struct series *series = weir_table_add(&r->series, &r->up.arena, id, 0);

    series->timer.branch.serial = id->i;
    return series;
}

static enum weir_counter
accept(struct weir_machine *m, struct weir_event *datagram)
{
    struct receive *r = receive_of(m);
    struct weir_unpacker u;
    struct weir_channel_header header = open_datagram(datagram, &u);
    struct weir_value id = weir_integer((int64_t) header.series);
    struct series *series = weir_table_find(&r->series, &id);

    if (!series) {
        series = add_series(r, &id);
        if (!series) {
            return WEIR_STATE_FULL;
        }

        /* What was sent before this operator existed is no loss of its own. */
        if ((int64_t) (header.series >> WEIR_SERIES_RANDOM_BITS) < r->born) {
            series->next = header.n_datagrams;
            series->n_rows = header.n_rows;
        }
    }
    weir_table_touch(&r->series, &series->entry, m->now);
    r->current = series;
    return hold(r, series, datagram) ? WEIR_ABSORBED : WEIR_LATE;
}

static void
join_pieces(struct receive *r, size_t n_pieces)
{
    struct weir_writer w = { r->joined, r->joined + sizeof r->joined, false };

    while (n_pieces--) {
        struct weir_event *piece = take_first(r->current);
        struct weir_unpacker u;

        open_datagram(piece, &u);
        weir_put(&w, u.rest.start, weir_text_len(u.rest));
        weir_event_unref(&r->up, piece);
    }
    r->rows = (struct weir_unpacker) {
        weir_text(r->joined, w.pos), w.overflow,
    };
}

static void
revisit(struct weir_machine *m, struct weir_timer *timer)
{
    receive_of(m)->current = WEIR_OWNER(timer, struct series, timer);
}

/* Returns false if the series has nothing, or has to wait. */
static bool
take_next(struct receive *r)
{
    struct series *series = r->current;
    struct arrival *first = held_at(series, 0);

    if (!first) {
        weir_timer_stop(&r->up, &series->timer);
        return false;
    }

    struct weir_unpacker u;
    struct weir_channel_header header = open_datagram(datagram_of(first), &u);
    const struct arrival *last = held_at(series, header.n_pieces - 1);
    bool is_whole = (!header.piece && last
                     && last->number.i - first->number.i < header.n_pieces);
    int64_t due = datagram_of(first)->time + r->up.tuning.patience;

    if ((!is_whole || first->number.i != series->next) && r->up.now < due
        && weir_machine_may_grow(&r->up)) {
        weir_timer_start(&r->up, &series->timer, due, revisit);
        return false;
    } else if (!is_whole) {
        weir_event_unref(&r->up, take_first(series));
        return true;
    }

    int32_t n_lost = (int32_t) (header.n_rows - series->n_rows);

    weir_count(r->up.counters, WEIR_LOST, n_lost > 0 ? n_lost : 0);
    series->n_rows = header.n_rows;
    if (header.n_pieces > 1) {
        join_pieces(r, header.n_pieces);
    } else {
        r->datagram = take_first(series);
        r->rows = u;
    }
    return true;
}

static void
emit_one(struct receive *r)
{
    uint64_t size = weir_unpack_fixed(&r->rows, 2);
    struct weir_value row[WEIR_N_RECEIVED];

    row[WEIR_RECEIVED_STARTS] = weir_integer(size > WEIR_MAX_ROW_BYTES);
    row[WEIR_RECEIVED_TAG] = weir_integer(
        (int64_t) weir_unpack_fixed(&r->rows, 4));
    row[WEIR_RECEIVED_BYTES] = weir_string(
        weir_unpack_bytes(&r->rows, size & WEIR_MAX_ROW_BYTES));
    if (!r->rows.fault) {
        r->current->n_rows++;
        weir_machine_emit(&r->up, row, NULL);
    }
}

static bool
resume(struct weir_machine *m)
{
    struct receive *r = receive_of(m);

    if (weir_unpack_has_more(&r->rows)) {
        emit_one(r);
        return true;
    }
    weir_event_unref(m, r->datagram);
    r->datagram = NULL;
    if (r->current && take_next(r)) {
        return true;
    }
    r->current = NULL;
    return false;
}

static void
start(struct weir_machine *m)
{
    receive_of(m)->born = m->now;
}

static bool
verify(struct weir_machine *m, const struct weir_sexp *sexp WEIR_UNUSED,
       struct weir_verifier *v WEIR_UNUSED)
{
    struct receive *r = receive_of(m);

    m->n_inputs = 1;
    m->inputs[0] = (struct weir_row_type) { 1, { WEIR_STRING } };
    m->output = (struct weir_row_type) {
        WEIR_N_RECEIVED, { WEIR_LONG, WEIR_STRING, WEIR_BOOLEAN },
    };
    m->prefix = sizeof(struct arrival);
    r->series.key.type = (struct weir_row_type) { 1, { WEIR_LONG } };
    weir_table_init(&r->series, sizeof(struct series));
    m->growth = weir_table_entry_growth(&r->series);
    return true;
}

static size_t
count_keys(const struct weir_machine *m)
{
    return receive_of(m)->series.n_entries;
}

static void
export(const struct weir_machine *m, FILE *out)
{
    const struct receive *r = receive_of(m);

    fputs("\nborn", out);
    weir_write_integer(out, r->born);
    for (const struct weir_link *p = r->series.by_age.first; p; p = p->next) {
        const struct series *series = weir_entry_of(p);

        fputs("\nseries", out);
        weir_write_integer(out, series->entry.key->i);
        weir_write_integer(out, (uint32_t) series->next);
        weir_write_integer(out, series->n_rows);
        for (size_t i = 0; i < weir_tree_size(series->held); i++) {
            fputs("\nheld", out);
            weir_write_event(out, m->inputs, datagram_of(held_at(series, i)));
        }
    }
}

static void
import_held(struct receive *r, struct series *series, struct weir_reader *in)
{
    while (weir_read_line(in, "held")) {
        struct weir_event *held = weir_read_event(&r->up, in, r->up.inputs);

        weir_read_check(in, held && !held->values->null
                            && hold(r, series, held), "a datagram is wrong");
        weir_event_unref(&r->up, held);
    }
    if (series->held) {
        weir_timer_start(&r->up, &series->timer, r->up.now, revisit);
    }
}

static void
import(struct weir_machine *m, struct weir_reader *in)
{
    struct receive *r = receive_of(m);

    weir_read_check(in, weir_read_line(in, "born"), "a line is wrong");
    r->born = weir_read_time(in);
    while (weir_read_line(in, "series")) {
        struct weir_value id = weir_integer(weir_read_integer(in, INT64_MIN,
                                                              INT64_MAX));
        struct series *series = (weir_table_find(&r->series, &id) ? NULL
                                 : add_series(r, &id));

        if (weir_read_check(in, series, "a series is wrong") && series) {
            series->next = weir_read_integer(in, 0, UINT32_MAX);
            series->n_rows = weir_read_integer(in, 0, UINT32_MAX);
            import_held(r, series, in);
        }
    }
}

void
weir_receive_write_positions(const struct weir_machine *m, uint64_t id,
                             FILE *out)
{
    const struct receive *r = receive_of(m);

    for (const struct weir_link *p = r->series.by_age.first; p; p = p->next) {
        const struct series *series = weir_entry_of(p);
        bool unfinished = series == r->current;

        fprintf(out, "received 0x%"PRIx64" 0x%"PRIx64" %"PRIu32"\n", id,
                (uint64_t) series->entry.key->i,
                (uint32_t) (series->next - unfinished));
    }
}

const struct weir_machine_class weir_receive_class = {
    .size = sizeof(struct receive),
    .takes_datagrams = true,
    .verify = verify,
    .start = start,
    .accept = accept,
    .resume = resume,
    .count_keys = count_keys,
    .export = export,
    .import = import,
};
