// Turns a compiler's log into a message about the user's operator.
#ifndef KERNELS_GENERATOR_BLAME_H
#define KERNELS_GENERATOR_BLAME_H

#include "kernels/binding.h"

// Rewrites this thread's message, a compiler's log, to name the operator at fault.
impel_status explain_compile_error(const kernel *built);

#endif
