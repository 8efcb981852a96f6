#ifndef EVENT_COMPAT_H
#define EVENT_COMPAT_H 1

/* The calls that differ between Open vSwitch 3.1 and 3.5. */

#include "dp-packet.h"

/* No header has the release as a number, but 3.1 lacks this flag. */
#ifdef DP_PACKET_OL_TX_ANY_CKSUM
#define COMPAT_L4_CHECKSUM_GOOD dp_packet_l4_checksum_good
#define COMPAT_PARSE_IPV6_EXT_HDRS(...) parse_ipv6_ext_hdrs(__VA_ARGS__, NULL)
#define COMPAT_LOOKUP_FROM_TABLE(...) \
    rule_dpif_lookup_from_table(__VA_ARGS__, NULL)
#else
#define COMPAT_L4_CHECKSUM_GOOD dp_packet_l4_checksum_valid
#define COMPAT_PARSE_IPV6_EXT_HDRS parse_ipv6_ext_hdrs
#define COMPAT_LOOKUP_FROM_TABLE rule_dpif_lookup_from_table
#endif

#endif /* event-compat.h */
