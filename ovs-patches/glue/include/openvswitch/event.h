#ifndef OPENVSWITCH_EVENT_H
#define OPENVSWITCH_EVENT_H 1

#include "openvswitch/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FLOW_EVENT_DECODED (1 << 0) /* The payload has been looked at. */
#define FLOW_EVENT_VALID (1 << 1)   /* It is an event. */

/* The event fields, in 'struct flow', in packet metadata and as the value of
 * OVS_KEY_ATTR_EVENT.
 *
 * 'flags' is no OpenFlow field.  A match on any of the others implies
 * FLOW_EVENT_VALID, so that ordinary traffic does not match "e_attr1=0". */
struct flow_event {
    uint8_t type[16];           /* Text, padded with zeros. */
    ovs_be64 attr1;             /* Signed. */
    ovs_be64 attr2;             /* Signed. */
    uint8_t flags;              /* FLOW_EVENT_*. */
    uint8_t pad[7];
};

/* The kinds of OFPACT_EVENT.  Their values are on the wire. */
#define NX_EVENT_ACTIONS                        \
    NX_EVENT_ACTION(OPERATOR, 0, "operator")    \
    NX_EVENT_ACTION(SET_MIN, 1, "set_min")      \
    NX_EVENT_ACTION(SET_MAX, 2, "set_max")      \
    NX_EVENT_ACTION(ATTR_CMP, 3, "attr_cmp")    \
    NX_EVENT_ACTION(MOV_MAX, 4, "mov_max")      \
    NX_EVENT_ACTION(SET_WIN, 5, "set_win")      \
    NX_EVENT_ACTION(WIN_MAX, 6, "win_max")

enum nx_event_action {
#define NX_EVENT_ACTION(ENUM, VALUE, NAME) NX_EVENT_##ENUM = (VALUE),
    NX_EVENT_ACTIONS
#undef NX_EVENT_ACTION
};

#ifdef __cplusplus
}
#endif

#endif /* openvswitch/event.h */
