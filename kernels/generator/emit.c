// Translates a view, which is an expression graph, into the device statements that read or write
// one element of it. Repeated subexpressions are written out again, since the device compiler
// merges them.
#include "kernels/generator/emit.h"

#include "base/type.h"
#include "kernels/generator/raw.h"

static short_text type_of(view_code *code, const impel_view *view)
{
    return type_name(&code->out->declared, view->type);
}

static uint32_t word_of(const view_code *code, const impel_view *view)
{
    return kernel_node(code->out->built, view)->word;
}

// Starts `const T v = `, for the caller to finish.
static short_text start_value(view_code *code, const impel_view *view)
{
    const short_text value = fresh(code);
    text_print(&code->body, "const %s %s = ", type_of(code, view).text, value.text);
    return value;
}

static short_text declare_value(view_code *code, const impel_view *view)
{
    const short_text value = fresh(code);
    text_print(&code->body, "%s %s;\n", type_of(code, view).text, value.text);
    return value;
}

static void print_pointer(view_code *code, text_buffer *to, const impel_view *memory)
{
    text_print(to, "((IMPEL_GLOBAL %s *)p->w%u)", type_of(code, memory).text,
               word_of(code, memory));
}

// The position at which to evaluate a child. A conditional read may use a pack, since the pack is
// loaded anyway. A conditional write may not, since the whole pack would be stored.
static position for_child(const impel_view *view, uint32_t child, bool writing, const position *at)
{
    position moved = *at;
    moved.in_pack = at->in_pack && (child_is_direct(view, child, writing) ||
                                    (!writing && view->kind == IMPEL_VIEW_CHOOSE));
    return moved;
}

static short_text read_child(view_code *code, const impel_view *view, uint32_t child,
                             const position *at)
{
    const position moved = for_child(view, child, false, at);
    return emit_read(code, view->children[child], &moved);
}

static bool is_packed(const view_code *code, const impel_view *memory, const position *at,
                      uint8_t how)
{
    const node *const leaf = kernel_node(code->out->built, memory);
    return at->in_pack && node_is_packed(leaf) && leaf->tiled & how;
}

static short_text read_memory(view_code *code, const impel_view *view, const position *at)
{
    const uint32_t number = word_of(code, view);
    const short_text type = raw_type_name(code->out, view->type);
    if (!is_packed(code, view, at, TILE_READS)) {
        const short_text raw = fresh(code);
        // Where packs are loaded, their memory is known to be aligned.
        const bool is_aligned =
            code->is_for_pack && node_is_packed(kernel_node(code->out->built, view));
        text_print(&code->body, "%s %s;\n%s(%s, %s, p->w%u, %s)\n", type.text, raw.text,
                   is_aligned ? "LOAD_WIDENED" : "LOAD_ELEMENT", type.text, raw.text, number,
                   at->index.text);
        return from_raw(code, view->type, raw);
    }
    if (set_add(&code->loaded, view))
        text_print(&code->before, "LOAD_PACK(%s, in%u, p->w%u, first);\n", type.text, number,
                   number);
    return from_raw(code, view->type,
                    make_name("in%u.items[(k + PACK + %d) %% PACK]", number, at->beside));
}

static void write_memory(view_code *code, const impel_view *view, const position *at,
                         const char *value)
{
    const short_text type = raw_type_name(code->out, view->type);
    const short_text raw = to_raw(code, view->type, make_name("%s", value));
    if (!is_packed(code, view, at, TILE_WRITES)) {
        text_print(&code->body, "STORE_ELEMENT(%s, p->w%u, %s, %s)\n", type.text,
                   word_of(code, view), at->index.text, raw.text);
        return;
    }
    const short_text pack = fresh(code);
    text_print(&code->before, "DECLARE_PACK(%s, %s);\n", type.text, pack.text);
    text_print(&code->body, "%s.items[k] = %s;\n", pack.text, raw.text);
    text_print(&code->after, "STORE_PACK(%s, %s, p->w%u, first)\n", type.text, pack.text,
               word_of(code, view));
}

static position move_affine(view_code *code, const impel_view *view, const position *at)
{
    position moved = for_child(view, 0, false, at);
    moved.index = fresh(code);
    const uint32_t start = word_of(code, view);
    if (neighbor_distance(view))
        text_print(&code->body, "const u64 %s = (u64)%dL", moved.index.text,
                   neighbor_distance(view));
    else
        text_print(&code->body, "const u64 %s = p->w%u", moved.index.text, start);
    if (view->as.affine.stride > 0)
        text_print(&code->body, " + %s", at->index.text);
    if (view->as.affine.stride > 1)
        text_print(&code->body, " * p->w%u", start + 1);
    text_add(&code->body, ";\n");
    return moved;
}

// A read of the element before or after comes from the loaded pack, unless it falls outside the
// pack.
static short_text read_affine(view_code *code, const impel_view *view, const position *at)
{
    position moved = move_affine(code, view, at);
    if (!at->in_pack || at->beside || !neighbor_distance(view))
        return emit_read(code, view->children[0], &moved);
    const short_text value = declare_value(code, view);
    text_print(&code->body, "if (k + %d >= PACK) {\n", neighbor_distance(view));
    const short_text outside = emit_read(code, view->children[0], &moved);
    text_print(&code->body, "%s = %s;\n} else {\n", value.text, outside.text);
    moved.in_pack = true;
    moved.beside = neighbor_distance(view);
    const short_text inside = emit_read(code, view->children[0], &moved);
    text_print(&code->body, "%s = %s;\n}\n", value.text, inside.text);
    return value;
}

// Opens the block that runs if the index is in bounds.
static position open_gather(view_code *code, const impel_view *view, const position *at)
{
    position moved = for_child(view, 0, false, at);
    moved.index = read_child(code, view, 1, at);
    text_print(&code->body, "if (%s >= p->w%u) {\nraise(p, FAULT_INDEX);\n} else {\n",
               moved.index.text, word_of(code, view));
    return moved;
}

static short_text read_gather(view_code *code, const impel_view *view, const position *at)
{
    const short_text value = fresh(code);
    text_print(&code->body, "ZEROED(%s, %s);\n", type_of(code, view).text, value.text);
    const position moved = open_gather(code, view, at);
    const short_text found = emit_read(code, view->children[0], &moved);
    text_print(&code->body, "%s = %s;\n}\n", value.text, found.text);
    return value;
}

static short_text read_choice(view_code *code, const impel_view *view, const position *at)
{
    const short_text condition = read_child(code, view, 0, at);
    const short_text value = declare_value(code, view);
    text_print(&code->body, "if (%s) {\n", condition.text);
    for (uint32_t child = 1; child <= 2; child++) {
        const short_text chosen = read_child(code, view, child, at);
        text_print(&code->body, "%s = %s;\n}%s\n", value.text, chosen.text,
                   child == 1 ? " else {" : "");
    }
    return value;
}

static short_text read_zip(view_code *code, const impel_view *view, const position *at)
{
    const short_text value = declare_value(code, view);
    for (uint32_t i = 0; i < view->child_count; i++) {
        const short_text field =
            hide_byte(code, view->children[i]->type, read_child(code, view, i, at));
        text_print(&code->body, "%s." USER_PREFIX "%s = %s;\n", value.text,
                   view->type->fields[i].name, field.text);
    }
    return value;
}

static const char *field_name(const impel_view *view)
{
    return view->children[0]->type->fields[view->as.position].name;
}

static short_text read_field(view_code *code, const impel_view *view, const position *at)
{
    const short_text whole = read_child(code, view, 0, at);
    const short_text value = start_value(code, view);
    // A bool in a user's struct may hold any byte, but compilers assume 0 or 1. So read a byte.
    if (view->type->kind == IMPEL_KIND_BOOL && view->children[0]->type->kind == IMPEL_KIND_STRUCT)
        text_print(&code->body, "*(const u8 *)&%s." USER_PREFIX "%s != 0;\n", whole.text,
                   field_name(view));
    else
        text_print(&code->body, "%s." USER_PREFIX "%s;\n", whole.text, field_name(view));
    return value;
}

static short_text read_constant(view_code *code, const impel_view *view)
{
    const short_text bits = fresh(code);
    text_print(&code->body, "WORDS_OF(%s, u64) %s;\n", raw_type_name(code->out, view->type).text,
               bits.text);
    for (uint32_t i = 0; i < divide_up(view->type->size, sizeof(uint64_t)); i++)
        text_print(&code->body, "%s.words[%u] = p->w%u;\n", bits.text, i, word_of(code, view) + i);
    return from_raw(code, view->type, make_name("%s.value", bits.text));
}

// For the result of a cast or a built-in operator. An unsigned byte is safe there, since the fault
// that raw.h describes needs a signed one.
static short_text hide_signed_byte(view_code *code, const impel_view *view, short_text value)
{
    return view->type->kind == IMPEL_KIND_I8 ? hide_byte(code, view->type, value) : value;
}

static short_text read_cast(view_code *code, const impel_view *view, const position *at)
{
    const short_text from = read_child(code, view, 0, at);
    const short_text value = start_value(code, view);
    const short_text type = type_of(code, view);
    if (type_is_float(view->children[0]->type) && type_is_integer(view->type))
        text_print(&code->body, "saturate_%s(%s, %s, %s);\n",
                   type_is_signed_integer(view->type) ? "signed" : "unsigned", type.text,
                   type_of(code, view->children[0]).text, from.text);
    else if (view->type->kind == IMPEL_KIND_BOOL)
        text_print(&code->body, "%s != 0;\n", from.text);
    else
        text_print(&code->body, "(%s)%s;\n", type.text, from.text);
    return hide_signed_byte(code, view, value);
}

static short_text read_builtin(view_code *code, const impel_view *view, const position *at)
{
    static const char *const names[] = {
        [IMPEL_BUILTIN_NEGATE] = "negate",   [IMPEL_BUILTIN_LOGICAL_NOT] = "logical_not",
        [IMPEL_BUILTIN_PLUS] = "plus",       [IMPEL_BUILTIN_MINUS] = "minus",
        [IMPEL_BUILTIN_DIVIDES] = "divides", [IMPEL_BUILTIN_MULTIPLIES] = "multiplies",
        [IMPEL_BUILTIN_MIN] = "min",         [IMPEL_BUILTIN_MAX] = "max",
        [IMPEL_BUILTIN_BIT_AND] = "bit_and", [IMPEL_BUILTIN_BIT_OR] = "bit_or",
        [IMPEL_BUILTIN_BIT_XOR] = "bit_xor", [IMPEL_BUILTIN_EQUAL] = "equal",
        [IMPEL_BUILTIN_LESS] = "less",       [IMPEL_BUILTIN_NOT_EQUAL] = "not_equal",
        [IMPEL_BUILTIN_GREATER] = "greater",
    };
    const impel_type *const operand = view->children[0]->type;
    const short_text a = read_child(code, view, 0, at);
    const short_text b = view->child_count > 1 ? read_child(code, view, 1, at) : a;
    const short_text value = start_value(code, view);
    text_print(&code->body, "%s_%s(%s, %s, %s, %s);\n", type_is_float(operand) ? "float" : "int",
               names[view->as.builtin], type_name(&code->out->declared, operand).text,
               operand->size > sizeof(uint32_t) ? "u64" : "u32", a.text, b.text);
    return hide_signed_byte(code, view, value);
}

static short_text read_application(view_code *code, const impel_view *view, const position *at)
{
    const impel_op_definition *const op = view->as.op;
    text_buffer arguments = {0};
    for (uint32_t i = 0; i < view->child_count; i++) {
        text_add(&arguments, i ? ", " : "");
        if (op->parameters[i].role >= IMPEL_ROLE_READS)
            print_pointer(code, &arguments, view->children[i]);
        else
            text_add(&arguments,
                     hide_byte(code, view->children[i]->type, read_child(code, view, i, at)).text);
    }
    const short_text value = op->result ? start_value(code, view) : make_name("0");
    text_print(&code->body, "%s(", operator_name(&code->out->declared, op).text);
    text_take(&code->body, &arguments);
    text_add(&code->body,
             !op->result && code->out->declared.has_work_items ? ", arrays);\n" : ");\n");
    return value;
}

static short_text read_search(view_code *code, const impel_view *view, const position *at)
{
    position probe = for_child(view, 2, false, at);
    probe.arguments[2] = read_child(code, view, 0, at);
    const short_text count = read_child(code, view, 1, at);
    const short_text low = fresh(code);
    const short_text high = fresh(code);
    probe.index = fresh(code);
    text_print(&code->body, "u64 %s = 0;\nfor (u64 %s = %s; %s < %s;) {\n", low.text, high.text,
               count.text, low.text, high.text);
    text_print(&code->body, "const u64 %s = (%s + %s) / 2;\n", probe.index.text, low.text,
               high.text);
    const short_text before = emit_read(code, view->children[2], &probe);
    text_print(&code->body, "if (%s) %s = %s + 1; else %s = %s;\n}\n", before.text, low.text,
               probe.index.text, high.text, probe.index.text);
    return low;
}

short_text emit_read(view_code *code, const impel_view *view, const position *at)
{
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        return read_memory(code, view, at);
    case IMPEL_VIEW_AFFINE:
        return read_affine(code, view, at);
    case IMPEL_VIEW_GATHER:
        return read_gather(code, view, at);
    case IMPEL_VIEW_CHOOSE:
        return read_choice(code, view, at);
    case IMPEL_VIEW_ZIP:
        return read_zip(code, view, at);
    case IMPEL_VIEW_FIELD:
        return read_field(code, view, at);
    case IMPEL_VIEW_CONSTANT:
        return read_constant(code, view);
    case IMPEL_VIEW_INDEX:
        return at->index;
    case IMPEL_VIEW_ARGUMENT:
        return at->arguments[view->as.position];
    case IMPEL_VIEW_CAST:
        return read_cast(code, view, at);
    case IMPEL_VIEW_BUILTIN:
        return read_builtin(code, view, at);
    case IMPEL_VIEW_APPLY:
        return read_application(code, view, at);
    case IMPEL_VIEW_SEARCH:
        return read_search(code, view, at);
    default:
        return make_name("a_view_that_cannot_be_read");
    }
}

static void write_child(view_code *code, const impel_view *view, uint32_t child, const position *at,
                        const char *value)
{
    const position moved = for_child(view, child, true, at);
    emit_write(code, view->children[child], &moved, value);
}

static void write_zip(view_code *code, const impel_view *view, const position *at,
                      const char *value)
{
    for (uint32_t i = 0; i < view->child_count; i++) {
        const short_text field = start_value(code, view->children[i]);
        text_print(&code->body, "%s." USER_PREFIX "%s;\n", value, view->type->fields[i].name);
        write_child(code, view, i, at, field.text);
    }
}

static void write_choice(view_code *code, const impel_view *view, const position *at,
                         const char *value)
{
    const short_text condition = read_child(code, view, 0, at);
    text_print(&code->body, "if (%s) {\n", condition.text);
    write_child(code, view, 1, at, value);
    text_add(&code->body, "} else {\n");
    write_child(code, view, 2, at, value);
    text_add(&code->body, "}\n");
}

void emit_write(view_code *code, const impel_view *view, const position *at, const char *value)
{
    position here = *at;
    here.arguments[0] = make_name("%s", value);
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        write_memory(code, view, at, value);
        break;
    case IMPEL_VIEW_AFFINE:
        here = move_affine(code, view, at);
        emit_write(code, view->children[0], &here, value);
        break;
    case IMPEL_VIEW_GATHER:
        here = open_gather(code, view, &here);
        emit_write(code, view->children[0], &here, value);
        text_add(&code->body, "}\n");
        break;
    case IMPEL_VIEW_CHOOSE:
        write_choice(code, view, &here, value);
        break;
    case IMPEL_VIEW_ZIP:
        write_zip(code, view, at, value);
        break;
    case IMPEL_VIEW_FIELD:
        print_pointer(code, &code->body, view->children[0]);
        text_print(&code->body, "[%s]." USER_PREFIX "%s = %s;\n", at->index.text, field_name(view),
                   value);
        break;
    case IMPEL_VIEW_CONVERT:
        write_child(code, view, 0, at, read_child(code, view, 1, &here).text);
        break;
    case IMPEL_VIEW_DISCARD:
        break;
    default:
        text_add(&code->body, "a_view_that_cannot_be_written;\n");
    }
}
