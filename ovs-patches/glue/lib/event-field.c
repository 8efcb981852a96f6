#include <config.h>
#include "event-field.h"

#include <ctype.h>
#include <errno.h>

#include "byte-order.h"
#include "colors.h"
#include "netlink.h"
#include "odp-netlink.h"
#include "openvswitch/dynamic-string.h"
#include "openvswitch/match.h"
#include "openvswitch/ofp-parse.h"

const void *
event_field_get(enum mf_field_id id, const struct flow_event *event)
{
    return (id == MFF_E_TYPE ? (const void *) event->type
            : id == MFF_E_ATTR1 ? &event->attr1 : &event->attr2);
}

static uint8_t *
field_bytes(const struct mf_field *mf, struct flow_event *event)
{
    return CONST_CAST(void *, event_field_get(mf->id, event));
}

void
event_field_set(const struct mf_field *mf, const union mf_value *value,
                struct flow_event *event)
{
    memcpy(field_bytes(mf, event), value, mf->n_bytes);
    event->flags = FLOW_EVENT_DECODED | FLOW_EVENT_VALID;
}

void
event_field_match(const struct mf_field *mf, const union mf_value *value,
                  const union mf_value *mask, struct match *match)
{
    struct flow_event *masks = &match->wc.masks.event;

    for (size_t i = 0; i < mf->n_bytes; i++) {
        uint8_t bits = mask ? mask->b[i] : UINT8_MAX;

        field_bytes(mf, &match->flow.event)[i] = value->b[i] & bits;
        field_bytes(mf, masks)[i] = bits;
    }

    masks->flags = 0;
    masks->flags = flow_event_is_zero(masks) ? 0 : FLOW_EVENT_VALID;
    match->flow.event.flags = masks->flags;
}

void
event_field_wildcard(const struct mf_field *mf, struct match *match)
{
    static const union mf_value zero;

    event_field_match(mf, &zero, &zero, match);
}

/* Reads what follows a value: nothing, or "/MASK". */
static bool
parse_mask(const struct mf_field *mf, char *tail, union mf_value *mask)
{
    return (!*tail
            || (*tail == '/'
                && !parse_int_string(tail + 1, mask->b, (int) mf->n_bytes,
                                     &tail)
                && !*tail));
}

static bool
parse_hex(const struct mf_field *mf, const char *s, union mf_value *value,
          union mf_value *mask)
{
    char *tail;

    return (!parse_int_string(s, value->b, (int) mf->n_bytes, &tail)
            && parse_mask(mf, tail, mask));
}

static bool
parse_attribute(const struct mf_field *mf, const char *s,
                union mf_value *value, union mf_value *mask)
{
    long long int number;
    char *tail;

    if (!str_to_llong_with_tail(s, &tail, 10, &number)) {
        return false;
    }
    value->be64 = htonll(number);
    return parse_mask(mf, tail, mask);
}

/* Reads "TEMP", or "TE*" for every type that starts so. */
static bool
parse_type(const struct mf_field *mf, const char *s, union mf_value *value,
           union mf_value *mask)
{
    size_t len = strlen(s);
    bool prefix = len && s[len - 1] == '*';

    len -= prefix;
    if (!len || len > mf->n_bytes) {
        return false;
    }
    memcpy(value->b, s, len);
    if (prefix) {
        memset(&mask->b[len], 0, mf->n_bytes - len);
    }
    return true;
}

char *
event_field_parse(const struct mf_field *mf, const char *s,
                  union mf_value *value, union mf_value *mask)
{
    bool is_type = mf->id == MFF_E_TYPE;

    memset(value, 0, mf->n_bytes);
    memset(mask, 0xff, mf->n_bytes);
    if (!strncmp(s, "0x", 2) ? parse_hex(mf, s, value, mask)
        : is_type ? parse_type(mf, s, value, mask)
        : parse_attribute(mf, s, value, mask)) {
        return NULL;
    }
    return xasprintf("%s: %s must be %s", s, mf->name,
                     is_type ? "1 to 16 characters"
                             : "a signed 64-bit integer");
}

/* Prints a type as text, unless that would not read back the same. */
static bool
format_type(const struct mf_field *mf, const union mf_value *value,
            const union mf_value *mask, struct ds *s)
{
    const char *text = (const char *) value->b;
    size_t len = strnlen(text, mf->n_bytes);

    for (size_t i = 0; i < len; i++) {
        if (!isalnum(value->b[i]) && !strchr("_-.", text[i])) {
            return false;
        }
    }
    if (!len || !strncmp(text, "0x", 2)
        || !is_all_zeros(&value->b[len], mf->n_bytes - len)
        || (mask && !(is_all_ones(mask, len)
                      && is_all_zeros(&mask->b[len], mf->n_bytes - len)))) {
        return false;
    }
    ds_put_format(s, "%.*s%s", (int) len, text, mask ? "*" : "");
    return true;
}

void
event_field_format(const struct mf_field *mf, const union mf_value *value,
                   const union mf_value *mask, struct ds *s)
{
    if (mask && is_all_ones(mask, mf->n_bytes)) {
        mask = NULL;
    }

    if (mf->id != MFF_E_TYPE && !mask) {
        ds_put_format(s, "%"PRId64, (int64_t) ntohll(value->be64));
    } else if (mf->id != MFF_E_TYPE || !format_type(mf, value, mask, s)) {
        ds_put_cstr(s, is_all_zeros(value, mf->n_bytes) ? "0x" : "");
        ds_put_hex(s, value, mf->n_bytes);
        if (mask) {
            ds_put_char(s, '/');
            ds_put_hex(s, mask, mf->n_bytes);
        }
    }
}

void
event_fields_format(const struct flow_event *event,
                    const struct flow_event *masks, struct ds *s)
{
    for (int id = MFF_E_TYPE; id <= MFF_E_ATTR2; id++) {
        const struct mf_field *mf = mf_from_id(id);
        union mf_value value, mask;

        memcpy(&mask, event_field_get(id, masks), mf->n_bytes);
        if (!is_all_zeros(&mask, mf->n_bytes)) {
            memcpy(&value, event_field_get(id, event), mf->n_bytes);
            for (size_t i = 0; i < mf->n_bytes; i++) {
                value.b[i] &= mask.b[i];
            }
            ds_put_format(s, "%s%s=%s", colors.param, mf->name, colors.end);
            event_field_format(mf, &value, &mask, s);
            ds_put_char(s, ',');
        }
    }
}

void
event_key_format(const struct nlattr *key, const struct nlattr *mask,
                 struct ds *s)
{
    struct flow_event event, masks;

    memcpy(&event, nl_attr_get(key), sizeof event);
    memset(&masks, 0xff, sizeof masks);
    if (mask) {
        memcpy(&masks, nl_attr_get(mask), sizeof masks);
    }

    event_fields_format(&event, &masks, s);
    ds_put_format(s, "flags=%#x", event.flags & masks.flags);
    if (masks.flags != UINT8_MAX) {
        ds_put_format(s, "/%#x", masks.flags);
    }
}

static bool
parse_key_field(const char *name, const char *text, struct flow_event *event,
                struct flow_event *masks)
{
    const struct mf_field *mf = mf_from_name(name);
    union mf_value value, mask;

    if (!strcmp(name, "flags")) {
        masks->flags = UINT8_MAX;
        return (ovs_scan(text, "%"SCNi8"/%"SCNi8, &event->flags, &masks->flags)
                || ovs_scan(text, "%"SCNi8, &event->flags));
    } else if (!mf || mf->id < MFF_E_TYPE || mf->id > MFF_E_ATTR2) {
        return false;
    }

    char *error = event_field_parse(mf, text, &value, &mask);
    bool ok = !error;

    free(error);
    memcpy(field_bytes(mf, event), &value, mf->n_bytes);
    memcpy(field_bytes(mf, masks), &mask, mf->n_bytes);
    return ok;
}

int
event_key_parse(const char *s, struct ofpbuf *key, struct ofpbuf *mask)
{
    struct flow_event event = { .flags = 0 };
    struct flow_event masks = { .flags = 0 };
    size_t len = strcspn(s, ")");
    char *copy = xmemdup0(s, len);
    char *pos = copy;
    char *name, *text;
    bool ok = s[len];

    while (ok && ofputil_parse_key_value(&pos, &name, &text)) {
        ok = parse_key_field(name, text, &event, &masks);
    }
    free(copy);
    if (!ok) {
        return -EINVAL;
    }

    nl_msg_put_unspec(key, OVS_KEY_ATTR_EVENT, &event, sizeof event);
    if (mask) {
        nl_msg_put_unspec(mask, OVS_KEY_ATTR_EVENT, &masks, sizeof masks);
    }
    return (int) len;
}
