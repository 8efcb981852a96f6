/* Verifies the operators that read: "source" and "decode". */

#include "like.h"
#include "operator.h"

#define MAX_TABLE 253
#define MAX_SCALE 18

static bool
read_byte_order(const struct weir_sexp *sexp, bool *little_endian,
                struct weir_error *error)
{
    int index = 0;
    bool ok = weir_clause_choice(sexp, "order", "big little ", &index, error);

    *little_endian = index;
    return ok;
}

static bool
read_binary_framing(struct weir_framing *f, const struct weir_sexp *sexp,
                    struct weir_error *error)
{
    const int max = WEIR_MAX_PAYLOAD;

    f->length_includes_prefix = weir_clause(sexp, "length-includes-prefix");
    if (!weir_clause_integer(sexp, "header", 0, max, &f->header_size, error)
        || !weir_clause_integer(sexp, "record", 1, max, &f->record_size, error)
        || !weir_clause_integer(sexp, "length", 1, 4, &f->length_width, error)
        || !weir_clause_integer(sexp, "count-at", 0, max, &f->count_offset,
                                error)
        || !weir_clause_integer(sexp, "count-width", 1, 4, &f->count_width,
                                error)
        || !read_byte_order(sexp, &f->little_endian, error)) {
        return false;
    }
    if (!f->record_size == !f->length_width) {
        return WEIR_FAIL(error, "give one of \"record\" and \"length\"");
    }
    return (f->count_offset + f->count_width <= f->header_size
            || WEIR_FAIL(error, "the count lies outside the header"));
}

bool
weir_verify_source(struct weir_operator *op, const struct weir_sexp *sexp,
                   struct weir_verifier *v)
{
    struct weir_source *source = &op->source;

    op->format = weir_format_find(sexp, v->error);
    source->mirror = (weir_clause(sexp, "mirror")
                      || op->format == &weir_format_packets);
    return (op->format && weir_clause_atom(sexp, "table", v->error)
            && weir_clause_integer(sexp, "table", 0, MAX_TABLE, &source->table,
                                   v->error)
            && weir_read_separator(sexp, &source->framing.separator, v->error)
            && (op->format != &weir_format_binary
                || read_binary_framing(&source->framing, sexp, v->error)));
}

static bool
read_discriminator(struct weir_field *field, const struct weir_sexp *sexp,
                   struct weir_verifier *v)
{
    const struct weir_sexp *atom;

    if (weir_clause(sexp, "equals")) {
        struct weir_value *value = weir_pool_alloc(v->pool, 1, sizeof *value);

        field->equals = value;
        atom = weir_clause_atom(sexp, "equals", v->error);
        return atom && weir_value_from_sexp(field->type, atom, value, v);
    } else if (weir_clause(sexp, "like")) {
        atom = weir_clause_atom(sexp, "like", v->error);
        field->like = atom ? weir_like_compile(atom, v) : NULL;
        return (field->like
                && (field->type == WEIR_STRING
                    || WEIR_FAIL(v->error, "\"like\" needs a string field")));
    }
    return true;
}

/* (TYPE CLAUSE...) */
static bool
read_field(struct weir_field *field, const struct weir_sexp *sexp,
           struct weir_verifier *v)
{
    struct weir_error *error = v->error;
    int type = weir_word_index(WEIR_TYPE_NAMES, sexp->text);
    int part = WEIR_PART_KEY;
    int layout = WEIR_SIGNED;

    if (type < 0) {
        return WEIR_FAIL(error, "unknown type \"%s\"", sexp->text);
    }
    if (!weir_clauses_check(sexp, "part key at width layout order scale "
                            "equals like ", error)
        || !weir_clause_choice(sexp, "part", WEIR_PART_NAMES, &part, error)
        || !weir_clause_integer(sexp, "at", 0, WEIR_MAX_PAYLOAD, &field->at,
                                error)
        || !weir_clause_integer(sexp, "width", 1, WEIR_MAX_PAYLOAD,
                                &field->width, error)
        || !weir_clause_choice(sexp, "layout", WEIR_LAYOUT_NAMES, &layout,
                               error)
        || !read_byte_order(sexp, &field->little_endian, error)
        || !weir_clause_integer(sexp, "scale", 0, MAX_SCALE, &field->scale,
                                error)) {
        return false;
    }
    field->type = type;
    field->part = part;
    field->layout = layout;

    struct weir_value key = { .s = "" };

    if (weir_clause(sexp, "key")) {
        const struct weir_sexp *atom = weir_clause_atom(sexp, "key", error);

        if (!atom || !weir_value_from_sexp(WEIR_STRING, atom, &key, v)) {
            return false;
        }
    }
    field->key = weir_value_text(&key);
    return read_discriminator(field, sexp, v);
}

bool
weir_verify_decode(struct weir_operator *op, const struct weir_sexp *sexp,
                   struct weir_verifier *v)
{
    const struct weir_sexp *fields = weir_clause(sexp, "fields");
    struct weir_schema *schema = &op->schema;

    op->format = weir_format_find(sexp, v->error);
    if (!op->format || !weir_clause_integer(sexp, "size", 0, WEIR_MAX_PAYLOAD,
                                            &schema->size, v->error)) {
        return false;
    }
    if (!fields || fields->n_args > WEIR_MAX_FIELDS) {
        return WEIR_FAIL(v->error, "\"decode\" needs \"fields\", at most %d",
                         WEIR_MAX_FIELDS);
    }

    schema->fields = weir_pool_alloc(v->pool, fields->n_args,
                                     sizeof *schema->fields);
    WEIR_SEXP_FOR_EACH (arg, fields) {
        size_t index = op->scope.n_columns++;

        /* A field that no query uses keeps its number, and is not read. */
        if (weir_sexp_is(arg, "-")) {
            continue;
        }

        struct weir_field *field = &schema->fields[schema->n_fields++];

        field->index = index;
        if (!read_field(field, arg, v)) {
            return false;
        }
        schema->parts[field->part] = field;
        if (field->equals || field->like) {
            schema->discriminators |= UINT64_C(1) << field->index;
        }
    }
    return (!op->format->check_schema
            || op->format->check_schema(schema, v->error));
}
