// Turns a kernel's bindings into the text that precedes its device source.
#ifndef KERNELS_GENERATOR_GENERATOR_H
#define KERNELS_GENERATOR_GENERATOR_H

#include "base/text.h"
#include "kernels/binding.h"

// The whole program: prelude, generated text and device source.
impel_status generate_source(const kernel *built, const char *prelude, text_buffer *source);

#endif
