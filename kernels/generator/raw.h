// Kernels keep a struct that has 8-bit or misaligned fields as a struct of 32-bit words, which is
// called its raw type. Only a view's own code turns the words into fields. The raw type of any
// other element is its own type.
//
// That saves registers, since a byte would take a whole one. It also avoids two faults of NVIDIA's
// compiler, which CUDA and NVIDIA's OpenCL share:
// - If a struct is loaded and only one of its members is used, the compiler loads just that member,
//   and assumes that it is aligned. If it is not, the kernel crashes.
// - If the compiler merges 16 loads of a byte into one, it takes some of those bytes to be
//   sign-extended already. A comparison such as `(int8_t)(x + 1) < y` is then wrong.
//
// Against both, values are hidden: they pass through an asm statement, after which the compiler
// knows nothing of them. Words are hidden in pairs, so that none is ever used alone. The statement
// is the prelude's impel_hide. If a prelude lacks that, every raw type is the type itself.
#ifndef KERNELS_GENERATOR_RAW_H
#define KERNELS_GENERATOR_RAW_H

#include "kernels/generator/code.h"

// Gives the name of the raw type of `type`, and declares it if need be.
short_text raw_type_name(generator *out, const impel_type *type);

// These convert between `type` and its raw type. Each returns the variable that has the result.
short_text from_raw(view_code *code, const impel_type *type, short_text raw);
short_text to_raw(view_code *code, const impel_type *type, short_text value);

// Hides `value` if it is an 8-bit integer. Returns the variable that has the result.
short_text hide_byte(view_code *code, const impel_type *type, short_text value);

// Appends the raw types and their conversions to `source`, and releases them.
void raw_types_finish(generator *out, text_buffer *source);

#endif
