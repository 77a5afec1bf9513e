// The built-in orders of structs and zips, which compare one field after another.
#ifndef BACKENDS_CPU_FIELDS_H
#define BACKENDS_CPU_FIELDS_H

#include "backends/cpu/evaluation/program.h"

// Such an order comes as many views, each of which would be a pass over the keys. This gives one
// operator that means the same and has all the loops of a comparison. For any other order it gives
// `less` itself.
const impel_view *cpu_fuse_comparison(cpu_compiler *compiler, const impel_view *less);

#endif
