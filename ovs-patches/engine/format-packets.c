/* The headers of Ethernet frames.  Every frame is one event, and what it lacks
 * or has only a part of is null. */

#include <sys/socket.h>
#include <netinet/in.h>
#include <arpa/inet.h>

#include "format.h"

/* What a field's "at" stands for. */
enum header_field {
    SOURCE, DESTINATION, PROTOCOL, SOURCE_PORT, DESTINATION_PORT, LENGTH,
    TCP_FLAGS, SYN, ACK, FIN, RST, ETHER_TYPE, VLAN, TIME,
    N_HEADER_FIELDS
};

enum {
    TYPE_IPV4 = 0x0800,
    TYPE_IPV6 = 0x86dd,
    TYPE_VLAN = 0x8100,
    TYPE_OUTER_VLAN = 0x88a8,
};

#define MAX_TAGS 2
#define MAX_EXTENSIONS 8

/* Each number is -1 if it is missing. */
struct headers {
    const uint8_t *addresses;   /* The source, and then the destination. */
    int32_t numbers[N_HEADER_FIELDS];
};

static inline int32_t
load16(const uint8_t *p)
{
    return p[0] << 8 | p[1];
}

static inline void
parse_transport(const uint8_t *p, ptrdiff_t size, int32_t numbers[])
{
    int32_t protocol = numbers[PROTOCOL];

    if (size >= 4 && (protocol == IPPROTO_TCP || protocol == IPPROTO_UDP
                      || protocol == IPPROTO_SCTP)) {
        numbers[SOURCE_PORT] = load16(p);
        numbers[DESTINATION_PORT] = load16(p + 2);
    }
    if (size >= 14 && protocol == IPPROTO_TCP) {
        numbers[TCP_FLAGS] = load16(p + 12) & 0xfff;
    }
}

static inline void
parse_ipv4(const uint8_t *p, ptrdiff_t size, struct headers *h)
{
    if (size < 20 || p[0] < 0x45 || p[0] > 0x4f) {
        return;
    }

    ptrdiff_t header_size = (ptrdiff_t) (p[0] & 0xf) * 4;
    ptrdiff_t total = load16(p + 2) < size ? load16(p + 2) : size;

    h->addresses = p + 12;
    h->numbers[PROTOCOL] = p[9];
    if (!(load16(p + 6) & 0x1fff) && header_size < total) {
        parse_transport(p + header_size, total - header_size, h->numbers);
    }
}

static bool
is_extension(int32_t next)
{
    return (next == IPPROTO_HOPOPTS || next == IPPROTO_ROUTING
            || next == IPPROTO_FRAGMENT || next == IPPROTO_DSTOPTS);
}

static void
parse_ipv6(const uint8_t *p, ptrdiff_t size, struct headers *h)
{
    ptrdiff_t at = 40;

    if (size < at || p[0] >> 4 != 6) {
        return;
    }

    ptrdiff_t total = at + load16(p + 4) < size ? at + load16(p + 4) : size;
    int32_t next = p[6];

    h->addresses = p + 8;
    for (int i = 0;
         i < MAX_EXTENSIONS && is_extension(next) && at + 8 <= total; i++) {
        const uint8_t *extension = p + at;

        at += (next != IPPROTO_FRAGMENT ? 8 + 8 * extension[1]
               : load16(extension + 2) >> 3 ? total : 8);
        next = extension[0];
    }
    h->numbers[PROTOCOL] = next;
    if (at < total) {
        parse_transport(p + at, total - at, h->numbers);
    }
}

static inline void
parse_frame(struct weir_text frame, struct headers *h)
{
    const uint8_t *p = (const uint8_t *) frame.start;
    ptrdiff_t size = frame.end - frame.start;
    ptrdiff_t at = 14;
    int32_t type = size >= at ? load16(p + at - 2) : -1;

    h->addresses = NULL;
    memset(h->numbers, -1, sizeof h->numbers);
    h->numbers[LENGTH] = (int32_t) size;
    for (int i = 0; WEIR_UNLIKELY(type == TYPE_VLAN || type == TYPE_OUTER_VLAN)
                    && i < MAX_TAGS && at + 4 <= size; i++, at += 4) {
        h->numbers[VLAN] = i ? h->numbers[VLAN] : load16(p + at) & 0xfff;
        type = load16(p + at + 2);
    }
    h->numbers[ETHER_TYPE] = type;
    if (WEIR_LIKELY(type == TYPE_IPV4)) {
        parse_ipv4(p + at, size - at, h);
    } else if (type == TYPE_IPV6) {
        parse_ipv6(p + at, size - at, h);
    }
}

/* Each byte's digits and a dot. */
#define OCTET(N)                                                            \
    {                                                                       \
        {                                                                   \
            '0' + ((N) >= 100 ? (N) / 100 : (N) >= 10 ? (N) / 10 : (N)),    \
            (N) < 10 ? '.' : '0' + ((N) >= 100 ? (N) / 10 : (N)) % 10,      \
            (N) < 100 ? '.' : '0' + (N) % 10,                               \
            '.',                                                            \
        }, 2 + ((N) >= 10) + ((N) >= 100)                                   \
    }
#define OCTETS_4(N) OCTET(N), OCTET((N) + 1), OCTET((N) + 2), OCTET((N) + 3)
#define OCTETS_16(N) \
    OCTETS_4(N), OCTETS_4((N) + 4), OCTETS_4((N) + 8), OCTETS_4((N) + 12)
#define OCTETS_64(N) \
    OCTETS_16(N), OCTETS_16((N) + 16), OCTETS_16((N) + 32), OCTETS_16((N) + 48)

static const struct {
    char text[4];
    uint32_t len;
} octets[256] = {
    OCTETS_64(0), OCTETS_64(64), OCTETS_64(128), OCTETS_64(192),
};

/* 'out' has room for INET6_ADDRSTRLEN bytes.  Returns the text's end. */
static inline char *
write_address(const struct headers *h, size_t index, char *out)
{
    if (WEIR_UNLIKELY(h->numbers[ETHER_TYPE] == TYPE_IPV6)) {
        inet_ntop(AF_INET6, h->addresses + 16 * index, out, INET6_ADDRSTRLEN);
        return out + strlen(out);
    }
    for (size_t i = 0; i < 4; i++) {
        uint8_t octet = h->addresses[4 * index + i];

        memcpy(out, octets[octet].text, sizeof octets[octet].text);
        out += octets[octet].len;
    }
    return out - 1;
}

static inline void
store_addresses(const struct headers all[], weir_rows rows, size_t index,
                struct weir_value values[], struct weir_writer *spare)
{
    char *pos = spare->pos;

    WEIR_FOR_EACH_BIT (row, rows) {
        char *start = pos;

        pos = all[row].addresses ? write_address(&all[row], index, pos) : pos;
        values[row] = weir_string(weir_text(start, pos));
        values[row].null = !all[row].addresses;
    }
    spare->pos = pos;
}

static inline void
store_column(const struct weir_field *field, const struct headers all[],
             weir_rows rows, struct weir_row *out)
{
    static const int flags[N_HEADER_FIELDS] = {
        [FIN] = 0x01, [SYN] = 0x02, [RST] = 0x04, [ACK] = 0x10,
    };
    struct weir_value *values = out->columns[field->index].values;
    const int at = field->at;

    if (at <= DESTINATION) {
        store_addresses(all, rows, at, values, out->spare);
    } else if (at == TIME) {
        WEIR_FOR_EACH_BIT (row, rows) {
            values[row] = weir_integer(out->now);
        }
    } else if (flags[at]) {
        WEIR_FOR_EACH_BIT (row, rows) {
            int32_t bits = all[row].numbers[TCP_FLAGS];

            values[row] = weir_integer(bits > 0 && bits & flags[at]);
        }
    } else {
        WEIR_FOR_EACH_BIT (row, rows) {
            int32_t number = all[row].numbers[at];

            values[row] = (struct weir_value) {
                .i = number, .null = number < 0,
            };
        }
    }
}

static WEIR_HOT weir_rows
packets_decode_plain(const struct weir_framing *framing WEIR_UNUSED,
                     const struct weir_record records[], weir_rows rows,
                     struct weir_row *out)
{
    struct headers all[WEIR_MAX_ROWS];

    WEIR_FOR_EACH_BIT (row, rows) {
        parse_frame(records[row].text, &all[row]);
    }
    for (size_t i = 0; i < out->schema->n_fields; i++) {
        store_column(&out->schema->fields[i], all, rows, out);
    }
    return rows;
}

static bool
packets_next(const struct weir_framing *framing WEIR_UNUSED,
             struct weir_cursor *cursor, struct weir_record *record)
{
    record->raw = record->text = weir_text(cursor->pos, cursor->end);
    cursor->pos = cursor->end;
    return true;
}

WEIR_DEFINE_SPLIT(packets_split, packets_next)

static bool
has_type(int at, enum weir_type type)
{
    return (at <= DESTINATION ? type == WEIR_STRING
            : at >= SYN && at <= RST ? type == WEIR_BOOLEAN
            : at == TIME ? type == WEIR_LONG
            : at < N_HEADER_FIELDS && weir_type_is_integer(type));
}

/* With each field read once, a chunk's addresses fit into the spare text. */
static bool
packets_check_schema(const struct weir_schema *schema,
                     struct weir_error *error)
{
    bool is_read[N_HEADER_FIELDS] = { false };

    for (size_t i = 0; i < schema->n_fields; i++) {
        const struct weir_field *field = &schema->fields[i];

        if (!has_type(field->at, field->type) || is_read[field->at]) {
            return WEIR_FAIL(error, "field %zu is none that packets have, or "
                             "is read twice", i);
        }
        is_read[field->at] = true;
    }
    return (!schema->discriminators
            || WEIR_FAIL(error, "every packet is of every schema"));
}

const struct weir_format weir_format_packets = {
    .name = "packets",
    .split = packets_split,
    .decode_plain = packets_decode_plain,
    .check_schema = packets_check_schema,
};
