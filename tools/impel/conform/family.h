// What a file in families/ provides: its algorithms' descriptions, and cases with known answers.
#ifndef CONFORM_FAMILY_H
#define CONFORM_FAMILY_H

#include "data.h"
#include "huge.h"
#include "serial.h"

typedef enum domain {
    ANY_ELEMENT,
    NO_ARRAY_FIELDS, // the algorithm uses the built-in equality
    NUMBERS_ONLY,
    BASE_ONLY,     // the description brings its own operators
    CAPTURES_ONLY, // the same, and those capture every array, so none has a view or a count
} domain;

// Every algorithm is run on the base element: at many sizes, on each pattern, unaligned, on host
// arrays, with each fault that it allows, and under each policy. Those cases share their kernels.
// Other elements and views need kernels of their own, so without --full only `everyday` ones run.
typedef struct algorithm {
    const char *name;
    trial_step *describe;
    uint32_t allows;      // twist bits, from TWIST_IN_PLACE on
    const char *everyday; // ELEMENT/VARIATION names, separated by spaces
    domain domain;
    bool primitive;  // leads its family, and so is run on over a million elements
    bool high_level; // it uses a high-level task, so each case is run again through the expansion
} algorithm;

// A case with its own data, described like an algorithm.
typedef struct example {
    const char *name;
    trial_step *describe;
    uint32_t rounds; // trials to run, with `round` counting them and `size` many tiles; 0 for one
    bool huge;       // only for --full
    bool high_level; // as for an algorithm
} example;

// Each list ends with an entry that has no name.
typedef struct family {
    const algorithm *algorithms;
    const example *examples;
} family;

// clang-format off
#define FAMILIES(each) \
    each(copy) each(transform) each(reduce) each(scan) each(search) each(select) each(partition) \
    each(sort) each(merge) each(segmented) each(histogram) each(workload) each(float_mode) \
    each(bad_orders) each(odd_bools) each(matrix) each(wide_keys) each(group) each(halves) each(random) \
    each(mapped_keys) each(wide_floats) each(wide_fields)
// clang-format on

#define DECLARE_FAMILY(name) extern const family name##_family;
FAMILIES(DECLARE_FAMILY)

#endif
