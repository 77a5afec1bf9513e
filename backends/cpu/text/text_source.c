// Writes the C file for an operator given as text.
#include "backends/cpu/text/text.h"

#include "atomics.h.h"

static bool is_number(const impel_type *type)
{
    return type->kind < IMPEL_KIND_STRUCT;
}

// The preprocessor keeps a struct that is reached twice from being defined twice.
static void write_type(FILE *file, const impel_type *type)
{
    if (!type || is_number(type))
        return;
    for (uint32_t i = 0; i < type->field_count; i++) {
        bool is_repeat = false;
        for (uint32_t j = 0; j < i; j++)
            is_repeat |= type->fields[j].type == type->fields[i].type;
        if (!is_repeat)
            write_type(file, type->fields[i].type);
    }
    fprintf(file, "#ifndef impel__has_%s\n#define impel__has_%s\ntypedef struct %s {", type->name,
            type->name, type->name);
    for (const impel_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        fprintf(file, " %s %s", field->type->name, field->name);
        if (field->length)
            fprintf(file, "[%u]", field->length);
        fputc(';', file);
    }
    fprintf(file, " } %s;\n#endif\n", type->name);
    fprintf(file, "_Static_assert(sizeof(%s) == %u, \"two structs share this name\");\n",
            type->name, type->size);
}

// Makes the compiler's messages point at the user's definition.
static void write_place(FILE *file, const char *name, uint32_t line)
{
    fprintf(file, "#line %u \"", line ? line : 1);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        fprintf(file, "\\%03o", *at);
    fputs("\"\n", file);
}

static void write_declarator(FILE *file, const impel_parameter *parameter)
{
    const bool is_buffer =
        parameter->role == IMPEL_ROLE_READS || parameter->role == IMPEL_ROLE_WRITES;
    fprintf(file, "%s%s %s", parameter->role == IMPEL_ROLE_READS ? "const " : "",
            parameter->type->name, is_buffer ? "*" : "");
}

static void write_body(FILE *file, const impel_op_definition *op)
{
    write_place(file, op->file, op->line);
    fprintf(file, "static inline %s impel__body_%s(int impel__nothing",
            op->result ? op->result->name : "void", op->name);
    for (uint32_t i = 0; i < op->parameter_count; i++) {
        fputs(", ", file);
        write_declarator(file, &op->parameters[i]);
        fputs(op->parameters[i].name, file);
    }
    fprintf(file, ") %s\n", op->body);
}

static void write_loop(FILE *file, const impel_op_definition *op)
{
    fputs("void " CPU_TEXT_LOOP "(void *const *impel__captures, uint64_t impel__n,\n"
          "    void *const *impel__arguments, void *impel__out)\n{\n",
          file);
    for (uint32_t i = 0; i < op->parameter_count; i++) {
        const impel_parameter *parameter = &op->parameters[i];
        const char *type = parameter->type->name;
        if (parameter->role == IMPEL_ROLE_ARGUMENT)
            fprintf(file, "    %s *impel__%u = *impel__arguments++;\n", type, i);
        else if (parameter->role == IMPEL_ROLE_VALUE)
            fprintf(file, "    %s impel__%u = *(%s *)*impel__captures++;\n", type, i, type);
        else
            fprintf(file, "    %s *impel__%u = *impel__captures++;\n", type, i);
    }
    fputs("    for (uint64_t impel__i = 0; impel__i < impel__n; impel__i++)\n        ", file);
    if (op->result)
        fprintf(file, "((%s *)impel__out)[impel__i] = ", op->result->name);
    fprintf(file, "impel__body_%s(0", op->name);
    for (uint32_t i = 0; i < op->parameter_count; i++)
        fprintf(file, ", impel__%u%s", i,
                op->parameters[i].role == IMPEL_ROLE_ARGUMENT ? "[impel__i]" : "");
    fputs(");\n}\n", file);
}

void cpu_text_source(FILE *file, const impel_op_definition *op)
{
    fprintf(file, "#include <math.h>\n#include <stddef.h>\n#define IMPEL_GLOBAL\n%s", atomics_h);
    write_type(file, op->result);
    for (uint32_t i = 0; i < op->parameter_count; i++)
        write_type(file, op->parameters[i].type);
    for (const impel_definition *entry = *op->definitions; entry; entry = entry->next)
        write_type(file, entry->type);
    for (const impel_definition *entry = *op->definitions; entry; entry = entry->next) {
        if (entry->text) {
            write_place(file, entry->file, entry->line);
            fprintf(file, "%s%s\n", entry->constant ? "" : "static inline ", entry->text);
        }
    }
    write_body(file, op);
    write_loop(file, op);
}
