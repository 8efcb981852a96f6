/* Verifies the operator that writes: "encode". */

#include <sys/socket.h>
#include <netinet/in.h>
#include <arpa/inet.h>

#include "number.h"
#include "operator.h"

/* Reads "10.0.0.1:9000" or "[fd00::1]:9000". */
static bool
read_endpoint(const struct weir_sexp *atom, struct weir_endpoint *endpoint,
              struct weir_error *error)
{
    const char *colon = strrchr(atom->text, ':');
    char address[INET6_ADDRSTRLEN] = "";
    int64_t port = 0;

    endpoint->ipv6 = *atom->text == '[';
    if (colon && (!endpoint->ipv6 || *(colon - 1) == ']')) {
        struct weir_writer w = {
            address, address + sizeof address - 1, false,
        };
        const char *start = atom->text + endpoint->ipv6;

        weir_put(&w, start, colon - endpoint->ipv6 - start);
        if (!weir_parse_long(weir_text(colon + 1, atom->text + atom->len),
                             &port)) {
            port = 0;
        }
    }
    endpoint->port = (uint16_t) port;
    return ((port > 0 && port <= UINT16_MAX
             && inet_pton(endpoint->ipv6 ? AF_INET6 : AF_INET, address,
                          endpoint->address) == 1)
            || WEIR_FAIL(error, "\"%s\" is not an address and a port",
                         atom->text));
}

static uint64_t
hash_endpoint(const struct weir_endpoint *endpoint)
{
    const char *address = (const char *) endpoint->address;
    struct weir_value value = weir_string(
        weir_text(address, address + (endpoint->ipv6 ? 16 : 4)));

    return weir_value_hash(WEIR_STRING, &value, endpoint->port);
}

static bool
is_listed(const struct weir_sexp *list, const struct weir_sexp *atom)
{
    WEIR_SEXP_FOR_EACH (arg, list) {
        if (!strcmp(arg->text, atom->text)) {
            return true;
        }
    }
    return false;
}

static bool
read_addresses(struct weir_encode *encode, const struct weir_sexp *sexp,
               struct weir_verifier *v)
{
    const struct weir_sexp *from = weir_clause_atom(sexp, "from", v->error);
    const struct weir_sexp *to = weir_clause(sexp, "to");
    const struct weir_sexp *unreachable = weir_clause(sexp, "unreachable");

    if (!from || !read_endpoint(from, &encode->from, v->error)) {
        return false;
    }
    if (!to || !to->n_args || to->n_args > WEIR_MAX_RECEIVERS) {
        return WEIR_FAIL(v->error, "\"to\" needs 1 to %d receivers",
                         WEIR_MAX_RECEIVERS);
    }

    encode->from_producer = weir_clause(sexp, "from-producer");
    encode->receivers = weir_pool_alloc(v->pool, to->n_args,
                                        sizeof *encode->receivers);
    WEIR_SEXP_FOR_EACH (arg, to) {
        struct weir_receiver *receiver
            = &encode->receivers[encode->n_receivers++];

        if (!read_endpoint(arg, &receiver->endpoint, v->error)) {
            return false;
        }
        receiver->unreachable = unreachable && is_listed(unreachable, arg);
        receiver->hash = hash_endpoint(&receiver->endpoint);
        if (receiver->endpoint.ipv6 != encode->from.ipv6) {
            return WEIR_FAIL(v->error, "\"to\" and \"from\" differ in their "
                             "IP version");
        }
    }
    return true;
}

/* Reads the optional clauses that have an item for each receiver. */
static bool
read_labels_and_weights(struct weir_encode *encode,
                        const struct weir_sexp *sexp, struct weir_error *error)
{
    const struct weir_sexp *labels = weir_clause(sexp, "labels");
    const struct weir_sexp *weights = weir_clause(sexp, "weights");

    if ((labels && labels->n_args != encode->n_receivers)
        || (weights && weights->n_args != encode->n_receivers)) {
        return WEIR_FAIL(error, "give a label or a weight for each receiver");
    }

    const struct weir_sexp *label = labels ? labels->args : NULL;
    const struct weir_sexp *weight = weights ? weights->args : NULL;

    for (size_t i = 0; i < encode->n_receivers; i++) {
        struct weir_receiver *receiver = &encode->receivers[i];
        uint64_t number = 0;

        if (label && !weir_parse_label(label->text, &receiver->label, error)) {
            return false;
        } else if (weight && (!weir_parse_id(weight->text, &number, error)
                              || !number)) {
            return WEIR_FAIL(error, "\"%s\" is not a weight", weight->text);
        }
        receiver->weight = (double) number;
        label = label ? label->next : NULL;
        weight = weight ? weight->next : NULL;
    }
    return true;
}

/* (PART "NAME" EXPRESSION) */
static bool
read_output(struct weir_output *output, const struct weir_sexp *sexp,
            struct weir_scope *scope, struct weir_verifier *v)
{
    int part = weir_word_index(WEIR_PART_NAMES, sexp->text);
    struct weir_value name;

    if (part < 0 || sexp->n_args != 2) {
        return WEIR_FAIL(v->error, "a column is a part, a name and a value");
    }
    if (!weir_value_from_sexp(WEIR_STRING, sexp->args, &name, v)) {
        return false;
    }
    output->part = part;
    output->name = weir_value_text(&name);
    return weir_expr_compile(sexp->args->next, scope, &output->expr, v);
}

static bool
read_outputs(struct weir_operator *op, const struct weir_sexp *sexp,
             struct weir_verifier *v)
{
    const struct weir_sexp *columns = weir_clause(sexp, "columns");
    struct weir_encode *encode = &op->encode;

    if (!weir_clause(sexp, "format")) {
        return !columns || WEIR_FAIL(v->error, "columns need a format");
    }

    op->format = weir_format_find(sexp, v->error);
    if (!op->format) {
        return false;
    }
    if (!op->format->encode) {
        return WEIR_FAIL(v->error, "%s cannot be written", op->format->name);
    }
    if (!columns || !columns->n_args || columns->n_args > WEIR_MAX_OUTPUTS) {
        return WEIR_FAIL(v->error, "a format needs 1 to %d columns",
                         WEIR_MAX_OUTPUTS);
    }

    encode->outputs = weir_pool_alloc(v->pool, columns->n_args,
                                      sizeof *encode->outputs);
    WEIR_SEXP_FOR_EACH (arg, columns) {
        if (!read_output(&encode->outputs[encode->n_outputs++], arg,
                         &op->scope, v)) {
            return false;
        }
    }
    return true;
}

bool
weir_verify_encode(struct weir_operator *op, const struct weir_sexp *sexp,
                   struct weir_verifier *v)
{
    struct weir_encode *encode = &op->encode;

    encode->mtu = WEIR_DEFAULT_MTU;
    if (!weir_clause_integer(sexp, "mtu", WEIR_MIN_MTU, WEIR_MAX_PAYLOAD,
                             &encode->mtu, v->error)
        || !weir_read_separator(sexp, &encode->separator, v->error)
        || !read_addresses(encode, sexp, v)
        || !read_labels_and_weights(encode, sexp, v->error)
        || !read_outputs(op, sexp, v)
        || !weir_exprs_compile(weir_clause(sexp, "key"), &op->scope,
                               &encode->key, v)) {
        return false;
    }
    if (encode->n_receivers > 1 && !encode->key.n) {
        return WEIR_FAIL(v->error, "several receivers need a key");
    }
    return (encode->key.n <= WEIR_MAX_FIELDS
            || WEIR_FAIL(v->error, "more than %d keys", WEIR_MAX_FIELDS));
}
