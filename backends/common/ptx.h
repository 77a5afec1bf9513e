// Changes to PTX, NVIDIA's portable assembly.
//
// The first is a way round a fault in NVIDIA's assembler, which CUDA and NVIDIA's OpenCL share.
//
// ptxas takes the result of neg.s16 or abs.s16 to be sign-extended already, so that negating -32768
// gives 32768. Only the PTX shows where a compiler has chosen those instructions.
#ifndef BACKENDS_COMMON_PTX_H
#define BACKENDS_COMMON_PTX_H

#include "backends/common/plugin.h"

bool ptx_needs_mending(const char *text, size_t bytes);

// Replaces the text, which is from core->allocate, with one that does them in 32 bits.
impel_status ptx_mend(void **text, size_t *bytes);

// A copy of the text, from core->allocate, whose kernels leave registers for `groups` of them on a
// multiprocessor. Only kernels with a required size of group change. NULL if memory runs out.
char *ptx_with_resident_groups(const char *text, size_t *bytes, uint32_t groups);

#endif
