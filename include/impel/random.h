// Random numbers, from a counter-based generator: Philox4x32 with ten rounds, by Salmon, Moraes,
// Dror and Shaw (2011). It is not for cryptography.
//
// A draw is a function of a seed and an index, and there is no state to keep. Draws at different
// indices or under different seeds are independent. Two forms at the same index are not. Integer
// and uniform draws have the same bits on every backend, and so have normal ones on every device
// with the feature `ieee`.
//
// The host and any operator can call these:
//
//     uint32_t impel_random_u32(uint64_t seed, uint64_t index);
//     uint64_t impel_random_u64(uint64_t seed, uint64_t index);
//     uint32_t impel_random_below(uint64_t seed, uint64_t index, uint32_t bound);
//     float    impel_random_f32(uint64_t seed, uint64_t index); // at least 0, and below 1
//     double   impel_random_f64(uint64_t seed, uint64_t index);
//     float    impel_normal_f32(uint64_t seed, uint64_t index); // mean 0, standard deviation 1
//     double   impel_normal_f64(uint64_t seed, uint64_t index);
//
// They all start from impel_philox(seed, index, 0), which gives 128 bits. An operator that needs
// many bits can call it with other values of its last argument:
//
//     impel_random_bits impel_philox(uint64_t key, uint64_t counter_low, uint64_t counter_high);
#ifndef IMPEL_RANDOM_H
#define IMPEL_RANDOM_H

#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// A view of `count` uniform draws of type T, for reading. Element i is the draw at index i, so a
// slice gives later draws. T is an integer type, all of whose values are as likely, or `float` or
// `double`.
#define impel_random(T, seed, count) impel_range_random(IMPEL_TYPE(T), seed, count)

// The same for normal draws. T is `float` or `double`.
#define impel_normal(T, seed, count) impel_range_normal(IMPEL_TYPE(T), seed, count)

// What the macros above call, for language bindings.
IMPEL_API impel_range impel_range_random(const impel_type *type, uint64_t seed, uint64_t count);
IMPEL_API impel_range impel_range_normal(const impel_type *type, uint64_t seed, uint64_t count);

IMPEL_END_DECLARATIONS

#endif
