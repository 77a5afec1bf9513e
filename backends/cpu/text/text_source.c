// The operator is translated just as for a device, so its text means the same on both.
#include "backends/cpu/text/text_source.h"

#include "atomics.h.h"
#include "host_prelude.cl.h"

static void add_loop(declarations *declared, text_buffer *to, const impel_op_definition *op)
{
    text_add(to, "void " CPU_TEXT_LOOP
                 "(void *const *captures, u64 count, void *const *arguments, void *results)\n{\n");
    for (uint32_t i = 0; i < op->parameter_count; i++) {
        const impel_parameter *const parameter = &op->parameters[i];
        const short_text type = type_name(declared, parameter->type);
        if (parameter->role == IMPEL_ROLE_ARGUMENT)
            text_print(to, "    %s *p%u = *arguments++;\n", type.text, i);
        else if (parameter->role == IMPEL_ROLE_VALUE)
            text_print(to, "    %s p%u = *(%s *)*captures++;\n", type.text, i, type.text);
        else
            text_print(to, "    %s *p%u = *captures++;\n", type.text, i);
    }
    text_add(to, "    for (u64 i = 0; i < count; i++)\n        ");
    if (op->result)
        text_print(to, "((%s *)results)[i] = ", type_name(declared, op->result).text);
    text_print(to, "%s(", operator_name(declared, op).text);
    for (uint32_t i = 0; i < op->parameter_count; i++)
        text_print(to, "%sp%u%s", i ? ", " : "", i,
                   op->parameters[i].role == IMPEL_ROLE_ARGUMENT ? "[i]" : "");
    text_add(to, ");\n}\n");
}

void cpu_text_source(text_buffer *source, const impel_op_definition *op)
{
    declarations declared = {.is_for_host = true};
    text_buffer loop = {0};
    add_loop(&declared, &loop, op);
    text_print(source, "%s%s", atomics_h, host_prelude_cl);
    declarations_finish(&declared, source);
    text_take(source, &loop);
}
