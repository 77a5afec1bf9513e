// Sorts 64-bit keys by their leading digits, and then orders the keys that tie on those.
#ifndef KERNELS_TIES_H
#define KERNELS_TIES_H

#include "kernels/primitives/sorted.h"

bool leading_digits_suit(const kernel *built, const sort_job *sort);

// Makes `built` the sweep over the leading digits, with the kernels for the ties after it.
impel_status leading_digits_plan(kernel *built, const sort_job *sort);

impel_status ties_launch(const kernel *ties, void *queue);

#endif
