// Finds the operator that a compiler's log complains of.
#include "kernels/generator/blame.h"

#include "dialect/translate.h"
#include <string.h>

impel_status explain_compile_error(const kernel *built)
{
    // The operator that the log's first error names; failing that, the first of them all.
    const char *const log = impel_error();
    const impel_op_definition *blamed = NULL;
    const char *earliest = NULL;
    const node *const nodes = built->nodes.items;
    for (uint32_t i = 0; i < built->nodes.count; i++) {
        if (nodes[i].view->kind != IMPEL_VIEW_APPLY)
            continue;
        const impel_op_definition *const op = nodes[i].view->as.op;
        const char *const mention = strstr(log, place_label(op->name).text);
        if (!blamed || (mention && (!earliest || mention < earliest))) {
            blamed = op;
            earliest = mention;
        }
    }
    text_buffer clean = {0};
    text_add(&clean, " ");
    add_without_prefixes(&clean, log);
    const char *const shown = clean.failed ? log : clean.bytes;
    const char *const backend_name = kernel_device(built)->backend;
    if (blamed)
        fail(IMPEL_ERROR_COMPILE, "%soperator %s, defined at %s:%u, does not compile for %s:%s",
             earliest ? "" : "the kernel with ", blamed->name, blamed->file, blamed->line,
             backend_name, shown);
    else
        fail(IMPEL_ERROR_COMPILE, "the %s kernel does not compile for %s:%s", built->source->name,
             backend_name, shown);
    text_release(&clean);
    return IMPEL_ERROR_COMPILE;
}
