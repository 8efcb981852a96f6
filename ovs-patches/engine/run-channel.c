/* Sends rows to other switches, and takes theirs in. */

#include <stdlib.h>

#include "run.h"

#define OVERHEAD (20 + 8 + WEIR_CHANNEL_HEADER)

/* A datagram has up to one row for each seven bytes, and each takes a step. */
#define BYTES_PER_STEP 4

/* Labels lead the way, so these addresses are only there to make it UDP. */
static const struct weir_endpoint everywhere = {
    .address = { 169, 254, 87, 69 }, .port = 9870,
};

static bool
emit_to(struct weir_run *run, uint64_t label, size_t origin,
        const char *payload, size_t size)
{
    return run->emit(run->aux, &(struct weir_result) {
        payload, size, origin, &everywhere, &everywhere, label,
    });
}

/* Returns the header of the next of a sender's datagrams. */
static struct weir_channel_header
reserve(const struct weir_run *run, const struct weir_operator *op,
        size_t n_rows, size_t n_pieces)
{
    struct weir_state *state = op->state;
    uint64_t series = atomic_load(&state->series);

    if (WEIR_UNLIKELY(!series)) {
        atomic_compare_exchange_strong(
            &state->series, &series,
            (uint64_t) run->now << WEIR_SERIES_RANDOM_BITS | op->send.random);
        series = atomic_load(&state->series);
    }

    uint64_t position = atomic_fetch_add(&state->position,
                                         (uint64_t) n_rows << 32 | n_pieces);

    return (struct weir_channel_header) {
        0, n_pieces, op->send.channel, series, position, position >> 32,
    };
}

static bool
emit_piece(struct weir_run *run, struct weir_parcel *parcel,
           const struct weir_channel_header *header)
{
    const struct weir_send *send = &parcel->op->send;
    struct weir_writer w = {
        parcel->payload, parcel->payload + WEIR_CHANNEL_HEADER, false,
    };
    bool ok = true;

    weir_channel_header_pack(&w, header);
    for (size_t i = 0; i < send->n_labels; i++) {
        ok &= emit_to(run, send->labels[i], parcel->origin, parcel->payload,
                      parcel->size);
    }
    return ok;
}

bool
weir_emit_to_channel(struct weir_run *run, struct weir_parcel *parcel)
{
    struct weir_channel_header header = reserve(run, parcel->op,
                                                parcel->n_records, 1);

    return emit_piece(run, parcel, &header);
}

/* 'parcel' is empty. */
static void
send_in_pieces(struct weir_run *run, struct weir_parcel *parcel,
               struct weir_text row, size_t room)
{
    struct weir_channel_header header = reserve(
        run, parcel->op, 1, (weir_text_len(row) + room - 1) / room);
    bool ok = true;

    for (; row.start < row.end; header.piece++, header.n_datagrams++) {
        size_t size = weir_text_len(row) < room ? weir_text_len(row) : room;

        memcpy(parcel->payload + WEIR_CHANNEL_HEADER, row.start, size);
        row.start += size;
        parcel->size = WEIR_CHANNEL_HEADER + size;
        parcel->sent_datagrams++;
        parcel->sent_bytes += parcel->size;
        ok &= emit_piece(run, parcel, &header);
    }
    weir_count(&parcel->op->state->counters, ok ? WEIR_PASSED : WEIR_NO_BUFFER,
               1);
}

static const struct weir_lane *
find_lane(const struct weir_operator *op, uint64_t input)
{
    size_t low = 0;

    for (size_t high = op->n_inputs - 1; low < high;) {
        size_t middle = (low + high) / 2;

        if (op->inputs[middle] < input) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &op->send.lanes[low];
}

/* Returns an empty text if the row is too long. */
static struct weir_text
pack_row(const struct weir_lane *lane, const struct weir_delivery *d,
         size_t row, bool starts_datagram)
{
    char *start = d->run->workspace->packed_row;
    struct weir_writer head = { start, start + WEIR_ROW_HEADER, false };
    struct weir_writer w = { head.end, head.end + WEIR_MAX_ROW_BYTES, false };
    struct weir_value values[WEIR_MAX_FIELDS];
    struct weir_original room;

    for (size_t i = 0; i < lane->type.n; i++) {
        values[i] = (lane->type.types[i] == WEIR_NO_TYPE ? WEIR_NULL
                     : *weir_vector_at(d->frame.fields[i], row));
    }
    weir_row_pack(&w, lane, values, lane->has_originals
                                    ? weir_find_original(d, row, &room)
                                    : NULL);
    weir_pack_fixed(&head, (w.pos - head.end)
                           | (starts_datagram ? WEIR_ROW_STARTS_DATAGRAM : 0),
                    2);
    weir_pack_fixed(&head, lane->tag, 4);
    return weir_text(start, w.overflow ? start : w.pos);
}

/* Rows of many datagrams travel together.  A flag on the first of each lets an
 * encoder tell them apart again. */
void
weir_send_to_channel(const struct weir_operator *op,
                     const struct weir_delivery *d)
{
    const struct weir_lane *lane = find_lane(op, d->from->op->id);
    const size_t room = op->send.mtu - OVERHEAD;
    struct weir_run *run = d->run;

    if (WEIR_UNLIKELY(!op->send.n_labels)) {
        weir_count(&op->state->counters, WEIR_NO_SINK,
                   weir_rows_count(d->rows));
        return;
    }

    struct weir_parcel *parcel = weir_parcel_claim(run, op, op->id);

    WEIR_FOR_EACH_BIT (row, d->rows) {
        size_t origin = run->workspace->chunk.origins[row];
        struct weir_text bytes = pack_row(
            lane, d, row, parcel->origin != origin || !parcel->n_records
                          || parcel->n_relayed != run->n_relayed);
        size_t size = weir_text_len(bytes);

        if (parcel->size + size > WEIR_CHANNEL_HEADER + room) {
            weir_parcel_emit(run, parcel);
        }
        parcel->origin = origin;
        parcel->n_relayed = run->n_relayed;
        if (WEIR_UNLIKELY(!size)) {
            weir_count(&op->state->counters, WEIR_OVERSIZED, 1);
        } else if (WEIR_UNLIKELY(size > room)) {
            send_in_pieces(run, parcel, bytes, room);
        } else {
            if (!parcel->n_records++) {
                parcel->size = WEIR_CHANNEL_HEADER;
            }
            memcpy(parcel->payload + parcel->size, bytes.start, size);
            parcel->size += size;
        }
    }
}

/* An operator with state sends one row at a time. */
void
weir_run_lane(const struct weir_node *node, const struct weir_delivery *in)
{
    const struct weir_vector *received = in->frame.fields;
    const struct weir_lane *lane = node->op->lane;
    struct weir_counters *counters = &node->op->state->counters;
    struct weir_value row[WEIR_MAX_FIELDS];
    struct weir_delivery out = *in;
    struct weir_original original;

    if (received[WEIR_RECEIVED_TAG].values->i != lane->tag) {
        weir_count(counters, WEIR_FILTERED, 1);
    } else if (!weir_row_unpack(
                   weir_value_text(received[WEIR_RECEIVED_BYTES].values),
                   lane, row, &original)) {
        weir_count(counters, WEIR_MALFORMED, 1);
    } else {
        weir_count(counters, WEIR_PASSED, 1);
        in->run->n_relayed += received[WEIR_RECEIVED_STARTS].values->i;
        out.original = &original;
        weir_deliver_row(node, out, row);
    }
}

static int
compare_id_to_reader(const void *id_, const void *reader)
{
    uint64_t other = (*(const struct weir_node *const *) reader)->op->id;
    const uint64_t *id = id_;

    return (*id > other) - (*id < other);
}

/* An operator that has left keeps each datagram, in case that it has to come
 * back, and sends a copy after itself. */
static enum weir_counter
take_datagram(struct weir_run *run, size_t index)
{
    const struct weir_datagram *datagram = &run->datagrams[index];
    struct weir_text text = weir_text(datagram->payload,
                                      datagram->payload + datagram->size);
    struct weir_unpacker u = { text, false };
    uint64_t channel = weir_channel_header_unpack(&u).channel;
    const struct weir_node *const *reader = bsearch(
        &channel, run->source->readers, run->source->n_readers,
        sizeof(struct weir_node *), compare_id_to_reader);

    if (u.fault || !reader) {
        return u.fault ? WEIR_MALFORMED : WEIR_UNMATCHED;
    }

    struct weir_machine *m = (*reader)->op->machine;
    const struct weir_value value = weir_string(text);

    if (WEIR_UNLIKELY(!weir_lock(&m->mutex))) {
        return WEIR_NO_BUFFER;
    }

    uint64_t label = m->forwarding_label;

    run->workspace->chunk.origins[0] = index;
    weir_machine_offer(m, 0, run->now, &value, NULL);
    weir_advance(*reader, &(struct weir_delivery) {
        .run = run, .frame.scratch = run->workspace->columns, .time = run->now,
    }, 0, datagram->size / BYTES_PER_STEP);
    weir_machine_unlock(m);
    return (!label || emit_to(run, label, index, text.start, datagram->size)
            ? WEIR_PASSED : WEIR_NO_BUFFER);
}

void
weir_run_inbox(struct weir_run *run, size_t n)
{
    const struct weir_node *inbox = run->source;
    struct weir_counters *counters = &inbox->op->state->counters;
    bool locked = n && inbox->is_ordered && weir_lock(&inbox->clock->mutex);

    weir_count(counters, WEIR_IN, n);
    for (size_t i = 0; i < n; i++) {
        struct weir_datagram *datagram = &run->datagrams[i];

        datagram->consumed = true;
        weir_count(counters, datagram->status != WEIR_IN ? datagram->status
                             : datagram->size > WEIR_MAX_PAYLOAD
                             ? WEIR_OVERSIZED : take_datagram(run, i), 1);
    }
    weir_send_rest(run);
    if (locked) {
        pthread_mutex_unlock(&inbox->clock->mutex);
    }
}
