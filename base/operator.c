// Makes canonical operators: copies an operator with every definition that it uses, and interns the
// copy in a table that lasts as long as the process.
#include "base/operator.h"

#include "base/arena.h"
#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/hash_table.h"
#include "base/own_definitions.h"
#include "base/process.h"
#include "base/report.h"
#include "base/token.h"
#include "base/type.h"
#include <stdio.h>

#define MAX_DEFINITIONS 256

typedef struct known_op {
    canonical_op op;
    const void *memo; // points to this struct, so that a canonical operator needs no search
    arena memory;
    hash_link link;
} known_op;

// The state of a copy of an operator that is still being made.
typedef struct draft {
    known_op *known;
    arena memory;
    const impel_definition *available;
    const impel_definition *reached[MAX_DEFINITIONS];
    uint32_t reached_count;
    const impel_definition **tail;
    size_t text_bytes;
    bool helpers_have_languages;
} draft;

static hash_table known_ops; // under LOCK_CANONICAL

static impel_status copy_text(draft *copy, const char *text, const char **to)
{
    const size_t length = strlen(text);
    copy->text_bytes += length;
    if (copy->text_bytes > IMPEL_MAX_OPERATOR_TEXT)
        return fail(IMPEL_ERROR_LIMIT, "its text, with its helpers, is over %d bytes",
                    IMPEL_MAX_OPERATOR_TEXT);
    copy->known->op.hash = hash_text(copy->known->op.hash, text);
    *to = arena_copy_text(&copy->memory, text, length);
    return *to ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
}

static impel_status copy_type(draft *copy, const impel_type *type, const impel_type **to)
{
    IMPEL_TRY(type_canonical(type, to));
    copy->known->op.hash = hash_word(copy->known->op.hash, type_hash(*to));
    return IMPEL_OK;
}

// The file name is left out of the hash, as is the line, so that moving an operator in the source
// does not change the names that are made from its hash.
static impel_status copy_file(draft *copy, const char *file, const char **to)
{
    file = file ? file : "(text)";
    *to = arena_copy_text(&copy->memory, file, strlen(file));
    return *to ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
}

// Copies a constant, and writes the text of an enum that declares it.
static impel_status copy_constant(draft *copy, const impel_definition *from, impel_definition *to)
{
    const size_t bytes = strlen(from->name) + sizeof "enum {  = -2147483648 };";
    int32_t *const value = arena_allocate(&copy->memory, sizeof *value + bytes);
    if (!value)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *value = *from->constant;
    to->constant = value;
    snprintf((char *)(value + 1), bytes, "enum { %s = %d };", from->name, *value);
    return copy_text(copy, (const char *)(value + 1), &to->text);
}

// Impel's own helpers, and those of an operator that the macros defined, may point to their
// language in `reserved[0]`. In any other helper, all of `reserved` must be zero.
static impel_status copy_language(draft *copy, const impel_definition *from, impel_definition *to)
{
    const size_t taken = copy->helpers_have_languages || is_own_definition(from);
    IMPEL_TRY(check_reserved("helper", from->reserved + taken, COUNT_OF(from->reserved) - taken));
    if (!from->reserved[0])
        return IMPEL_OK;
    uint64_t *const language = to->reserved[0] = arena_allocate(&copy->memory, sizeof *language);
    if (!language)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *language = *(const uint64_t *)from->reserved[0];
    copy->known->op.hash = hash_word(copy->known->op.hash, *language);
    return IMPEL_OK;
}

static impel_status copy_named_definitions(draft *copy, const char *text);

static impel_status copy_definition(draft *copy, const impel_definition *found)
{
    for (uint32_t i = 0; i < copy->reached_count; i++)
        if (copy->reached[i] == found)
            return IMPEL_OK;
    if (copy->reached_count == MAX_DEFINITIONS)
        return fail(IMPEL_ERROR_LIMIT, "it names over %d helpers and structs", MAX_DEFINITIONS);
    copy->reached[copy->reached_count++] = found;

    impel_definition *const entry = arena_allocate(&copy->memory, sizeof *entry);
    if (!entry)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    entry->line = found->line;
    IMPEL_TRY(copy_language(copy, found, entry));
    IMPEL_TRY(copy_text(copy, found->name, &entry->name));
    IMPEL_TRY(copy_file(copy, found->file, &entry->file));
    if (found->constant) {
        IMPEL_TRY(copy_constant(copy, found, entry));
    } else if (found->text) {
        IMPEL_TRY(copy_text(copy, found->text, &entry->text));
        IMPEL_TRY(copy_named_definitions(copy, found->text));
    } else {
        IMPEL_TRY(copy_type(copy, found->type, &entry->type));
    }
    *copy->tail = entry;
    copy->tail = &entry->next;
    return IMPEL_OK;
}

// Copies the definitions that `text` names.
static impel_status copy_named_definitions(draft *copy, const char *text)
{
    for (size_t length = 0; *text; text += length) {
        length = token_length(text);
        if (token_is(text, length, "for") || token_is(text, length, "while"))
            copy->known->op.iterates = true;
        for (const impel_definition *entry = copy->available; entry; entry = entry->next)
            if (starts_name(*text) && entry->name && token_is(text, length, entry->name))
                IMPEL_TRY(copy_definition(copy, entry));
        const impel_definition *const own = own_definition(text, length);
        if (own)
            IMPEL_TRY(copy_definition(copy, own));
    }
    return IMPEL_OK;
}

static impel_status copy_parameters(draft *copy, const impel_op_definition *from)
{
    if (from->parameter_count > IMPEL_MAX_PARAMETERS)
        return fail(IMPEL_ERROR_LIMIT, "it has over %d parameters", IMPEL_MAX_PARAMETERS);
    impel_parameter *const to = arena_allocate(&copy->memory, from->parameter_count * sizeof *to);
    if (!to)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < from->parameter_count; i++) {
        if (!from->parameters || !is_identifier(from->parameters[i].name) ||
            from->parameters[i].role > IMPEL_ROLE_WRITES)
            return fail(IMPEL_ERROR_ARGUMENT, "parameter %u needs a C name and a role", i);
        to[i].role = from->parameters[i].role;
        copy->known->op.hash = hash_word(copy->known->op.hash, to[i].role);
        IMPEL_TRY(copy_text(copy, from->parameters[i].name, &to[i].name));
        IMPEL_TRY(copy_type(copy, from->parameters[i].type, &to[i].type));
    }
    copy->known->op.definition.parameters = to;
    copy->known->op.definition.parameter_count = from->parameter_count;
    return IMPEL_OK;
}

static impel_status copy_operator(draft *copy, const impel_op_definition *from)
{
    known_op *const known = copy->known = arena_allocate(&copy->memory, sizeof *known);
    if (!known)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    impel_op_definition *const to = &known->op.definition;
    *to = (impel_op_definition){sizeof *to, from->line, .definitions = &known->op.definitions,
                                .memo = &known->memo};
    const bool has_language = from->struct_size > offsetof(impel_op_definition, language);
    to->language = has_language ? from->language : IMPEL__LANGUAGE_C | IMPEL__LANGUAGE_UNRECORDED;
    copy->helpers_have_languages = has_language && from->loops;
    known->op.hash = hash_word(HASH_START, to->language);
    known->memo = known;
    copy->tail = &known->op.definitions;
    IMPEL_TRY(copy_file(copy, from->file, &to->file));
    IMPEL_TRY(copy_text(copy, from->name, &to->name));
    IMPEL_TRY(copy_text(copy, from->body, &to->body));
    if (from->result)
        IMPEL_TRY(copy_type(copy, from->result, &to->result));
    IMPEL_TRY(copy_parameters(copy, from));
    known->op.is_group_kernel = !to->result && to->parameter_count > 2 &&
                                strcmp(to->parameters[0].type->name, "impel_xyz") == 0 &&
                                strcmp(to->parameters[1].name, "groups") == 0;
    return copy_named_definitions(copy, from->body);
}

static bool same_definitions(const impel_definition *a, const impel_definition *b)
{
    for (; a && b; a = a->next, b = b->next)
        if (a->type != b->type || strcmp(a->name, b->name) != 0 ||
            (!a->type && strcmp(a->text, b->text) != 0))
            return false;
    return a == b;
}

static bool same_operator(const canonical_op *first, const canonical_op *second)
{
    const impel_op_definition *const a = &first->definition;
    const impel_op_definition *const b = &second->definition;
    if (first->hash != second->hash || a->language != b->language || a->result != b->result ||
        a->parameter_count != b->parameter_count || strcmp(a->body, b->body) != 0)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i].type != b->parameters[i].type ||
            a->parameters[i].role != b->parameters[i].role ||
            strcmp(a->parameters[i].name, b->parameters[i].name) != 0)
            return false;
    return same_definitions(first->definitions, second->definitions);
}

// Adds the copy to the table and returns it, or returns an equal operator that is already there.
static const canonical_op *intern(draft *copy)
{
    lock(LOCK_CANONICAL);
    known_op *const known = copy->known;
    hash_link *same = hash_table_first(&known_ops, known->op.hash);
    while (same && !same_operator(&CONTAINER_OF(same, known_op, link)->op, &known->op))
        same = hash_table_next(same);
    if (!same) {
        known->memory = copy->memory;
        hash_table_add(&known_ops, &known->link, known->op.hash);
        copy->memory = (arena){0};
    }
    unlock(LOCK_CANONICAL);
    return same ? &CONTAINER_OF(same, known_op, link)->op : &known->op;
}

static impel_status canonicalise(const impel_op_definition *definition,
                                 const canonical_op **canonical)
{
    if (!is_identifier(definition->name) || !definition->body)
        return fail(IMPEL_ERROR_ARGUMENT, "an operator needs a C name and a body");
    draft copy = {.available = definition->definitions ? *definition->definitions : NULL};
    const impel_status status = copy_operator(&copy, definition);
    if (status == IMPEL_OK)
        *canonical = intern(&copy);
    else
        fail(status, "operator %s: %s", definition->name, impel_error());
    arena_release(&copy.memory);
    return status;
}

impel_status op_canonical(const impel_op_definition *definition, const canonical_op **canonical)
{
    *canonical = definition->memo ? __atomic_load_n(definition->memo, __ATOMIC_ACQUIRE) : NULL;
    if (*canonical)
        return IMPEL_OK;
    IMPEL_TRY(canonicalise(definition, canonical));
    if (definition->memo)
        __atomic_store_n(definition->memo, *canonical, __ATOMIC_RELEASE);
    return IMPEL_OK;
}

impel_status impel_op_define(const impel_op_text *text, const impel_op_definition **definition)
{
    if (!text || !definition)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_op_define: an argument is NULL");
    IMPEL_TRY(check_reserved("operator's text", text->reserved, COUNT_OF(text->reserved)));
    const impel_op_definition given = {
        .struct_size = sizeof given,
        .line = 1,
        .name = text->name,
        .body = text->body,
        .result = text->result,
        .parameters = text->parameters,
        .parameter_count = text->parameter_count,
        .definitions = &text->helpers,
        .language = IMPEL__LANGUAGE_C,
    };
    const canonical_op *canonical = NULL;
    IMPEL_TRY(op_canonical(&given, &canonical));
    *definition = &canonical->definition;
    return IMPEL_OK;
}
