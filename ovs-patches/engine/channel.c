#include "channel.h"

void
weir_channel_header_pack(struct weir_writer *w,
                         const struct weir_channel_header *header)
{
    weir_pack_fixed(w, WEIR_CHANNEL_VERSION, 2);
    weir_pack_fixed(w, header->piece, 1);
    weir_pack_fixed(w, header->n_pieces, 1);
    weir_pack_fixed(w, header->channel, 8);
    weir_pack_fixed(w, header->series, 8);
    weir_pack_fixed(w, header->n_datagrams, 4);
    weir_pack_fixed(w, header->n_rows, 4);
}

struct weir_channel_header
weir_channel_header_unpack(struct weir_unpacker *u)
{
    struct weir_channel_header header;
    uint64_t version = weir_unpack_fixed(u, 2);

    header.piece = weir_unpack_fixed(u, 1);
    header.n_pieces = weir_unpack_fixed(u, 1);
    header.channel = weir_unpack_fixed(u, 8);
    header.series = weir_unpack_fixed(u, 8);
    header.n_datagrams = weir_unpack_fixed(u, 4);
    header.n_rows = weir_unpack_fixed(u, 4);
    u->fault |= (version != WEIR_CHANNEL_VERSION
                 || header.piece >= header.n_pieces);
    return header;
}

static void
pack_original(struct weir_writer *w, const struct weir_original *original)
{
    const char *address = (const char *) original->producer.address;

    weir_pack_text(w, original->record);
    if (weir_text_len(original->record)) {
        weir_pack_text(w, original->header);
        weir_pack_text(w, weir_text(address, address + (original->producer.ipv6
                                                        ? 16 : 4)));
        weir_pack_number(w, original->producer.port);
    }
}

static void
unpack_original(struct weir_unpacker *u, struct weir_original *original)
{
    original->record = weir_unpack_text(u);
    if (weir_text_len(original->record)) {
        original->header = weir_unpack_text(u);

        struct weir_text address = weir_unpack_text(u);
        size_t size = weir_text_len(address);

        u->fault |= size != 4 && size != 16;
        memcpy(original->producer.address, address.start, u->fault ? 0 : size);
        original->producer.ipv6 = size == 16;
        original->producer.port = weir_unpack_number(u, UINT16_MAX);
    }
}

void
weir_row_pack(struct weir_writer *w, const struct weir_lane *lane,
              const struct weir_value row[],
              const struct weir_original *original)
{
    uint64_t present = 0;

    for (size_t i = 0; i < lane->type.n; i++) {
        if (lane->type.types[i] != WEIR_NO_TYPE && !row[i].null) {
            present |= UINT64_C(1) << i;
        }
    }
    weir_pack_number(w, present);
    WEIR_FOR_EACH_BIT (i, present) {
        weir_pack_value(w, lane->type.types[i], &row[i]);
    }
    if (lane->has_originals) {
        pack_original(w, original);
    }
}

bool
weir_row_unpack(struct weir_text bytes, const struct weir_lane *lane,
                struct weir_value row[], struct weir_original *original)
{
    struct weir_unpacker u = { bytes, false };
    uint64_t present = weir_unpack_number(&u, UINT64_MAX);

    for (size_t i = 0; i < lane->type.n; i++) {
        row[i] = (present >> i & 1 && lane->type.types[i] != WEIR_NO_TYPE
                  ? weir_unpack_value(&u, lane->type.types[i]) : WEIR_NULL);
    }
    *original = (struct weir_original) { .producer.port = 0 };
    if (lane->has_originals) {
        unpack_original(&u, original);
    }
    return !u.fault && !weir_unpack_has_more(&u);
}
