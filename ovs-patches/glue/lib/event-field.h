#ifndef EVENT_FIELD_H
#define EVENT_FIELD_H 1

/* The fields e_type, e_attr1 and e_attr2, for meta-flow.c and odp-util.c. */

#include "openvswitch/meta-flow.h"
#include "util.h"

struct ds;
struct nlattr;

#define CASE_MFF_EVENT \
    case MFF_E_TYPE: case MFF_E_ATTR1: case MFF_E_ATTR2

static inline bool
flow_event_is_zero(const struct flow_event *event)
{
    return is_all_zeros(event, sizeof *event);
}

const void *event_field_get(enum mf_field_id, const struct flow_event *);

/* Sets a field of a flow, which makes the flow an event. */
void event_field_set(const struct mf_field *, const union mf_value *,
                     struct flow_event *);

/* Sets a field of a match.  A null 'mask' is an exact match. */
void event_field_match(const struct mf_field *, const union mf_value *value,
                       const union mf_value *mask, struct match *);
void event_field_wildcard(const struct mf_field *, struct match *);

char *event_field_parse(const struct mf_field *, const char *,
                        union mf_value *value, union mf_value *mask)
    OVS_WARN_UNUSED_RESULT;
void event_field_format(const struct mf_field *, const union mf_value *value,
                        const union mf_value *mask, struct ds *);

/* Appends "name=value," for each field that 'mask' does not wildcard. */
void event_fields_format(const struct flow_event *,
                         const struct flow_event *mask, struct ds *);

/* The inside of "event(...)" in a datapath flow.  'mask' may be null.  The
 * parser returns the length that it read, or -EINVAL. */
void event_key_format(const struct nlattr *key, const struct nlattr *mask,
                      struct ds *);
int event_key_parse(const char *, struct ofpbuf *key, struct ofpbuf *mask);

#endif /* event-field.h */
