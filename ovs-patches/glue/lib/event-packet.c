#include <config.h>
#include "event-packet.h"

#include "dp-packet.h"
#include "event-compat.h"
#include "flow.h"
#include "odp-util.h"
#include "ofp-event.h"
#include "packets.h"
#include "weir/support.h"

#define RESULT_TTL 64

/* Checksums.  This is on every event's path, and OVS's own routine goes two
 * bytes at a time. */

static inline uint64_t
add_word(uint64_t sum, uint64_t word)
{
    sum += word;
    return sum + (sum < word);
}

typedef uint64_t halves __attribute__((vector_size(16)));

/* Adds 32 bits at a time into 64, so that no carry holds up the next. */
static uint64_t
sum_blocks(const uint8_t *p, size_t n)
{
    halves low = { 0, 0 }, high = { 0, 0 };

    for (; n; n--, p += sizeof(halves)) {
        halves block;

        memcpy(&block, p, sizeof block);
        low += block & UINT32_MAX;
        high += block >> 32;
    }
    return low[0] + low[1] + high[0] + high[1];
}

/* 'size' is at least 8, so the last word can be read back from the end. */
static inline ALWAYS_INLINE uint64_t
sum_bytes(uint64_t sum, const void *data, size_t size)
{
    const uint8_t *p = data;
    uint64_t word;
    ovs_be64 last;

    memcpy(&last, p + size - sizeof last, sizeof last);
    if (size > 8 * sizeof word) {
        size_t n_blocks = (size - 1) / sizeof(halves);

        sum = add_word(sum, sum_blocks(p, n_blocks));
        p += n_blocks * sizeof(halves);
        size -= n_blocks * sizeof(halves);
    }
    for (; size > sizeof word; size -= sizeof word) {
        memcpy(&word, p, sizeof word);
        sum = add_word(sum, word);
        p += sizeof word;
    }
    last = htonll(ntohll(last) << (8 * (sizeof last - size)));
    return add_word(sum, (OVS_FORCE uint64_t) last);
}

static inline ovs_be16
finish_sum(uint64_t sum)
{
    /* Adding a number to itself, turned by half, leaves its halves' sum with
     * the carry in the upper one. */
    uint32_t half = (sum + (sum << 32 | sum >> 32)) >> 32;

    return (OVS_FORCE ovs_be16) ~((half + (half << 16 | half >> 16)) >> 16);
}

static inline bool
is_ipv4(const void *l3)
{
    const struct ip_header *ip = l3;

    return IP_VER(ip->ip_ihl_ver) == IP_VERSION;
}

/* Returns the source address, which the destination address follows. */
static inline uint8_t *
addresses(void *l3, bool ipv4)
{
    return (uint8_t *) l3
           + (ipv4 ? offsetof(struct ip_header, ip_src)
                   : offsetof(struct ovs_16aligned_ip6_hdr, ip6_src));
}

static inline size_t
address_size(bool ipv4)
{
    return ipv4 ? sizeof(struct in_addr) : sizeof(struct in6_addr);
}

static inline ALWAYS_INLINE ovs_be16
udp_checksum(void *l3, const struct udp_header *udp, bool ipv4)
{
    uint64_t sum = ((OVS_FORCE uint16_t) udp->udp_len
                    + (OVS_FORCE uint16_t) htons(IPPROTO_UDP));

    /* Each call has a constant size, and so no loop. */
    sum = (ipv4 ? sum_bytes(sum, addresses(l3, true), 2 * address_size(true))
           : sum_bytes(sum, addresses(l3, false), 2 * address_size(false)));
    return finish_sum(sum_bytes(sum, udp, ntohs(udp->udp_len)));
}

/* A NIC may have checked already, and a local guest may have left the checksum
 * for a NIC to fill in. */
static inline bool
checksum_is_vouched_for(const struct dp_packet *packet)
{
    return (COMPAT_L4_CHECKSUM_GOOD(packet)
            || dp_packet_hwol_tx_l4_checksum(packet));
}

/* Sets the lengths and checksums for a payload of 'size' bytes. */
static void
seal(struct dp_packet *packet, size_t size)
{
    struct udp_header *udp = dp_packet_l4(packet);
    size_t ip_size = packet->l4_ofs - packet->l3_ofs;
    void *l3 = dp_packet_l3(packet);
    bool ipv4 = is_ipv4(l3);

    size += UDP_HEADER_LEN;
    if (ipv4) {
        struct ip_header *ip = l3;

        ip->ip_tot_len = htons(ip_size + size);
        ip->ip_csum = 0;
        ip->ip_csum = finish_sum(sum_bytes(0, ip, ip_size));
    } else {
        struct ovs_16aligned_ip6_hdr *ip6 = l3;

        ip6->ip6_plen = htons(ip_size - IPV6_HEADER_LEN + size);
    }

    udp->udp_len = htons(size);
    udp->udp_csum = 0;

    ovs_be16 checksum = udp_checksum(l3, udp, ipv4);

    udp->udp_csum = checksum ? checksum : OVS_BE16_MAX;
    *dp_packet_ol_flags_ptr(packet) &= ~(uint64_t) DP_PACKET_OL_TX_L4_MASK;
}

/* Returns WEIR_IN if 'l3' starts a whole UDP datagram. */
static enum weir_counter
classify(const void *l3, bool ipv4)
{
    uint8_t proto, frag = 0;

    if (ipv4) {
        const struct ip_header *ip = l3;

        proto = ip->ip_proto;
        frag = IP_IS_FRAGMENT(ip->ip_frag_off) != 0;
    } else {
        const struct ovs_16aligned_ip6_hdr *ip6 = l3;
        const struct ovs_16aligned_ip6_frag *frag_header;
        const void *data = ip6 + 1;
        size_t size = ntohs(ip6->ip6_plen);

        proto = ip6->ip6_nxt;
        if (proto != IPPROTO_UDP
            && !COMPAT_PARSE_IPV6_EXT_HDRS(&data, &size, &proto, &frag,
                                           &frag_header)) {
            return WEIR_TRUNCATED;
        }
    }
    return (frag ? WEIR_FRAGMENT
            : proto == IPPROTO_UDP ? WEIR_IN : WEIR_UNMATCHED);
}

void
event_packet_read(struct dp_packet *packet, struct weir_datagram *datagram)
{
    struct udp_header *udp = dp_packet_l4(packet);
    size_t available = dp_packet_l4_size(packet);
    void *l3 = dp_packet_l3(packet);

    *datagram = (struct weir_datagram) { .status = WEIR_TRUNCATED };
    if (OVS_UNLIKELY(!udp || available < UDP_HEADER_LEN)) {
        return;
    }

    bool ipv4 = is_ipv4(l3);
    size_t claimed = ntohs(udp->udp_len);

    datagram->status = classify(l3, ipv4);
    if (OVS_UNLIKELY(datagram->status != WEIR_IN)) {
        return;
    }

    datagram->payload = (char *) (udp + 1);
    if (OVS_UNLIKELY(claimed < UDP_HEADER_LEN || claimed > available)) {
        datagram->status = WEIR_TRUNCATED;
        claimed = available;
    } else if (udp->udp_csum && !checksum_is_vouched_for(packet)
               && OVS_UNLIKELY(udp_checksum(l3, udp, ipv4))) {
        datagram->status = WEIR_CHECKSUM;
    }
    datagram->size = claimed - UDP_HEADER_LEN;
}

static inline void
read_producer(struct dp_packet *packet, struct weir_endpoint *producer)
{
    const struct udp_header *udp = dp_packet_l4(packet);
    void *l3 = dp_packet_l3(packet);

    producer->ipv6 = !is_ipv4(l3);
    producer->port = ntohs(udp->udp_src);
    if (producer->ipv6) {
        memcpy(producer->address, addresses(l3, false), address_size(false));
    } else {
        memcpy(producer->address, addresses(l3, true), address_size(true));
    }
}

/* Takes only a sound datagram in IPv4 without options.  There, the addresses
 * lie right before the UDP header, and one sum covers all. */
static inline ALWAYS_INLINE bool
read_usual(struct dp_packet *packet, struct weir_datagram *datagram)
{
    char *frame = dp_packet_data(packet);
    const struct ip_header *ip = (void *) (frame + packet->l3_ofs);
    struct udp_header *udp = (void *) (frame + packet->l4_ofs);
    long int available = ((long int) dp_packet_size(packet) - packet->l4_ofs
                          - dp_packet_l2_pad_size(packet));

    if (packet->l4_ofs - packet->l3_ofs != IP_HEADER_LEN
        || available < UDP_HEADER_LEN || ip->ip_proto != IPPROTO_UDP
        || IP_IS_FRAGMENT(ip->ip_frag_off)
        || ntohs(udp->udp_len) != available
        || (udp->udp_csum && !checksum_is_vouched_for(packet)
            && finish_sum(sum_bytes(
                (OVS_FORCE uint16_t) udp->udp_len
                + (OVS_FORCE uint16_t) htons(IPPROTO_UDP),
                &ip->ip_src, 2 * address_size(true) + available)))) {
        return false;
    }
    datagram->payload = (char *) (udp + 1);
    datagram->size = available - UDP_HEADER_LEN;
    datagram->status = WEIR_IN;
    datagram->producer.ipv6 = false;
    datagram->producer.port = ntohs(udp->udp_src);
    memcpy(datagram->producer.address, &ip->ip_src, address_size(true));
    return true;
}

WEIR_HOT void
event_packet_read_batch(struct dp_packet_batch *batch,
                        struct weir_datagram datagrams[])
{
    struct dp_packet *packet;

    DP_PACKET_BATCH_FOR_EACH (i, packet, batch) {
        if (OVS_UNLIKELY(!read_usual(packet, &datagrams[i]))) {
            event_packet_read(packet, &datagrams[i]);
            if (datagrams[i].status == WEIR_IN) {
                read_producer(packet, &datagrams[i].producer);
            }
        }
    }
}

void
event_packet_read_frames(struct dp_packet_batch *batch,
                         struct weir_datagram datagrams[])
{
    struct dp_packet *packet;

    DP_PACKET_BATCH_FOR_EACH (i, packet, batch) {
        datagrams[i] = (struct weir_datagram) {
            .payload = dp_packet_data(packet),
            .size = dp_packet_size(packet),
        };
    }
}

void
event_packet_free(struct dp_packet *packets[], size_t n)
{
#ifdef DPDK_NETDEV
    struct rte_mbuf *mbufs[NETDEV_MAX_BURST];
    size_t n_mbufs = 0;

    for (; n && packets[n - 1]->source == DPBUF_DPDK; n--) {
        mbufs[n_mbufs++] = &packets[n - 1]->mbuf;
    }
    if (n_mbufs) {
        rte_pktmbuf_free_bulk(mbufs, n_mbufs);
    }
#endif
    for (size_t i = 0; i < n; i++) {
        dp_packet_delete(packets[i]);
    }
}

void
event_packet_shrink(struct dp_packet *packet, size_t size)
{
    dp_packet_set_l2_pad_size(packet, 0);
    dp_packet_set_size(packet, packet->l4_ofs + UDP_HEADER_LEN + size);
    seal(packet, size);
}

/* Takes the buffer from the pool that the origin came from, if it has one.
 * Other ports allocate a buffer for each packet that they receive, too. */
static struct dp_packet *
allocate(size_t size, const struct dp_packet *origin OVS_UNUSED)
{
#ifdef DPDK_NETDEV
    if (origin && origin->source == DPBUF_DPDK
        && size + RTE_PKTMBUF_HEADROOM
           <= rte_pktmbuf_data_room_size(origin->mbuf.pool)) {
        struct rte_mbuf *mbuf = rte_pktmbuf_alloc(origin->mbuf.pool);

        return mbuf ? CONTAINER_OF(mbuf, struct dp_packet, mbuf) : NULL;
    }
#endif
    return dp_packet_new_with_headroom(size, 2);
}

bool
event_headers_fit(const struct event_headers *h,
                  const struct weir_result *result)
{
    return (h->l4_ofs && h->label == result->label
            && weir_same_endpoint(&h->to, result->to)
            && weir_same_endpoint(&h->from, result->from));
}

void
event_headers_write(struct event_headers *h, const struct weir_result *result)
{
    bool ipv4 = !result->to->ipv6;
    struct eth_header *eth = ALIGNED_CAST(struct eth_header *, h->bytes);
    void *l3 = eth + 1;
    uint8_t *source = addresses(l3, ipv4);

    *h = (struct event_headers) {
        .to = *result->to, .from = *result->from, .label = result->label,
        .l4_ofs = ETH_HEADER_LEN + (ipv4 ? IP_HEADER_LEN : IPV6_HEADER_LEN),
    };
    *eth = (struct eth_header) {
        .eth_src = ETH_ADDR_EVENT,
        .eth_type = htons(ipv4 ? ETH_TYPE_IP : ETH_TYPE_IPV6),
    };
    eth_addr_from_uint64(result->label, &eth->eth_dst);
    memcpy(source, result->from->address, address_size(ipv4));
    memcpy(source + address_size(ipv4), result->to->address,
           address_size(ipv4));
    if (ipv4) {
        struct ip_header *ip = l3;

        ip->ip_ihl_ver = IP_IHL_VER(5, IP_VERSION);
        ip->ip_frag_off = htons(IP_DONT_FRAGMENT);
        ip->ip_ttl = RESULT_TTL;
        ip->ip_proto = IPPROTO_UDP;
        h->ip_sum = sum_bytes(0, ip, IP_HEADER_LEN);
    } else {
        struct ovs_16aligned_ip6_hdr *ip6 = l3;

        put_16aligned_be32(&ip6->ip6_flow, htonl(6 << 28));
        ip6->ip6_nxt = IPPROTO_UDP;
        ip6->ip6_hlim = RESULT_TTL;
    }

    struct udp_header *udp = ALIGNED_CAST(struct udp_header *,
                                          &h->bytes[h->l4_ofs]);

    udp->udp_src = htons(result->from->port);
    udp->udp_dst = htons(result->to->port);

    /* The addresses and the UDP header lie side by side. */
    h->udp_sum = sum_bytes((OVS_FORCE uint16_t) htons(IPPROTO_UDP), source,
                           2 * address_size(ipv4) + UDP_HEADER_LEN);
}

/* Sums the payload where it comes from: reading what has just been written in
 * other pieces would stall. */
static inline void
put_payload(struct dp_packet *packet, const struct event_headers *h,
            const struct weir_result *result)
{
    struct udp_header *udp = dp_packet_l4(packet);
    ovs_be16 length = htons(UDP_HEADER_LEN + result->size);
    uint64_t sum = add_word(h->udp_sum, 2 * (OVS_FORCE uint64_t) length);
    uint64_t few = 0;

    memcpy(udp + 1, result->payload, result->size);
    if (OVS_LIKELY(result->size >= sizeof few)) {
        sum = sum_bytes(sum, result->payload, result->size);
    } else {
        memcpy(&few, result->payload, result->size);
        sum = add_word(sum, few);
    }
    udp->udp_len = length;
    udp->udp_csum = finish_sum(sum) ? finish_sum(sum) : OVS_BE16_MAX;

    if (h->to.ipv6) {
        struct ovs_16aligned_ip6_hdr *ip6 = dp_packet_l3(packet);

        ip6->ip6_plen = length;
    } else {
        struct ip_header *ip = dp_packet_l3(packet);

        length = htons(IP_HEADER_LEN + UDP_HEADER_LEN + result->size);
        ip->ip_tot_len = length;
        ip->ip_csum = finish_sum(add_word(h->ip_sum,
                                          (OVS_FORCE uint16_t) length));
    }
}

struct dp_packet *
event_packet_create(const struct event_headers *h,
                    const struct weir_result *result,
                    const struct dp_packet *origin)
{
    size_t size = h->l4_ofs + UDP_HEADER_LEN + result->size;
    struct dp_packet *packet = allocate(MAX(size, sizeof h->bytes), origin);

    if (OVS_UNLIKELY(!packet)) {
        return NULL;
    }

    pkt_metadata_init(&packet->md,
                      origin ? origin->md.in_port.odp_port : ODPP_LOCAL);
    dp_packet_reset_offsets(packet);
    dp_packet_reset_cutlen(packet);
    dp_packet_set_size(packet, size);
    packet->packet_type = htonl(PT_ETH);
    packet->l3_ofs = ETH_HEADER_LEN;
    packet->l4_ofs = h->l4_ofs;

    memcpy(dp_packet_data(packet), h->bytes, sizeof h->bytes);
    put_payload(packet, h, result);
    return packet;
}
