// Operators given as text, which have no block loops until the system's C compiler makes them.
#ifndef BACKENDS_CPU_TEXT_H
#define BACKENDS_CPU_TEXT_H

#include "backends/cpu/base.h"

// Compiles the operator the first time. The loops last as long as the process.
impel_status cpu_text_loops(const impel_op_definition *op, uint32_t level,
                            const impel_loops **loops);

#endif
