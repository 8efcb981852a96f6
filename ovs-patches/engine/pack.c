#include "pack.h"

#define MORE 0x80

void
weir_pack_fixed(struct weir_writer *w, uint64_t n, size_t width)
{
    while (width--) {
        weir_put_char(w, (char) (n >> (8 * width)));
    }
}

void
weir_pack_number(struct weir_writer *w, uint64_t n)
{
    for (; n >= MORE; n >>= 7) {
        weir_put_char(w, (char) (n | MORE));
    }
    weir_put_char(w, (char) n);
}

void
weir_pack_text(struct weir_writer *w, struct weir_text text)
{
    weir_pack_number(w, weir_text_len(text));
    if (weir_text_len(text)) {
        weir_put(w, text.start, weir_text_len(text));
    }
}

/* An integer's sign goes in its lowest bit, so that small ones are short. */
void
weir_pack_value(struct weir_writer *w, enum weir_type type,
                const struct weir_value *value)
{
    if (type == WEIR_STRING) {
        weir_pack_text(w, weir_value_text(value));
    } else if (weir_type_is_real(type)) {
        weir_pack_fixed(w, value->i, sizeof value->d);
    } else {
        weir_pack_number(w, ((uint64_t) value->i << 1)
                            ^ (value->i < 0 ? UINT64_MAX : 0));
    }
}

struct weir_text
weir_unpack_bytes(struct weir_unpacker *u, size_t size)
{
    const char *start = u->rest.start;

    u->fault |= size > weir_text_len(u->rest);
    if (!u->fault) {
        u->rest.start += size;
    }
    return weir_text(start, u->rest.start);
}

uint64_t
weir_unpack_fixed(struct weir_unpacker *u, size_t width)
{
    struct weir_text bytes = weir_unpack_bytes(u, width);
    uint64_t n = 0;

    for (const char *p = bytes.start; p < bytes.end; p++) {
        n = n << 8 | (uint8_t) *p;
    }
    return n;
}

uint64_t
weir_unpack_number(struct weir_unpacker *u, uint64_t max)
{
    uint64_t byte = MORE;
    uint64_t n = 0;

    for (int shift = 0; byte & MORE && shift < 64; shift += 7) {
        byte = weir_unpack_fixed(u, 1);
        n |= byte % MORE << shift;
    }
    u->fault |= byte & MORE || n > max;
    return u->fault ? 0 : n;
}

struct weir_text
weir_unpack_text(struct weir_unpacker *u)
{
    return weir_unpack_bytes(u, weir_unpack_number(u, WEIR_MAX_PAYLOAD));
}

struct weir_value
weir_unpack_value(struct weir_unpacker *u, enum weir_type type)
{
    if (type == WEIR_STRING) {
        return weir_string(weir_unpack_text(u));
    } else if (weir_type_is_real(type)) {
        return weir_integer((int64_t) weir_unpack_fixed(u, sizeof(double)));
    }

    uint64_t n = weir_unpack_number(u, type == WEIR_LONG ? UINT64_MAX
                                       : UINT32_MAX);

    return weir_integer(type == WEIR_BOOLEAN ? n != 0
                        : (int64_t) (n & 1 ? ~(n >> 1) : n >> 1));
}
