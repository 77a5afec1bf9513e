// Makes up the inputs of a row. They depend on the row alone, so every device gets the same.
#ifndef BENCH_MATRIX_INPUTS_H
#define BENCH_MATRIX_INPUTS_H

#include "families.h"

namespace fill
{
Fill keys;        // of the row's distribution
Fill addends;     // random; floats are small whole numbers, whose sums are exact in any order
Fill runs;        // keys in runs of the row's length, if it has one
Fill two_sorted;  // keys that are sorted before the job's split, and from it
Fill haystack;    // random keys, sorted
Fill samples;     // whole numbers within the job's bins, of the row's distribution
Fill bin_indices; // the numbers of the row's bins, of its distribution
Fill edges;       // those of the bins
Fill lengths;     // those of the segments
Fill from_keys;   // values that are equal where the keys in `a` are, for the unstable peers' sake
Fill permutation; // random, or in order if the row's keys are

void offsets(const Operands &operands);

// Writes, on the host, the element that `percent` of random ones are below.
void pivot(const Element &element, uint32_t percent, void *host);
} // namespace fill

#endif
