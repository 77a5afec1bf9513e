// Finds what a name in an operator's text refers to.
#include "dialect/scope.h"

static const own_name *names_of(const scope *in, size_t *count)
{
    *count = in->spellings.failed ? 0 : in->names.length / sizeof(own_name);
    return (const own_name *)in->names.bytes;
}

void scope_add(scope *to, lexeme name, own_name added)
{
    added.spelling = to->spellings.length;
    added.length = name.length;
    text_append(&to->spellings, name.start, name.length);
    text_append(&to->names, (const char *)&added, sizeof added);
}

void scope_leave(scope *from, uint32_t depth)
{
    size_t count = 0;
    const own_name *const names = names_of(from, &count);
    while (count > 0 && names[count - 1].depth > depth)
        count--;
    from->names.length = count * sizeof(own_name);
}

const own_name *scope_find(const scope *in, lexeme name, bool is_tag)
{
    size_t count = 0;
    const own_name *const names = names_of(in, &count);
    while (count-- > 0) {
        const lexeme spelled = {in->spellings.bytes + names[count].spelling, names[count].length};
        if ((names[count].kind == OWN_TAG) == is_tag && lexemes_equal(spelled, name))
            return &names[count];
    }
    return NULL;
}

bool scope_release(scope *released)
{
    const bool is_whole = !released->names.failed && !released->spellings.failed;
    text_release(&released->names);
    text_release(&released->spellings);
    return is_whole;
}

static void consider_type(shared_name *found, const impel_type *type, lexeme name)
{
    if (!type || type->kind != IMPEL_KIND_STRUCT || !lexeme_is(name, type->name))
        return;
    found->is_ambiguous = found->is_ambiguous || (found->type && found->type != type);
    found->type = found->type ? found->type : type;
}

static void consider_with_fields(shared_name *found, const impel_type *type, lexeme name)
{
    consider_type(found, type, name);
    for (uint32_t i = 0; type && i < type->field_count; i++)
        consider_with_fields(found, type->fields[i].type, name);
}

static shared_name search_signature(const canonical_op *op, lexeme name,
                                    void (*consider)(shared_name *, const impel_type *, lexeme))
{
    shared_name found = {0};
    consider(&found, op->definition.result, name);
    for (uint32_t i = 0; i < op->definition.parameter_count; i++)
        consider(&found, op->definition.parameters[i].type, name);
    return found;
}

shared_name find_definition(const canonical_op *op, lexeme name)
{
    shared_name found = {0};
    for (const impel_definition *each = op->definitions; each; each = each->next) {
        if (!lexeme_is(name, each->name))
            continue;
        if (found.type || found.helper)
            found.is_ambiguous = found.is_ambiguous || !each->type || each->type != found.type;
        else
            found = (shared_name){each->type, .helper = each->type ? NULL : each};
    }
    if (!found.is_ambiguous)
        return found;
    // Two namespaces of a C++ file may each have a struct of this name. An operator's parameters
    // were written in the same namespace as its body.
    const shared_name in_signature = search_signature(op, name, consider_type);
    return in_signature.type ? in_signature : found;
}

shared_name find_struct(const canonical_op *op, lexeme name)
{
    shared_name found = search_signature(op, name, consider_with_fields);
    for (const impel_definition *each = op->definitions; each; each = each->next)
        consider_with_fields(&found, each->type, name);
    return found;
}
