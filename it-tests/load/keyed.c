/* In each round, each key has one reading, in another order.  A reading is the
 * key's own base and a part that repeats every 100 rounds, so the mean of any
 * 100 in a row is known without keeping them. */

#include <math.h>
#include <rte_ip.h>
#include <rte_udp.h>
#include <stdlib.h>
#include <string.h>

#include "stream.h"

#define BATCH 100
#define RECORDS 40
#define FIRST_KEY 1000000       /* All keys then have seven digits. */
#define CENTS_A_ROUND 37

struct keyed {
    struct stream up;
    uint8_t headers[PAYLOAD_OFFSET];
    bool is_binary;
    uint32_t n_keys;
    uint32_t round, turn;
    uint32_t key, stride;
};

static char four_digits[10000][4];

static uint32_t
base_cents(uint32_t key)
{
    return (key % 800 + 100) * 100;
}

/* Any stride that ends in 3 visits all of a power of ten. */
static void
advance(struct keyed *k)
{
    k->key += k->stride;
    k->key -= k->key >= k->n_keys ? k->n_keys : 0;
    if (++k->turn == k->n_keys) {
        k->turn = 0;
        k->round++;
        k->stride = (k->round * 2654435761U >> 8) % (k->n_keys / 10) * 10 + 3;
    }
}

/* A key joins in the round of its last two digits. */
static uint32_t
next_reading(struct keyed *k, uint32_t *cents)
{
    while (k->round < BATCH && k->round < k->key % BATCH) {
        advance(k);
    }

    uint32_t key = k->key;

    *cents = base_cents(key) + k->round % BATCH * CENTS_A_ROUND;
    k->up.n_owed += (k->round + 1 - key % BATCH) % BATCH == 0;
    advance(k);
    k->up.is_between_rounds = !k->turn && k->round >= BATCH;
    return FIRST_KEY + key;
}

/* As "1004711,523.37". */
static size_t
put_text(struct keyed *k, uint8_t *out)
{
    uint32_t cents;
    uint32_t key = next_reading(k, &cents);

    memcpy(out, &four_digits[key / 10000][1], 3);
    memcpy(out + 3, four_digits[key % 10000], 4);
    memcpy(out + 7, four_digits[cents / 100], 4);
    memcpy(out + 10 + 1, &four_digits[cents % 100][1], 3);
    out[7] = ',';
    out[11] = '.';
    return 14;
}

/* Each record is a long and a double, big-endian. */
static size_t
put_records(struct keyed *k, uint8_t *out)
{
    size_t n = 0;

    do {
        union { double real; uint64_t bits; } value;
        uint32_t cents;
        uint64_t key = next_reading(k, &cents);

        value.real = cents / 100.0;

        rte_be64_t record[] = {
            rte_cpu_to_be_64(key), rte_cpu_to_be_64(value.bits),
        };

        memcpy(out + n * sizeof record, record, sizeof record);
    } while (++n < RECORDS && !k->up.is_between_rounds);
    return n * 2 * sizeof(uint64_t);
}

static size_t
keyed_fill(struct stream *stream, uint8_t *frame)
{
    struct keyed *k = (struct keyed *) stream;
    struct rte_ipv4_hdr *ip = (void *) (frame + IP_OFFSET);
    struct rte_udp_hdr *udp = (void *) (ip + 1);
    uint8_t *payload = frame + PAYLOAD_OFFSET;
    size_t size = k->is_binary ? put_records(k, payload)
                               : put_text(k, payload);

    memcpy(frame, k->headers, sizeof k->headers);
    ip->total_length = rte_cpu_to_be_16(sizeof *ip + sizeof *udp + size);
    ip->hdr_checksum = rte_ipv4_cksum(ip);
    udp->dgram_len = rte_cpu_to_be_16(sizeof *udp + size);
    udp->dgram_cksum = rte_ipv4_udptcp_cksum(ip, udp);
    stream->n_sent++;
    return PAYLOAD_OFFSET + size;
}

static void
keyed_take(struct stream *stream, const uint8_t *bytes, size_t size,
           size_t offset)
{
    char text[MAX_FRAME + 1];

    size -= PAYLOAD_OFFSET - offset;
    memcpy(text, bytes + PAYLOAD_OFFSET - offset, size);
    text[size] = '\0';
    for (char *p = text; *p; p++) {
        uint32_t key = strtoul(p, &p, 10) - FIRST_KEY;
        double mean = *p == ',' ? strtod(p + 1, &p) : 0;
        double right = base_cents(key) + (BATCH - 1) / 2.0 * CENTS_A_ROUND;

        if (!stream->n_owed-- || *p != '\n'
            || !(fabs(mean * 100 - right) < 0.000001)) {
            fail("the mean of key %u is wrong", key);
        }
    }
}

struct stream *
keyed_open(uint32_t n_keys, bool is_binary, uint16_t port)
{
    static const uint8_t ethernet[] = {
        0x50, 0x54, 0, 0, 0, 3, 0x50, 0x54, 0, 0, 0, 1, 0x08, 0x00,
    };
    struct keyed *k = allocate(sizeof *k);
    struct rte_ipv4_hdr *ip = (void *) &k->headers[IP_OFFSET];
    struct rte_udp_hdr *udp = (void *) (ip + 1);

    for (int i = 0; i < 10000; i++) {
        for (int place = 3, rest = i; place >= 0; place--, rest /= 10) {
            four_digits[i][place] = (char) ('0' + rest % 10);
        }
    }
    memcpy(k->headers, ethernet, sizeof ethernet);
    *ip = (struct rte_ipv4_hdr) {
        .version_ihl = RTE_IPV4_VHL_DEF,
        .time_to_live = 64,
        .next_proto_id = IPPROTO_UDP,
        .src_addr = RTE_BE32(RTE_IPV4(10, 0, 0, 1)),
        .dst_addr = RTE_BE32(RTE_IPV4(10, 0, 0, 3)),
    };
    udp->src_port = RTE_BE16(5000);
    udp->dst_port = rte_cpu_to_be_16(port);
    k->up.fill = keyed_fill;
    k->up.take = keyed_take;
    k->is_binary = is_binary;
    k->n_keys = n_keys;
    k->stride = 3;
    return &k->up;
}
