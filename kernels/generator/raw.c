// The conversions go field by field, by shifts. The compiler would turn a union or a cast back into
// a load of the struct itself.
#include "kernels/generator/raw.h"

#include "base/arithmetic.h"
#include "base/type.h"
#include <string.h>

#define WORD_BYTES 4

// Whether some field, at any depth, may lie at an address that does not suit its type.
static bool has_misaligned_field(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_type *const inner = type->fields[i].type;
        if ((type->layouts && type->layouts[i].alignment < inner->alignment) ||
            has_misaligned_field(inner))
            return true;
    }
    return false;
}

static bool has_bytes(const impel_type *type)
{
    return (type_kinds(type) & (1U << IMPEL_KIND_I8 | 1U << IMPEL_KIND_U8)) != 0;
}

static bool is_kept_as_words(const impel_type *type)
{
    return !type_is_number(type) && (has_bytes(type) || has_misaligned_field(type));
}

// Writes the member of `value` that is element `i` of a field. A field that is no array has one.
static void add_member(text_buffer *to, const impel_type *type, uint32_t index)
{
    const impel_field *const field = &type->fields[index];
    const impel_field_layout *const layout = type->layouts ? &type->layouts[index] : NULL;
    uint32_t stride = 1;
    const uint32_t inner = layout ? inner_dimensions(layout) : 0;
    for (uint32_t i = 0; i < inner; i++)
        stride *= layout->inner_lengths[i];
    text_print(to, "value." USER_PREFIX "%s", field->name);
    if (field->length > 0)
        text_print(to, "[i / %u]", stride);
    for (uint32_t i = 0; i < inner; i++) {
        stride /= layout->inner_lengths[i];
        text_print(to, "[i / %u %% %u]", stride, layout->inner_lengths[i]);
    }
}

// Writes a statement for each field. `verb` is GET or PUT, and picks a macro of device/raw.cl.
static void add_fields(generator *out, const impel_type *type, const char *verb)
{
    text_buffer *const to = &out->raw_types;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_field *const field = &type->fields[i];
        const uint32_t size = field->type->size;
        text_print(to, "UNROLLED (i, %lu) %s_", max_u64(field->length, 1), verb);
        if (!type_is_number(field->type))
            text_print(to, "STRUCT(%s, ", type_name(&out->declared, field->type).text);
        else if (size > 1)
            text_print(to, "NUMBER(%s, u%u, ", type_name(&out->declared, field->type).text,
                       8 * size);
        else
            text_add(to, "BYTE(");
        add_member(to, type, i);
        text_print(to, ", at + %u + i * %u)\n", field->offset, size);
    }
}

// For a struct T and those inside it, declares T_get(words, at) and T_put(words, at, value). They
// read and write a T that starts at byte `at` of an array of words.
static void declare_accessors(generator *out, const impel_type *type)
{
    if (type_is_number(type) || !set_add(&out->has_accessors, type))
        return;
    for (uint32_t i = 0; i < type->field_count; i++)
        declare_accessors(out, type->fields[i].type);
    const short_text name = type_name(&out->declared, type);
    text_buffer *const to = &out->raw_types;
    text_print(to, "IMPEL_FN %s %s_get(const u32 *words, u32 at)\n{\n%s value;\n", name.text,
               name.text, name.text);
    add_fields(out, type, "GET");
    text_print(to, "return value;\n}\nIMPEL_FN void %s_put(u32 *words, u32 at, %s value)\n{\n",
               name.text, name.text);
    add_fields(out, type, "PUT");
    text_add(to, "}\n");
}

// The size of the raw type's member that starts at byte `at`. A struct that would be one
// misaligned member is split in two, since the compiler loads a lone member as if it were aligned.
static uint32_t member_bytes(const impel_type *type, uint32_t at)
{
    uint32_t bytes = WORD_BYTES;
    while (at + bytes > type->size || (bytes == type->size && bytes > type->alignment))
        bytes /= 2;
    return bytes;
}

// For a struct T, declares T_raw, T_from_raw(raw) and T_to_raw(value). The raw type has T's size
// and alignment. Its members are not an array, since the compiler treats an array as one member.
static void declare_words(generator *out, const impel_type *type)
{
    text_buffer members = {0};
    text_buffer reads = {0};
    text_buffer writes = {0};
    for (uint32_t at = 0; at < type->size; at += member_bytes(type, at)) {
        const uint32_t bytes = member_bytes(type, at);
        text_print(&members, "u%u at%u; ", 8 * bytes, at);
        text_print(&reads, "put_bits(words, %u, %u, raw.at%u);\n", at, bytes, at);
        text_print(&writes, "raw.at%u = (u%u)get_bits(words, %u, %u);\n", at, 8 * bytes, at, bytes);
    }
    const short_text own = type_name(&out->declared, type);
    const char *const name = own.text;
    text_buffer *const to = &out->raw_types;
    text_print(to, "typedef struct __attribute__((packed, aligned(%u))) {\n", type->alignment);
    text_take(to, &members);
    text_print(to, "IMPEL_LAST_MEMBER\n} %s_raw;\n", name);
    text_print(to, "IMPEL_FN %s %s_from_raw(%s_raw raw)\n{\nEMPTY_WORDS(%s)\n", name, name, name,
               name);
    text_take(to, &reads);
    text_print(to, "HIDE_WORDS(%s)\nreturn %s_get(words, 0);\n}\n", name, name);
    text_print(to, "IMPEL_FN %s_raw %s_to_raw(%s value)\n{\nEMPTY_WORDS(%s)\n", name, name, name,
               name);
    text_print(to, "%s_put(words, 0, value);\n%s_raw raw;\n", name, name);
    text_take(to, &writes);
    text_add(to, "return raw;\n}\n");
}

// The raw type's words may be misaligned, which is only safe with impel_hide. If the prelude lacks
// that, the raw type is another name for the struct.
static void declare_raw_type(generator *out, const impel_type *type)
{
    if (!set_add(&out->has_raw_type, type))
        return;
    declare_accessors(out, type);
    text_add(&out->raw_types, "#ifdef impel_hide\n");
    declare_words(out, type);
    text_print(&out->raw_types, "#else\nKEEP_AS_STRUCT(%s)\n#endif\n",
               type_name(&out->declared, type).text);
}

short_text raw_type_name(generator *out, const impel_type *type)
{
    const short_text name = type_name(&out->declared, type);
    if (!is_kept_as_words(type))
        return name;
    declare_raw_type(out, type);
    return make_name("%s_raw", name.text);
}

short_text from_raw(view_code *code, const impel_type *type, short_text raw)
{
    if (!is_kept_as_words(type))
        return raw;
    declare_raw_type(code->out, type);
    const short_text name = type_name(&code->out->declared, type);
    code->last_raw = raw;
    code->last_unpacked = fresh(code);
    text_print(&code->body, "const %s %s = %s_from_raw(%s);\n", name.text, code->last_unpacked.text,
               name.text, raw.text);
    return code->last_unpacked;
}

short_text to_raw(view_code *code, const impel_type *type, short_text value)
{
    if (!is_kept_as_words(type))
        return value;
    // An element that is only moved need not be taken apart and put together again.
    if (strcmp(value.text, code->last_unpacked.text) == 0)
        return code->last_raw;
    const short_text raw = fresh(code);
    text_print(&code->body, "const %s %s = %s_to_raw(%s);\n", raw_type_name(code->out, type).text,
               raw.text, type_name(&code->out->declared, type).text, value.text);
    return raw;
}

short_text hide_byte(view_code *code, const impel_type *type, short_text value)
{
    if (!type_is_number(type) || !has_bytes(type))
        return value;
    const short_text name = type_name(&code->out->declared, type);
    const short_text hidden = fresh(code);
    text_print(&code->body, "const %s %s = (%s)hide_byte((u8)%s);\n", name.text, hidden.text,
               name.text, value.text);
    return hidden;
}

void raw_types_finish(generator *out, text_buffer *source)
{
    text_take(source, &out->raw_types);
    source->failed = source->failed || out->has_accessors.failed || out->has_raw_type.failed;
    text_release(&out->has_accessors);
    text_release(&out->has_raw_type);
}
