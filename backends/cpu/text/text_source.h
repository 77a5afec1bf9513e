// Writes the C file for an operator given as text.
#ifndef BACKENDS_CPU_TEXT_TEXT_SOURCE_H
#define BACKENDS_CPU_TEXT_TEXT_SOURCE_H

#include "dialect/translate.h"

#define CPU_TEXT_LOOP "impel__map"

// Appends a C file that exports the operator's map loop as CPU_TEXT_LOOP.
void cpu_text_source(text_buffer *source, const impel_op_definition *op);

#endif
