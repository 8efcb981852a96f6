#ifndef WEIR_PACK_H
#define WEIR_PACK_H 1

/* Values as bytes, on their way between switches.  docs/protocol.md gives the
 * format. */

#include "value.h"

void weir_pack_fixed(struct weir_writer *, uint64_t, size_t width);
void weir_pack_number(struct weir_writer *, uint64_t);
void weir_pack_text(struct weir_writer *, struct weir_text);

/* Takes no null. */
void weir_pack_value(struct weir_writer *, enum weir_type,
                     const struct weir_value *);

/* After a fault, all reads give zeros and empty strings. */
struct weir_unpacker {
    struct weir_text rest;
    bool fault;
};

static inline bool
weir_unpack_has_more(const struct weir_unpacker *u)
{
    return !u->fault && u->rest.start < u->rest.end;
}

struct weir_text weir_unpack_bytes(struct weir_unpacker *, size_t size);
uint64_t weir_unpack_fixed(struct weir_unpacker *, size_t width);
uint64_t weir_unpack_number(struct weir_unpacker *, uint64_t max);
struct weir_text weir_unpack_text(struct weir_unpacker *);
struct weir_value weir_unpack_value(struct weir_unpacker *, enum weir_type);

#endif /* pack.h */
