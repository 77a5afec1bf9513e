// Declares the user's structs and operators in device source.
//
// Every name in an operator's text is prefixed. That keeps it clear of the kernels' names and of
// each dialect's reserved words, and device/dialect.cl then defines the C names that a body may
// use.
#include "dialect/declare.h"

#include "base/operator.h"
#include "base/token.h"
#include "base/type.h"
#include "base/words.h"
#include "dialect.cl.h"

static const char keywords[] =
    "bool,break,case,char,const,continue,default,do,double,else,enum,false,float,for,goto,if,int,"
    "long,return,short,signed,sizeof,static,struct,switch,true,typedef,union,unsigned,void,"
    "volatile,while";
static const char ignored[] = "inline,register,restrict,__extension__,__restrict,__restrict__";
static const char global_marker[] = "__attribute__(())";

static uint32_t dialect_features(const char *name, size_t length)
{
    static const char atomic[] = "impel_atomic_";
    const bool is_wide_atomic = length > strlen(atomic) &&
                                memcmp(name + length - 2, "64", 2) == 0 &&
                                memcmp(name, atomic, strlen(atomic)) == 0;
    const char *const definition =
        strstr(dialect_cl, make_name("#define " USER_PREFIX "%.*s(", (int)length, name).text);
    const char *const cast = definition ? strstr(definition, "(double)") : NULL;
    const bool uses_double = cast && cast < strchr(definition, '\n');
    return (is_wide_atomic ? IMPEL_FEATURE_ATOMICS_64 : 0) | (uses_double ? IMPEL_FEATURE_F64 : 0);
}

static void declare_struct(declarations *out, const impel_type *type, const char *own_name)
{
    text_buffer members = {0};
    text_buffer checks = {0};
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_field *const field = &type->fields[i];
        text_print(&members, "    %s " USER_PREFIX "%s", type_name(out, field->type).text,
                   field->name);
        if (field->length)
            text_print(&members, "[%u]", field->length);
        text_add(&members, ";\n");
        text_print(&checks, " && OFFSET_OF(%s, " USER_PREFIX "%s) == %u", own_name, field->name,
                   field->offset);
    }
    text_print(&out->types, "typedef struct %s {\n", own_name);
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

short_text place_label(const char *operator_name)
{
    return make_name("operator %.64s, ", operator_name);
}

static void mark_place(text_buffer *to, const char *operator_name, const char *file, uint32_t line)
{
    text_print(to, "#line %u \"%s", line ? line : 1, place_label(operator_name).text);
    for (; *file; file++)
        text_append(to, *file == '"' || *file == '\\' || *file < ' ' ? "_" : file, 1);
    text_add(to, "\"\n");
}

// Two source files may have different helpers of one name, so each operator has its own copies.
static short_text function_name(const canonical_op *op, const char *kind, const char *function)
{
    return make_name("%s_%.64s_%016lx", kind, function, op->hash);
}

// No device has long long or long double, and long is as wide as the first.
static void translate_number(text_buffer *to, const char *token, size_t length)
{
    const bool hexadecimal = length > 1 && (token[1] == 'x' || token[1] == 'X');
    bool floating = false;
    for (size_t i = 0; i < length; i++)
        floating = floating || strchr(hexadecimal ? ".pP" : ".eE", token[i]);
    for (size_t i = 0; i < length; i++) {
        const bool is_long = token[i] == 'l' || token[i] == 'L';
        if (!is_long || !(floating || token[i - 1] == token[i]))
            text_append(to, token + i, 1);
    }
}

static bool is_listed(const char *words, const char *token, size_t length)
{
    for (char listed[WORD_BYTES]; next_word(&words, listed);)
        if (token_is(token, length, listed))
            return true;
    return false;
}

static bool next_is(const char *rest, const char *wanted)
{
    rest += strspn(rest, " \t\r\n");
    return *rest && token_is(rest, token_length(rest), wanted);
}

static void translate_name(declarations *out, const canonical_op *op, text_buffer *to,
                           const char *token, size_t length, bool is_member)
{
    const char *const rest = token + length;
    for (const impel_definition *each = op->definitions; each && !is_member; each = each->next) {
        if (token_is(token, length, each->name)) {
            text_add(to, each->type ? type_name(out, each->type).text
                                    : function_name(op, "helper", each->name).text);
            return;
        }
    }
    if (token_is(token, length, "double"))
        out->features |= IMPEL_FEATURE_F64;
    if (next_is(rest, "("))
        out->features |= dialect_features(token, length);
    if (is_listed(ignored, token, length) ||
        (token_is(token, length, "long") && (next_is(rest, "long") || next_is(rest, "double"))) ||
        (token_is(token, length, "static") && next_is(rest, "const")))
        return;
    if (!is_listed(keywords, token, length))
        text_add(to, USER_PREFIX);
    text_append(to, token, length);
}

static void translate(declarations *out, const canonical_op *op, text_buffer *to,
                      const char *source)
{
    bool is_member = false;
    for (const char *token = source; *token;) {
        size_t length = token_length(token);
        if (strncmp(token, global_marker, strlen(global_marker)) == 0) {
            length = strlen(global_marker);
            text_add(to, "IMPEL_GLOBAL");
        } else if (starts_name(*token)) {
            translate_name(out, op, to, token, length, is_member);
        } else if (starts_number(token)) {
            translate_number(to, token, length);
        } else {
            text_append(to, token, length);
        }
        if (!strchr(" \t\r\n", *token))
            is_member = *token == '.' || (*token == '>' && token > source && token[-1] == '-');
        token += length;
    }
}

static void declare_operator(declarations *out, const canonical_op *op)
{
    const impel_op_definition *const definition = &op->definition;
    text_buffer *const to = &out->operators;
    for (const impel_definition *each = op->definitions; each; each = each->next) {
        if (each->type)
            continue;
        mark_place(to, definition->name, each->file, each->line);
        text_add(to, each->constant ? "" : "IMPEL_FN ");
        translate(out, op, to, each->text);
        text_add(to, "\n");
    }

    mark_place(to, definition->name, definition->file, definition->line);
    text_print(to, "IMPEL_FN %s %s(",
               definition->result ? type_name(out, definition->result).text : "void",
               function_name(op, "operator", definition->name).text);
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        const impel_parameter *const parameter = &definition->parameters[i];
        const bool is_buffer = parameter->role >= IMPEL_ROLE_READS;
        text_print(to, "%s%s%s%s %s", i ? ", " : "", is_buffer ? "IMPEL_GLOBAL " : "",
                   parameter->role == IMPEL_ROLE_READS ? "const " : "",
                   type_name(out, parameter->type).text, is_buffer ? "*" : "");
        translate(out, op, to, parameter->name);
    }
    text_add(to, definition->parameter_count ? ") { " : "void) { ");
    translate(out, op, to, definition->body);
    text_add(to, "\n}\n");
}

short_text operator_name(declarations *out, const impel_op_definition *definition)
{
    const canonical_op *op = NULL;
    // Binding the view has made it canonical already.
    if (op_canonical(definition, &op) != IMPEL_OK) {
        out->operators.failed = true;
        return make_name("%s", definition->name);
    }
    if (set_add(&out->declared, op))
        declare_operator(out, op);
    return function_name(op, "operator", op->definition.name);
}

void declarations_finish(declarations *out, text_buffer *source)
{
    text_take(source, &out->types);
    if (out->operators.length > 0)
        text_add(source, dialect_cl);
    text_take(source, &out->operators);
    source->failed = source->failed || out->declared.failed;
    text_release(&out->declared);
}
