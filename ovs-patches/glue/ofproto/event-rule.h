#ifndef EVENT_RULE_H
#define EVENT_RULE_H 1

/* Rules that match on event fields or have event actions. */

#include "ofproto-provider.h"

/* The controller's flows carry this in the top 16 bits of their cookies. */
#define EVENT_COOKIE_PREFIX 0xe7e7

static inline bool
event_cookie_is_ours(ovs_be64 cookie)
{
    return ntohll(cookie) >> 48 == EVENT_COOKIE_PREFIX;
}

static inline bool
event_group_is_ours(uint32_t id)
{
    return id >> 16 == EVENT_COOKIE_PREFIX;
}

/* Whether a controller connection must not hear of 'rule'.  A controller would
 * fail to parse it, or delete it as a stranger. */
bool event_rule_is_private(const struct rule *);

/* 'supported' says whether the datapath can run event rules. */
enum ofperr event_rule_check(const struct rule *, bool supported);

/* Refuses event actions.  A test needs a rule to own its state, and a
 * controller would fail to parse the group. */
enum ofperr event_group_check(const struct ofgroup *);

/* Gives the tests of 'rule' their state, before it becomes visible: that of
 * 'old', which it replaces, if the actions are the same. */
void event_rule_bind(struct rule *, const struct rule *old);
void event_rule_unbind(struct rule *);

/* False if no rule on any bridge matches on an event field. */
bool event_rules_may_match(void);

/* As classifier_set_prefix_fields(), but keeps tries for the event fields too.
 * Without those, each distinct value would need a megaflow. */
bool event_set_prefix_fields(struct classifier *, const enum mf_field_id *,
                             unsigned int n_fields);

#endif /* event-rule.h */
