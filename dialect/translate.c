// Every name in an operator's text gets a prefix. That keeps it clear of the kernels' names and of
// the words that each device's language reserves. Only the names of the dialect that an operator
// uses are defined, so the dialect can grow without slowing any compile.
#include "dialect/translate.h"

#include "base/own_definitions.h"
#include "base/token.h"
#include "dialect/phases.h"
#include "dialect/reader.h"

#define DIALECT_PREFIX "c_"
#define NATIVE_PREFIX "native_"

// The only part of the source that depends on where an operator was written.
static void mark_place(text_buffer *to, const char *operator_name, const char *file, uint32_t line)
{
    text_print(to, "#line %u \"" PLACE_LABEL "%.64s, ", line ? line : 1, operator_name);
    for (const unsigned char *at = (const unsigned char *)file; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"\\?", *at))
            text_print(to, "\\%03o", *at);
        else
            text_append(to, (const char *)at, 1);
    }
    text_add(to, "\"\n");
}

// Two source files may have different helpers of one name, so each operator has its own copies.
static short_text function_name(const canonical_op *op, const char *kind, const char *function)
{
    return make_name("%s_%.64s_%016lx", kind, function, op->hash);
}

static short_text defined_name(const dialect_name *row)
{
    const char *const colon = strrchr(row->name, ':');
    return make_name(DIALECT_PREFIX "%s%s", colon ? "std_" : "", colon ? colon + 1 : row->name);
}

// No device has long long or long double, and long is as wide as the first.
static void translate_number(text_buffer *to, lexeme number, uint64_t language)
{
    const char *const text = number.start;
    const bool is_hexadecimal = number.length > 1 && (text[1] == 'x' || text[1] == 'X');
    bool is_floating = false;
    for (size_t i = 0; i < number.length; i++)
        is_floating = is_floating || strchr(is_hexadecimal ? ".pP" : ".eE", text[i]);
    for (size_t i = 0; i < number.length; i++) {
        const bool is_long = text[i] == 'l' || text[i] == 'L';
        if (text[i] != '\'' && !(is_long && (is_floating || text[i - 1] == text[i])))
            text_append(to, text + i, 1);
    }
    if (is_floating && language & IMPEL__LANGUAGE_FLOAT_CONSTANTS &&
        !strchr("fFlL", text[number.length - 1]))
        text_add(to, "f");
}

static void translate(declarations *out, reader *in, text_buffer *to);

static void translate_row(declarations *out, const dialect_name *row, text_buffer *to)
{
    reader in = {.op = NULL};
    reader_open(&in, row->text, IMPEL__LANGUAGE_C);
    translate(out, &in, to);
    to->failed = !reader_release(&in) || to->failed;
}

// Writes the definition of a function or macro, after those of the names that it uses.
static void define_row(declarations *out, const dialect_name *row)
{
    text_buffer definition = {0};
    if (row->kind == NAME_MACRO)
        text_print(&definition, "#define %s", defined_name(row).text);
    else
        text_add(&definition, "IMPEL_FN ");
    translate_row(out, row, &definition);
    text_add(&definition, "\n");
    text_take(&out->library, &definition);
}

static void translate_word(declarations *out, const reader *in, const token *read, text_buffer *to)
{
    const dialect_name *const row = read->row;
    if (row->text && row->kind != NAME_REFUSED && set_add(&out->declared, row->text))
        text_add(&out->library, row->text);
    if (lexeme_is(read->text, "extern") && !out->is_for_host)
        text_add(to, "extern_works_on_the_cpu_alone");
    else if (row->spelling)
        text_add(to, row->spelling);
    else
        text_print(to, USER_PREFIX "%s", row->name);
    if (strcmp(row->name, "char") == 0)
        text_add(to, in->language & IMPEL__LANGUAGE_UNSIGNED_CHAR ? "_UNSIGNED" : "_SIGNED");
}

static void translate_dialect_name(declarations *out, const reader *in, const token *read,
                                   text_buffer *to)
{
    const dialect_name *const row = read->row;
    out->features |= row->features;
    if (row->kind == NAME_CONSTANT || row->kind == NAME_ALIAS) {
        translate_row(out, row, to);
    } else if (row->kind == NAME_FUNCTION || row->kind == NAME_MACRO) {
        if (set_add(&out->declared, row))
            define_row(out, row);
        text_add(to, defined_name(row).text);
    } else {
        translate_word(out, in, read, to);
    }
}

// The list's own texts use the prelude's names, and the compiler's.
static void translate_native_name(text_buffer *to, lexeme name)
{
    const size_t prefix = strlen(NATIVE_PREFIX);
    const size_t skipped = strncmp(name.start, NATIVE_PREFIX, prefix) == 0 ? prefix : 0;
    text_append(to, name.start + skipped, name.length - skipped);
}

// Whether it is one of the names that the phases were rewritten in terms of.
static bool is_of_phases(const declarations *out, const token *read)
{
    return out->has_work_items && read->kind == TOKEN_UNKNOWN;
}

static void translate_token(declarations *out, const reader *in, const token *read, text_buffer *to)
{
    const lexeme text = read->text;
    if (read->kind == TOKEN_PLAIN || (read->kind == TOKEN_EXTERNAL && out->is_for_host))
        text_append(to, text.start, text.length);
    else if (read->kind == TOKEN_NUMBER)
        translate_number(to, text, in->language);
    else if (read->kind == TOKEN_DIALECT)
        translate_dialect_name(out, in, read, to);
    else if (read->kind == TOKEN_SHARED && read->shared.type)
        text_add(to, type_name(out, read->shared.type).text);
    else if (read->kind == TOKEN_SHARED)
        text_add(to, function_name(in->op, "helper", read->shared.helper->name).text);
    else if (!in->op || is_of_phases(out, read))
        translate_native_name(to, text);
    else
        text_print(to, USER_PREFIX "%.*s", (int)text.length, text.start);
}

static void translate(declarations *out, reader *in, text_buffer *to)
{
    // After a failure nothing more is noted as declared, and a definition would define itself anew.
    for (token read; !out->declared.failed && reader_next(in, &read);) {
        text_append(to, read.gap.start, read.gap.length);
        text_add(to, read.is_cast ? "(" : "");
        translate_token(out, in, &read, to);
        text_add(to, read.is_cast ? ")" : "");
    }
}

static void declare_signature(declarations *out, const canonical_op *op)
{
    const impel_op_definition *const definition = &op->definition;
    text_buffer *const to = &out->operators;
    text_print(to, "IMPEL_FN %s %s(",
               definition->result ? type_name(out, definition->result).text : "void",
               function_name(op, "operator", definition->name).text);
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        const impel_parameter *const parameter = &definition->parameters[i];
        const bool is_buffer = parameter->role >= IMPEL_ROLE_READS;
        text_print(to, "%s%s%s%s %s" USER_PREFIX "%s", i ? ", " : "",
                   is_buffer ? "IMPEL_GLOBAL " : "",
                   parameter->role == IMPEL_ROLE_READS ? "const " : "",
                   type_name(out, parameter->type).text, is_buffer ? "*" : "", parameter->name);
    }
    if (op->is_group_kernel && out->has_work_items)
        text_add(to, ", IMPEL_LOCAL u8 *impel__local");
    text_add(to, definition->parameter_count ? ")" : "void)");
}

static void declare_helper(declarations *out, reader *in, const impel_definition *helper)
{
    text_buffer *const to = &out->operators;
    // A prelude or a kernel may have its own form of one of Impel's helpers, as a macro.
    const bool may_be_replaced = is_own_definition(helper);
    if (may_be_replaced) {
        const char *const name = helper->name + strlen("impel_");
        const short_text macro = make_name("impel_own_%s", name + (*name == '_'));
        text_print(to, "#ifdef %s\n#define %s %s\n#else\n", macro.text,
                   function_name(in->op, "helper", helper->name).text, macro.text);
    }
    mark_place(to, in->op->definition.name, helper->file, helper->line);
    text_add(to, helper->constant ? "" : "IMPEL_FN ");
    reader_open(in, helper->text, helper_language(in->op, helper));
    translate(out, in, to);
    text_add(to, may_be_replaced ? "\n#endif\n" : "\n");
}

static void open_body(const declarations *out, reader *in)
{
    if (!in->op->is_group_kernel || !out->has_work_items) {
        reader_open_body(in, in->op->definition.body);
        return;
    }
    text_buffer rewritten = {0};
    write_work_item_body(in->op, &rewritten);
    reader_open_body(in, rewritten.failed ? "" : rewritten.bytes);
    in->failed = in->failed || rewritten.failed;
    text_release(&rewritten);
}

static void declare_operator(declarations *out, const canonical_op *op)
{
    const impel_op_definition *const definition = &op->definition;
    text_buffer *const to = &out->operators;
    reader in = {.op = op};
    for (const impel_definition *each = op->definitions; each; each = each->next) {
        if (!each->type)
            declare_helper(out, &in, each);
    }
    mark_place(to, definition->name, definition->file, definition->line);
    declare_signature(out, op);
    text_add(to, " { ");
    open_body(out, &in);
    translate(out, &in, to);
    text_add(to, "\n}\n");
    to->failed = !reader_release(&in) || to->failed;
}

short_text operator_name(declarations *out, const impel_op_definition *definition)
{
    const canonical_op *op = NULL;
    // Lowering the call has made it canonical already.
    if (op_canonical(definition, &op) != IMPEL_OK) {
        out->operators.failed = true;
        return make_name("%s", definition->name);
    }
    if (set_add(&out->declared, op))
        declare_operator(out, op);
    return function_name(op, "operator", op->definition.name);
}

void add_without_prefixes(text_buffer *to, const char *log)
{
    for (const char *at = log; *at; at++) {
        const bool starts_word =
            at == log || !(starts_name(at[-1]) || is_digit(at[-1]) || at[-1] == '/');
        if (starts_word && strncmp(at, USER_PREFIX, strlen(USER_PREFIX)) == 0)
            at += strlen(USER_PREFIX);
        else if (starts_word && strncmp(at, DIALECT_PREFIX, strlen(DIALECT_PREFIX)) == 0)
            at += strlen(DIALECT_PREFIX);
        if (*at == '\0')
            break;
        text_append(to, at, 1);
    }
}
