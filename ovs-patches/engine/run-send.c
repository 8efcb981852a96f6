/* Encodes rows, and packs them into datagrams.
 *
 * A datagram holds only results of one incoming datagram, so a producer that
 * sends one event at a time is heard one event at a time. */

#include "run.h"

#define IPV4_OVERHEAD (20 + 8)
#define IPV6_OVERHEAD (40 + 8)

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
        const struct weir_value *value = weir_vector_at(key[i], row);

        hash = (value->null ? weir_hash_mix(~hash)
                : weir_value_hash(encode->key.items[i].result.type, value,
                                  hash));
    }
    for (size_t i = 0; i < encode->n_receivers; i++) {
        uint64_t score = weir_hash_mix(hash ^ encode->receivers[i].hash);

        if (score >= best_score) {
            best = &encode->receivers[i];
            best_score = score;
        }
    }
    return best;
}

/* Records that go as they were sent keep their datagram's header. */
static size_t
header_size(const struct weir_run *run, const struct weir_operator *op)
{
    return op->format ? 0 : run->source->op->source.framing.header_size;
}

static void
emit_parcel(struct weir_run *run, struct weir_parcel *parcel)
{
    if (!parcel->n_records) {
        return;
    }

    const struct weir_operator *op = parcel->op;
    struct weir_result result = {
        .payload = parcel->payload,
        .size = parcel->size,
        .origin = parcel->origin,
        .to = parcel->to,
        .from = &op->encode.from,
        .from_producer = op->encode.from_producer,
    };

    if (header_size(run, op)) {
        weir_framing_set_count(&run->source->op->source.framing,
                               parcel->payload, parcel->n_records);
    }
    if (run->emit(run->aux, &result)) {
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

    emit_parcel(run, parcel);
    weir_count(counters, WEIR_PASSED, parcel->sent_records);
    weir_count(counters, WEIR_DATAGRAMS, parcel->sent_datagrams);
    weir_count(counters, WEIR_BYTES, parcel->sent_bytes);
    parcel->sent_records = parcel->sent_datagrams = parcel->sent_bytes = 0;
    parcel->op = NULL;
}

/* An address always gets the same parcel, whichever operator writes to it, so
 * its results leave in order. */
static struct weir_parcel *
claim_parcel(struct weir_run *run, const struct weir_operator *op,
             const struct weir_receiver *receiver, size_t origin)
{
    size_t slot = receiver->hash % WEIR_N_PARCELS;
    struct weir_parcel *parcel = &run->workspace->parcels[slot];

    if (parcel->op && parcel->op != op) {
        release_parcel(run, parcel);
    } else if (parcel->op && (parcel->to != &receiver->endpoint
                              || parcel->origin != origin)) {
        emit_parcel(run, parcel);
    }
    parcel->op = op;
    parcel->to = &receiver->endpoint;
    parcel->origin = origin;
    run->workspace->parcels_in_use |= UINT64_C(1) << slot;
    return parcel;
}

/* Returns WEIR_PASSED, or the reason why the row was not appended. */
static enum weir_counter
append(const struct weir_run *run, struct weir_parcel *parcel,
       struct weir_outgoing *out)
{
    const struct weir_operator *op = parcel->op;
    size_t room = op->encode.mtu - (parcel->to->ipv6 ? IPV6_OVERHEAD
                                                     : IPV4_OVERHEAD);
    struct weir_writer w = { parcel->payload, parcel->payload + room, false };

    if (parcel->n_records) {
        w.pos += parcel->size;
    } else if (header_size(run, op)) {
        weir_put(&w, run->datagrams[parcel->origin].payload,
                 header_size(run, op));
    }

    out->n_non_finite = 0;
    if (!op->format) {
        struct weir_text raw = run->workspace->chunk.records[out->row].raw;

        weir_put(&w, raw.start, weir_text_len(raw));
    } else if (!op->format->encode(out, &w)) {
        return WEIR_UNENCODABLE;
    }

    if (w.overflow) {
        return WEIR_OVERSIZED;
    }
    parcel->size = w.pos - parcel->payload;
    parcel->n_records++;
    return WEIR_PASSED;
}

/* A datagram's last record may lack its newline.  If it reaches a receiver by
 * two ways, the two copies must not run into one. */
static bool
is_unterminated(const struct weir_run *run, size_t row)
{
    const struct weir_chunk *chunk = &run->workspace->chunk;
    const struct weir_datagram *origin = &run->datagrams[chunk->origins[row]];
    struct weir_text raw = chunk->records[row].raw;

    return (raw.end == origin->payload + origin->size
            && weir_text_last(raw) != '\n');
}

void
weir_send_rows(struct weir_run *run, const struct weir_operator *op,
               const struct weir_frame *frame, weir_rows rows)
{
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

        struct weir_parcel *parcel = claim_parcel(
            run, op, to, run->workspace->chunk.origins[row]);

        out.row = row;

        enum weir_counter fate = append(run, parcel, &out);

        if (fate == WEIR_OVERSIZED && parcel->n_records) {
            emit_parcel(run, parcel);
            fate = append(run, parcel, &out);
        }
        if (!op->format && is_unterminated(run, row)) {
            emit_parcel(run, parcel);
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
