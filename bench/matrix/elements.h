// The element types as Impel sees them, each with the operators that rows use.
#ifndef BENCH_MATRIX_ELEMENTS_H
#define BENCH_MATRIX_ELEMENTS_H

#include <impel/impel.h>

#include <string>

struct Element {
    const char *name;
    const impel_type *type;
    uint32_t drawn_bits; // how many of a draw's top bits the element keeps

    // Makes an element of a random 64-bit draw. A greater draw never gives a lesser element, and
    // two structs are equal if their keys are, so that an unstable sort has one right answer too.
    const impel_op &from_draw;

    // The equals of the operators in peer_types.h.
    const impel_op &key, &plus, &less, &affine, &three_rounds;
    impel_op (*below)(const void *pivot);
    impel_op (*not_below)(const void *pivot);
};

// Throws for an unknown name.
const Element &element_named(const std::string &name);

#endif
