#ifndef OFP_ACTIONS_EVENT_H
#define OFP_ACTIONS_EVENT_H 1

/* Part of ofp-actions.c: the event actions, on the wire and as text. */

/* Action structure for NXAST_EVENT. */
struct nx_action_event {
    ovs_be16 type;              /* OFPAT_VENDOR. */
    ovs_be16 len;               /* 24. */
    ovs_be32 vendor;            /* NX_VENDOR_ID. */
    ovs_be16 subtype;           /* NXAST_EVENT. */
    ovs_be16 kind;              /* One of NX_EVENT_*. */
    uint8_t zero[4];
    ovs_be64 value;
};
OFP_ASSERT(sizeof(struct nx_action_event) == 24);

static const char *const event_action_names[] = {
#define NX_EVENT_ACTION(ENUM, VALUE, NAME) [VALUE] = (NAME),
    NX_EVENT_ACTIONS
#undef NX_EVENT_ACTION
};

/* Returns the NX_EVENT_* that 'name' stands for, or -1. */
static int
event_action_from_name(const char *name)
{
    for (int i = 0; i < ARRAY_SIZE(event_action_names); i++) {
        if (!strcasecmp(name, event_action_names[i])) {
            return i;
        }
    }
    return -1;
}

static bool
event_action_put(struct ofpbuf *ofpacts, unsigned int kind, int64_t value)
{
    if (kind >= ARRAY_SIZE(event_action_names)
        || (kind == NX_EVENT_ATTR_CMP && (value < 0 || value > 2))
        || (kind == NX_EVENT_SET_WIN && value < 0)) {
        return false;
    }

    struct ofpact_event *event = ofpact_put_EVENT(ofpacts);

    event->kind = kind;
    event->value = value;
    return true;
}

static enum ofperr
decode_NXAST_RAW_EVENT(const struct nx_action_event *nae,
                       enum ofp_version ofp_version OVS_UNUSED,
                       struct ofpbuf *out)
{
    if (!is_all_zeros(nae->zero, sizeof nae->zero)) {
        return OFPERR_NXBRC_MUST_BE_ZERO;
    }
    return (event_action_put(out, ntohs(nae->kind),
                             (int64_t) ntohll(nae->value))
            ? 0 : OFPERR_OFPBAC_BAD_ARGUMENT);
}

static void
encode_EVENT(const struct ofpact_event *event,
             enum ofp_version ofp_version OVS_UNUSED, struct ofpbuf *out)
{
    struct nx_action_event *nae = put_NXAST_EVENT(out);

    nae->kind = htons(event->kind);
    nae->value = htonll(event->value);
}

static char * OVS_WARN_UNUSED_RESULT
parse_event_action(int kind, const char *arg,
                   const struct ofpact_parse_params *pp)
{
    int base = strncmp(arg, "0x", 2) ? 10 : 16;
    unsigned long long int id = 0;
    long long int value = 0;

    if ((kind == NX_EVENT_OPERATOR ? str_to_ullong(arg, base, &id)
                                   : str_to_llong(arg, base, &value))
        && event_action_put(pp->ofpacts, kind,
                            id ? (int64_t) id : (int64_t) value)) {
        return NULL;
    }
    return xasprintf("%s: \"%s\" is not %s", event_action_names[kind], arg,
                     kind == NX_EVENT_OPERATOR ? "an operator id"
                     : kind == NX_EVENT_ATTR_CMP ? "0 (=), 1 (>) or 2 (<)"
                     : kind == NX_EVENT_SET_WIN ? "a number of events"
                     : "a signed 64-bit integer");
}

static char * OVS_WARN_UNUSED_RESULT
parse_EVENT(char *arg, const struct ofpact_parse_params *pp)
{
    return parse_event_action(NX_EVENT_OPERATOR, arg, pp);
}

static void
format_EVENT(const struct ofpact_event *a,
             const struct ofpact_format_params *fp)
{
    ds_put_format(fp->s, "%s%s:%s", colors.param, event_action_names[a->kind],
                  colors.end);
    ds_put_format(fp->s, a->kind == NX_EVENT_OPERATOR ? "%#"PRIx64 : "%"PRId64,
                  a->value);
}

static enum ofperr
check_EVENT(const struct ofpact_event *a OVS_UNUSED,
            const struct ofpact_check_params *cp OVS_UNUSED)
{
    return 0;
}

#endif /* ofp-actions-event.h */
