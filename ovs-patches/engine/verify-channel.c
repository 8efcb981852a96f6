/* Verifies the stateless ends of a channel: "send", "inbox" and "lane". */

#include "operator.h"

#define MAX_LABELS 1024

bool
weir_parse_label(const char *s, uint64_t *label, struct weir_error *error)
{
    return ((weir_parse_id(s, label, error) && *label && !(*label >> 48))
            || WEIR_FAIL(error, "\"%s\" is not a label", s));
}

/* Reads the clauses (tag N), (fields TYPE|-...) and (originals). */
static bool
read_lane(struct weir_lane *lane, const struct weir_sexp *sexp,
          struct weir_error *error)
{
    const struct weir_sexp *fields = weir_clause(sexp, "fields");
    int tag = -1;

    if (!weir_clause_integer(sexp, "tag", 0, INT32_MAX, &tag, error)) {
        return false;
    } else if (tag < 0 || !fields || fields->n_args > WEIR_MAX_FIELDS) {
        return WEIR_FAIL(error, "a lane needs a tag, and up to %d fields",
                         WEIR_MAX_FIELDS);
    }
    WEIR_SEXP_FOR_EACH (field, fields) {
        int type = (!strcmp(field->text, "-") ? WEIR_NO_TYPE
                    : weir_word_index(WEIR_TYPE_NAMES, field->text));

        if (type < 0) {
            return WEIR_FAIL(error, "\"%s\" is no type", field->text);
        }
        lane->type.types[lane->type.n++] = type;
    }
    lane->tag = tag;
    lane->has_originals = weir_clause(sexp, "originals");
    return true;
}

bool
weir_verify_lane(struct weir_operator *op, const struct weir_sexp *sexp,
                 struct weir_verifier *v)
{
    op->lane = weir_pool_alloc(v->pool, 1, sizeof *op->lane);
    return read_lane(op->lane, sexp, v->error);
}

bool
weir_verify_inbox(struct weir_operator *op, const struct weir_sexp *sexp,
                  struct weir_verifier *v)
{
    return (weir_clause_atom(sexp, "table", v->error)
            && weir_clause_integer(sexp, "table", 0, UINT8_MAX - 2,
                                   &op->source.table, v->error));
}

static bool
read_labels(struct weir_send *send, const struct weir_sexp *to,
            struct weir_verifier *v)
{
    if (!to || to->n_args > MAX_LABELS) {
        return WEIR_FAIL(v->error, "\"to\" needs up to %d labels", MAX_LABELS);
    }
    send->labels = weir_pool_alloc(v->pool, to->n_args, sizeof *send->labels);
    WEIR_SEXP_FOR_EACH (arg, to) {
        if (!weir_parse_label(arg->text, &send->labels[send->n_labels++],
                              v->error)) {
            return false;
        }
    }
    return true;
}

bool
weir_verify_send(struct weir_operator *op, const struct weir_sexp *sexp,
                 struct weir_verifier *v)
{
    const struct weir_sexp *lanes = weir_clause(sexp, "lanes");
    const struct weir_sexp *id = weir_clause_atom(sexp, "channel", v->error);
    struct weir_send *send = &op->send;
    size_t i = 0;

    send->mtu = WEIR_DEFAULT_MTU;
    if (!id || !weir_parse_id(id->text, &send->channel, v->error)
        || !weir_clause_integer(sexp, "mtu", WEIR_MIN_MTU, WEIR_MAX_PAYLOAD,
                                &send->mtu, v->error)
        || !read_labels(send, weir_clause(sexp, "to"), v)) {
        return false;
    } else if (!lanes || lanes->n_args != op->n_inputs) {
        return WEIR_FAIL(v->error, "\"lanes\" needs one for each input");
    }

    send->lanes = weir_pool_alloc(v->pool, op->n_inputs, sizeof *send->lanes);
    WEIR_SEXP_FOR_EACH (lane, lanes) {
        if (i && op->inputs[i] <= op->inputs[i - 1]) {
            return WEIR_FAIL(v->error, "its inputs must be in rising order");
        } else if (!read_lane(&send->lanes[i++], lane, v->error)) {
            return false;
        }
    }
    send->random = weir_random() >> (64 - WEIR_SERIES_RANDOM_BITS);
    return true;
}
