// This does not know the type of what stands before a dot. So it objects only to a name that is a
// carried field in some struct of the operator, and an ordinary field in none.
#include "dialect/carried.h"

typedef enum field_use {
    USED_AS_CARRIED = 1 << 0,
    USED_AS_ORDINARY = 1 << 1,
} field_use;

static uint32_t uses_in_type(const impel_type *type, lexeme name)
{
    uint32_t uses = 0;
    for (uint32_t i = 0; type && i < type->field_count; i++) {
        if (lexeme_is(name, type->fields[i].name))
            uses |=
                type->layouts && type->layouts[i].is_carried ? USED_AS_CARRIED : USED_AS_ORDINARY;
        uses |= uses_in_type(type->fields[i].type, name);
    }
    return uses;
}

// A struct that a text declares for itself may have fields of any name.
static bool declares_struct(const char *text)
{
    for (lexeme at = lexeme_at(text); at.length > 0; at = lexeme_after(at)) {
        if ((lexeme_is(at, "struct") || lexeme_is(at, "union")) &&
            (lexeme_is(lexeme_after(at), "{") || lexeme_is(lexeme_after(lexeme_after(at)), "{")))
            return true;
    }
    return false;
}

static bool is_only_carried(const canonical_op *op, lexeme name)
{
    uint32_t uses = uses_in_type(op->definition.result, name);
    for (uint32_t i = 0; i < op->definition.parameter_count; i++)
        uses |= uses_in_type(op->definition.parameters[i].type, name);
    for (const impel_definition *each = op->definitions; each; each = each->next)
        uses |= uses_in_type(each->type, name);
    return uses == USED_AS_CARRIED;
}

static bool is_member_access(lexeme at)
{
    return lexeme_is(at, ".") || lexeme_is(at, "->");
}

// If `field` is assigned a field of the same name and nothing more, gives that one. Otherwise gives
// an empty lexeme.
static lexeme copied_from(lexeme field)
{
    lexeme last = {0};
    lexeme at = lexeme_after(field);
    if (!lexeme_is(at, "="))
        return last;
    for (at = lexeme_after(at); lexeme_is_name(at) || is_member_access(at) || lexeme_is(at, "[");
         at = lexeme_after_group(at))
        last = at;
    return lexeme_is_among(at, ";,}") && lexemes_equal(last, field) ? last : (lexeme){0};
}

lexeme carried_field_used(const canonical_op *op, const char *text)
{
    for (lexeme at = lexeme_at(text); at.length > 0; at = lexeme_after(at)) {
        if (!is_member_access(at) || !is_only_carried(op, lexeme_after(at)))
            continue;
        const lexeme field = lexeme_after(at);
        at = copied_from(field);
        if (at.length == 0)
            return declares_struct(text) ? at : field;
    }
    return (lexeme){0};
}
