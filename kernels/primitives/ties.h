// A faster radix sort for 64-bit keys. It sorts by the leading digits only, and then orders the few
// keys whose leading digits are equal, called ties.
#ifndef KERNELS_TIES_H
#define KERNELS_TIES_H

#include "kernels/primitives/sorted.h"

bool leading_digits_suit(const kernel *built, const sort_job *sort);

// Plans `built` as the radix sort of the leading digits. The kernels for the ties follow it: see
// kernel_next.
impel_status leading_digits_plan(kernel *built, const sort_job *sort);

impel_status ties_launch(const kernel *ties, void *queue);

#endif
