// The serial references that several families share.
#ifndef CONFORM_SERIAL_H
#define CONFORM_SERIAL_H

#include "trial.h"

// The indices of `count` elements of `size` bytes in stably sorted order. The caller frees them.
uint64_t *serial_order(const relation *less, const void *elements, uint64_t size, uint64_t count);

// How many elements of `sorted` come before `needle`, with or without those that equal it.
uint64_t serial_rank(const relation *less, const array *sorted, const void *needle,
                     bool with_equals);

// A total, which is absent before the first element. It restarts at an element that is a `head`.
typedef struct subtotal {
    bool present;
    bool head;
    any_value value;
} subtotal;

// Combines elements from left to right, or in reproducible mode in the order that task.h defines.
typedef struct accumulator {
    subtotal total; // up to and including the latest element

    // One entry for each set bit of `count`, highest first: the sum of that aligned block, and the
    // exclusive total at its start.
    subtotal blocks[40];
    subtotal starts[41];

    any_value rounded;      // the latest sum of halves that was asked for
    const impel_type *half; // if the elements are halves that are summed as floats; or NULL
    uint64_t count;
    operation combine;
    uint32_t size;
    uint32_t depth; // of `blocks`
    bool reproducible;
} accumulator;

// `initial` may be NULL.
void accumulator_start(accumulator *sum, const trial *t, const void *initial);

// Returns the inclusive total.
const void *accumulator_add(accumulator *sum, const void *term, bool head);

// The same for the term op(a, b), which is not rounded to a half if the totals are not.
void accumulator_add_result(accumulator *sum, const operation *op, const void *a, const void *b);

// Combines `initial` with the inclusive total.
void accumulator_prefixed(accumulator *sum, const void *initial, void *out);

// The exclusive total for the next element. It needs an initial value.
const void *accumulator_exclusive(accumulator *sum);

// What a reduction of the elements so far gives.
void accumulator_reduce(accumulator *sum, void *out);

// Where runs of keys start. The caller frees the flags, which are true at the end too.
bool *run_heads(const relation *equal, const array *in);

// Expects the totals of `in` that restart at each head: exclusive with `initial`, else inclusive.
void serial_scan_from_heads(const trial *t, const array *in, const bool *heads,
                            const array *initial, array *out);

#endif
