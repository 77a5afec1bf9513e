// Random numbers from a counter-based generator: Philox4x32 with ten rounds, by Salmon, Moraes,
// Dror and Shaw (2011). It is not suitable for cryptography.
//
// Each random number, or draw, is a function of a seed and an index, so there is no state to keep.
// Draws with different indices or different seeds are independent. Draws from two different
// functions with the same seed and index are not.
//
// Integer and uniform draws have the same bits on every backend. Normal draws have the same bits on
// every device that has IMPEL_FEATURE_IEEE.
//
// The host and any operator can call these functions:
//
//     uint32_t impel_random_u32(uint64_t seed, uint64_t index);
//     uint64_t impel_random_u64(uint64_t seed, uint64_t index);
//     uint32_t impel_random_below(uint64_t seed, uint64_t index, uint32_t bound);
//     float    impel_random_f32(uint64_t seed, uint64_t index); // at least 0, and below 1
//     double   impel_random_f64(uint64_t seed, uint64_t index);
//     float    impel_normal_f32(uint64_t seed, uint64_t index); // mean 0, standard deviation 1
//     double   impel_normal_f64(uint64_t seed, uint64_t index);
//
// All of them start from the 128 bits of `impel_philox(seed, index, 0)`. An operator that needs
// more bits for one index can call that function with other values of its last argument:
//
//     impel_random_bits impel_philox(uint64_t key, uint64_t counter_low, uint64_t counter_high);
#ifndef IMPEL_RANDOM_H
#define IMPEL_RANDOM_H

#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// A read-only view of `count` uniform draws of type T. Element i is the draw for `seed` at index i,
// so a slice gives later draws.
//
// If T is an integer type, all of its values are equally likely. If T is `float` or `double`, each
// draw is at least 0 and below 1.
#define impel_random(T, seed, count) impel_range_random(IMPEL_TYPE(T), seed, count)

// A read-only view of `count` draws from the normal distribution with mean 0 and standard deviation
// 1. T is `float` or `double`. Element i is the draw for `seed` at index i, so a slice gives later
// draws.
#define impel_normal(T, seed, count) impel_range_normal(IMPEL_TYPE(T), seed, count)

// The function behind impel_random, for language bindings. Returns a view of `count` uniform draws
// of `type`.
IMPEL_API impel_range impel_range_random(const impel_type *type, uint64_t seed, uint64_t count);

// The function behind impel_normal, for language bindings. Returns a view of `count` normal draws
// of `type`.
IMPEL_API impel_range impel_range_normal(const impel_type *type, uint64_t seed, uint64_t count);

IMPEL_END_DECLARATIONS

#endif
