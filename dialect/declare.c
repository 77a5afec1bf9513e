// Declares the user's structs, and puts all the declarations in order.
#include "dialect/declare.h"

#include "base/arithmetic.h"
#include "base/type.h"
#include <impel/device.h>

// Writes what follows the name of a member.
static void add_layout(text_buffer *to, const impel_field *field, const impel_field_layout *layout)
{
    uint32_t rows = field->length;
    const uint32_t inner = layout ? inner_dimensions(layout) : 0;
    for (uint32_t i = 0; i < inner; i++)
        rows /= layout->inner_lengths[i];
    if (rows > 0)
        text_print(to, "[%u]", rows);
    for (uint32_t i = 0; i < inner; i++)
        text_print(to, "[%u]", layout->inner_lengths[i]);
    if (layout && layout->alignment != field->type->alignment)
        text_print(to, " __attribute__((%saligned(%u)))",
                   layout->alignment < field->type->alignment ? "packed, " : "", layout->alignment);
}

static void declare_struct(declarations *out, const impel_type *type, const char *own_name)
{
    text_buffer members = {0};
    text_buffer checks = {0};
    uint64_t used_bytes = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_field *const field = &type->fields[i];
        text_print(&members, "    %s " USER_PREFIX "%s", type_name(out, field->type).text,
                   field->name);
        add_layout(&members, field, type->layouts ? &type->layouts[i] : NULL);
        text_add(&members, ";\n");
        text_print(&checks, " && OFFSET_OF(%s, " USER_PREFIX "%s) == %u", own_name, field->name,
                   field->offset);
        used_bytes += field->type->size * max_u64(field->length, 1);
    }
    if (used_bytes < type->size && !out->is_for_host)
        text_add(&members, "    IMPEL_LAST_MEMBER\n");
    const short_text aligned = make_name("__attribute__((aligned(%u))) ", type->alignment);
    text_print(&out->types, "typedef struct %s%s {\n", type->layouts ? aligned.text : "", own_name);
    text_take(&out->types, &members);
    text_print(&out->types, "} %s;\nASSERT(%s_is_laid_out_as_on_the_host, sizeof(%s) == %u",
               own_name, own_name, own_name, type->size);
    text_take(&out->types, &checks);
    text_add(&out->types, ");\n");
}

short_text type_name(declarations *out, const impel_type *type)
{
    out->features |= traits_of(type)->features;
    if (type_is_number(type))
        return make_name("%s", traits_of(type)->device_name);
    const short_text own = make_name(
        "t_%.32s_%016lx", type->kind == IMPEL_KIND_TUPLE ? "zip" : type->name, type_hash(type));
    if (set_add(&out->declared, type))
        declare_struct(out, type, own.text);
    return own;
}

void declarations_finish(declarations *out, text_buffer *source)
{
    text_take(source, &out->types);
    text_take(source, &out->library);
    text_take(source, &out->operators);
    source->failed = source->failed || out->declared.failed;
    text_release(&out->declared);
}
