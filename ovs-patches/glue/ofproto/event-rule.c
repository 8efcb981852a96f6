#include <config.h>
#include "event-rule.h"

#include "event-registry.h"
#include "openvswitch/ofp-actions.h"
#include "openvswitch/vlog.h"
#include "random.h"

VLOG_DEFINE_THIS_MODULE(event_rule);

static struct vlog_rate_limit rl = VLOG_RATE_LIMIT_INIT(1, 5);

static atomic_count n_matching_rules = ATOMIC_COUNT_INIT(0);

#define FOR_EACH_EVENT_ACTION(EVENT_, ACTIONS)                          \
    OFPACT_FOR_EACH_TYPE_FLATTENED (EVENT_, EVENT, (ACTIONS)->ofpacts,  \
                                    (ACTIONS)->ofpacts_len)

static bool
matches_events(const struct rule *rule)
{
    return MINIFLOW_GET_U8(&rule->cr.match.mask->masks, event.flags);
}

static bool
holds_event_action(const struct ofpact *ofpacts, size_t len)
{
    return OFPACT_FIND_TYPE_FLATTENED(ofpacts, EVENT,
                                      ofpact_end(ofpacts, len));
}

static bool
has_event_actions(const struct rule *rule)
{
    const struct rule_actions *actions = rule_get_actions(rule);

    return holds_event_action(actions->ofpacts, actions->ofpacts_len);
}

bool
event_rule_is_private(const struct rule *rule)
{
    return (event_cookie_is_ours(rule->flow_cookie) || matches_events(rule)
            || has_event_actions(rule));
}

static bool
is_maximum(const struct ofpact_event *event)
{
    return event->kind == NX_EVENT_MOV_MAX || event->kind == NX_EVENT_WIN_MAX;
}

static bool
windows_are_paired(const struct rule_actions *actions)
{
    const struct ofpact_event *event;
    bool open = false;

    FOR_EACH_EVENT_ACTION (event, actions) {
        if (open ? !is_maximum(event) : event->kind == NX_EVENT_WIN_MAX) {
            return false;
        }
        open = event->kind == NX_EVENT_SET_WIN;
    }
    return !open;
}

enum ofperr
event_rule_check(const struct rule *rule, bool supported)
{
    if (!supported && (matches_events(rule) || has_event_actions(rule))) {
        VLOG_WARN_RL(&rl, "%s: event rules need datapath_type=netdev",
                     rule->ofproto->name);
        return (matches_events(rule) ? OFPERR_OFPBMC_BAD_FIELD
                : OFPERR_OFPBAC_BAD_TYPE);
    }
    if (!windows_are_paired(rule_get_actions(rule))) {
        VLOG_WARN_RL(&rl, "%s: set_win must come right before win_max",
                     rule->ofproto->name);
        return OFPERR_OFPBAC_BAD_ARGUMENT;
    }
    return 0;
}

enum ofperr
event_group_check(const struct ofgroup *group)
{
    const struct ofputil_bucket *bucket;

    LIST_FOR_EACH (bucket, list_node, &group->buckets) {
        if (holds_event_action(bucket->ofpacts, bucket->ofpacts_len)) {
            VLOG_WARN_RL(&rl, "%s: event actions belong in rules, not in "
                         "groups", group->ofproto->name);
            return OFPERR_OFPBAC_BAD_TYPE;
        }
    }
    return 0;
}

/* Returns null for an action that is no test. */
static struct weir_test *
create_test(const struct ofpact_event *event, uint64_t window)
{
    static const char *const comparisons[] = { "=", ">", "<" };
    struct weir_error error;
    char *condition = NULL;

    switch (event->kind) {
    case NX_EVENT_OPERATOR:
    case NX_EVENT_SET_WIN:
        return NULL;

    case NX_EVENT_MOV_MAX:
    case NX_EVENT_WIN_MAX:
        return weir_test_create_maximum(event->value, window, random_uint64());

    case NX_EVENT_SET_MIN:
    case NX_EVENT_SET_MAX:
        condition = xasprintf("(%s (field 0 long) (long %"PRId64"))",
                              event->kind == NX_EVENT_SET_MIN ? ">=" : "<=",
                              event->value);
        break;

    case NX_EVENT_ATTR_CMP:
        condition = xasprintf("(%s (field 0 long) (field 1 long))",
                              comparisons[event->value]);
        break;
    }

    struct weir_test *test = weir_test_create(condition, &error);

    ovs_assert(test);
    free(condition);
    return test;
}

/* Copies the provider ids of 'old' to 'new'.  Returns true if that makes the
 * two equal. */
static bool
adopt_providers(const struct rule_actions *new, const struct rule_actions *old)
{
    struct ofpact_event *event;

    if (new->ofpacts_len != old->ofpacts_len) {
        return false;
    }
    FOR_EACH_EVENT_ACTION (event, new) {
        size_t offset = (char *) &event->provider_id - (char *) new->ofpacts;

        memcpy(&event->provider_id, (const char *) old->ofpacts + offset,
               sizeof event->provider_id);
    }
    return ofpacts_equal(new->ofpacts, new->ofpacts_len,
                         old->ofpacts, old->ofpacts_len);
}

void
event_rule_bind(struct rule *rule, const struct rule *old)
{
    const struct rule_actions *actions = rule_get_actions(rule);
    bool same = old && adopt_providers(actions, rule_get_actions(old));
    uint64_t window = WEIR_TEST_NO_WINDOW;
    struct ofpact_event *event;

    if (matches_events(rule)) {
        atomic_count_inc(&n_matching_rules);
    }
    FOR_EACH_EVENT_ACTION (event, actions) {
        if (!same) {
            struct weir_test *test = create_test(event, window);

            event->provider_id = test ? event_registry_add_test(test) : 0;
            window = (event->kind == NX_EVENT_SET_WIN ? (uint64_t) event->value
                      : WEIR_TEST_NO_WINDOW);
        } else if (event->provider_id) {
            event_registry_ref_test(event->provider_id);
        }
    }
}

void
event_rule_unbind(struct rule *rule)
    OVS_NO_THREAD_SAFETY_ANALYSIS
{
    const struct ofpact_event *event;

    if (rule->state == RULE_INITIALIZED) {
        return;                 /* It never got as far as being bound. */
    }
    if (matches_events(rule)) {
        atomic_count_dec(&n_matching_rules);
    }
    FOR_EACH_EVENT_ACTION (event, rule_get_actions(rule)) {
        if (event->provider_id) {
            event_registry_unref_test(event->provider_id);
        }
    }
}

bool
event_rules_may_match(void)
{
    return atomic_count_get(&n_matching_rules);
}

bool
event_set_prefix_fields(struct classifier *cls, const enum mf_field_id *fields,
                        unsigned int n_fields)
{
    enum mf_field_id all[CLS_MAX_TRIES] = {
        MFF_E_TYPE, MFF_E_ATTR1, MFF_E_ATTR2,
    };
    unsigned int n = 3;

    for (size_t i = 0; i < n_fields && n < ARRAY_SIZE(all); i++) {
        all[n++] = fields[i];
    }
    return classifier_set_prefix_fields(cls, all, n);
}
