/* Encodes rows, and packs them into datagrams.
 *
 * A datagram holds only results of one incoming datagram, or of timers, so a
 * producer that sends one event at a time is heard one event at a time. */

#include "run.h"

#define IPV4_OVERHEAD (20 + 8)
#define IPV6_OVERHEAD (40 + 8)

/* Turns an even lot into one that wins in proportion to a weight.  The bits of
 * positive doubles have the order of their values. */
static uint64_t
weigh(uint64_t lot, double weight)
{
    double share = ((double) (lot >> 12) + 0.5) / (UINT64_C(1) << 52);

    return weir_real(weight / -log(share)).i;
}

/* Rendezvous hashing: a key goes to the receiver that scores highest for it,
 * so removing a receiver moves only that receiver's keys. */
static const struct weir_receiver *
choose_receiver(const struct weir_encode *encode,
                const struct weir_vector key[], size_t n_keys, size_t row)
{
    const struct weir_receiver *best = encode->receivers;
    uint64_t best_score = 0;
    uint64_t hash = 0;

    if (encode->n_receivers == 1) {
        return best;
    }
    for (size_t i = 0; i < n_keys; i++) {
        hash = weir_key_hash(encode->key.items[i].result.type,
                             weir_vector_at(key[i], row), hash);
    }
    for (size_t i = 0; i < encode->n_receivers; i++) {
        uint64_t score = weir_hash_mix(hash ^ encode->receivers[i].hash);

        if (encode->receivers[i].weight > 0) {
            score = weigh(score, encode->receivers[i].weight);
        }
        if (score >= best_score) {
            best = &encode->receivers[i];
            best_score = score;
        }
    }
    return best;
}

static bool
emit_to_sink(struct weir_run *run, struct weir_parcel *parcel)
{
    struct weir_result result = {
        .payload = parcel->payload,
        .size = parcel->size,
        .origin = parcel->origin,
        .to = &parcel->to->endpoint,
        .label = parcel->to->label,
        .from = parcel->from,
    };

    if (parcel->is_framed) {
        weir_framing_set_count(&run->source->op->source.framing,
                               parcel->payload, parcel->n_records);
    }
    return run->emit(run->aux, &result);
}

void
weir_parcel_emit(struct weir_run *run, struct weir_parcel *parcel)
{
    const struct weir_operator *op = parcel->op;

    if (!parcel->n_records) {
        return;
    } else if (op->kind == WEIR_SEND ? weir_emit_to_channel(run, parcel)
                                     : emit_to_sink(run, parcel)) {
        parcel->sent_records += parcel->n_records;
        parcel->sent_datagrams++;
        parcel->sent_bytes += parcel->size;
    } else {
        weir_count(&op->state->counters, WEIR_NO_BUFFER, parcel->n_records);
    }
    parcel->n_records = 0;
}

static void
release_parcel(struct weir_run *run, struct weir_parcel *parcel)
{
    struct weir_counters *counters = &parcel->op->state->counters;

    weir_parcel_emit(run, parcel);
    weir_count(counters, WEIR_PASSED, parcel->sent_records);
    weir_count(counters, WEIR_DATAGRAMS, parcel->sent_datagrams);
    weir_count(counters, WEIR_BYTES, parcel->sent_bytes);
    parcel->sent_records = parcel->sent_datagrams = parcel->sent_bytes = 0;
    if (parcel->op->kind == WEIR_SEND) {
        atomic_fetch_sub(&parcel->op->state->n_parcels, 1);
    }
    parcel->op = NULL;
}

struct weir_parcel *
weir_parcel_claim(struct weir_run *run, const struct weir_operator *op,
                  uint64_t hash)
{
    size_t slot = hash % WEIR_N_PARCELS;
    struct weir_parcel *parcel = &run->workspace->parcels[slot];

    if (parcel->op != op) {
        if (parcel->op) {
            release_parcel(run, parcel);
        }
        if (op->kind == WEIR_SEND) {
            atomic_fetch_add(&op->state->n_parcels, 1);
        }
        parcel->op = op;
        run->workspace->parcels_in_use |= UINT64_C(1) << slot;
    }
    return parcel;
}

/* Finds what a row stands for, and returns whether its datagram ends with it.
 * A datagram's last record may lack its newline.  If it reaches a receiver by
 * two ways, the two copies must not run into one. */
static bool
find_record(const struct weir_delivery *d, size_t row,
            struct weir_text *header, struct weir_text *record)
{
    if (d->original) {
        *header = d->original->header;
        *record = d->original->record;
        return (weir_text_len(*header) || !weir_text_len(*record)
                || weir_text_last(*record) != '\n');
    }

    const struct weir_chunk *chunk = &d->run->workspace->chunk;
    const struct weir_datagram *origin
        = &d->run->datagrams[chunk->origins[row]];

    *header = weir_text(origin->payload, origin->payload
                        + d->run->source->op->source.framing.header_size);
    *record = chunk->records[row].raw;
    return (record->end == origin->payload + origin->size
            && weir_text_last(*record) != '\n');
}

static const struct weir_endpoint *
choose_sender(const struct weir_encode *encode, const struct weir_delivery *d,
              size_t origin)
{
    const struct weir_endpoint *producer
        = (!encode->from_producer ? NULL
           : !d->original ? &d->run->datagrams[origin].producer
           : weir_text_len(d->original->record) ? &d->original->producer
           : NULL);

    return (producer && producer->ipv6 == encode->from.ipv6 ? producer
            : &encode->from);
}

/* An address always gets the same parcel, whichever operator writes to it, so
 * its results leave in order. */
static struct weir_parcel *
claim_parcel(const struct weir_operator *op, const struct weir_delivery *d,
             const struct weir_receiver *receiver, size_t row)
{
    struct weir_run *run = d->run;
    size_t origin = run->workspace->chunk.origins[row];
    struct weir_parcel *parcel = weir_parcel_claim(run, op, receiver->hash);
    const struct weir_endpoint *from = choose_sender(&op->encode, d, origin);

    if (parcel->n_records
        && (parcel->to != receiver || parcel->origin != origin
            || parcel->n_relayed != run->n_relayed
            || !weir_same_endpoint(parcel->from, from)
            || (d->original
                ? parcel->is_framed || weir_text_len(d->original->header)
                : parcel->from == &parcel->producer))) {
        weir_parcel_emit(run, parcel);
    }
    if (d->original) {
        parcel->producer = *from;
        from = &parcel->producer;
    }
    parcel->to = receiver;
    parcel->from = from;
    parcel->origin = origin;
    parcel->n_relayed = run->n_relayed;
    return parcel;
}

/* Returns WEIR_PASSED, or the reason why the row was not appended. */
static enum weir_counter
append(struct weir_parcel *parcel, struct weir_outgoing *out,
       struct weir_text header, struct weir_text record)
{
    const struct weir_operator *op = parcel->op;
    size_t room = op->encode.mtu - (op->encode.from.ipv6 ? IPV6_OVERHEAD
                                                     : IPV4_OVERHEAD);
    struct weir_writer w = { parcel->payload, parcel->payload + room, false };

    if (parcel->n_records) {
        w.pos += parcel->size;
    } else if (weir_text_len(header)) {
        weir_put(&w, header.start, weir_text_len(header));
    }

    out->n_non_finite = 0;
    if (op->format ? !op->format->encode(out, &w) : !weir_text_len(record)) {
        return WEIR_UNENCODABLE;
    } else if (!op->format) {
        weir_put(&w, record.start, weir_text_len(record));
    }

    if (w.overflow) {
        return WEIR_OVERSIZED;
    }
    parcel->size = w.pos - parcel->payload;
    parcel->n_records++;
    return WEIR_PASSED;
}

WEIR_HOT void
weir_send_rows(const struct weir_operator *op, const struct weir_delivery *d)
{
    const struct weir_frame *frame = &d->frame;
    const weir_rows rows = d->rows;
    const struct weir_encode *encode = &op->encode;
    struct weir_vector vectors[WEIR_MAX_OUTPUTS], key[WEIR_MAX_FIELDS];
    const size_t n_keys = encode->key.n;
    struct weir_outgoing out = {
        .outputs = encode->outputs, .vectors = vectors, .n = encode->n_outputs,
        .separator = encode->separator,
    };

    for (size_t i = 0; i < encode->n_outputs; i++) {
        vectors[i] = weir_expr_eval(&encode->outputs[i].expr, frame, rows);
    }
    for (size_t i = 0; i < n_keys; i++) {
        key[i] = weir_expr_eval(&encode->key.items[i], frame, rows);
    }

    WEIR_FOR_EACH_BIT (row, rows) {
        const struct weir_receiver *to = choose_receiver(encode, key, n_keys,
                                                         row);

        if (WEIR_UNLIKELY(to->unreachable)) {
            weir_count(&op->state->counters, WEIR_NO_SINK, 1);
            continue;
        }

        struct weir_parcel *parcel = claim_parcel(op, d, to, row);
        struct weir_text header = { NULL, NULL }, record = { NULL, NULL };
        bool is_last = !op->format && find_record(d, row, &header, &record);

        out.row = row;
        parcel->is_framed = weir_text_len(header) && !d->original;

        enum weir_counter fate = append(parcel, &out, header, record);

        if (fate == WEIR_OVERSIZED && parcel->n_records) {
            weir_parcel_emit(d->run, parcel);
            fate = append(parcel, &out, header, record);
        }
        if (is_last) {
            weir_parcel_emit(d->run, parcel);
        }
        weir_count(&op->state->counters, fate, fate != WEIR_PASSED);
        weir_count(&op->state->counters, WEIR_NON_FINITE, out.n_non_finite);
    }
}

void
weir_send_rest(struct weir_run *run)
{
    WEIR_FOR_EACH_BIT (slot, run->workspace->parcels_in_use) {
        release_parcel(run, &run->workspace->parcels[slot]);
    }
    run->workspace->parcels_in_use = 0;
}
