// Impel: parallel algorithms for C, on whichever GPU is present or on the CPU.
//
// Every algorithm takes a policy (NULL is `par` on the default device), then its inputs, outputs
// and operators in Thrust's order, then the ranges that receive what Thrust would return.
//
// - Inputs that go together have the same length. An output may be longer than needed; the rest of
//   it is left alone. Beside a length on the device, it needs room for that length alone.
// - A value, such as `initial`, is a range of one element. So is a result, a count or an index:
//   a buffer keeps it on the device, impel_result brings it to the host, impel_discard drops it.
// - A count or an index goes to any integer type that can hold the input's length. An index that
//   finds nothing is that length.
// - Numbers convert where every value survives; a constant converts where its own value does, or
//   from double to float. Anything else needs impel_cast.
// - A built-in `combine` works in the output's type, and any other operator in its own. Sums and
//   products of 16-bit floats work in `float`, and are rounded as they are written.
// - A value, or the count of an impel_first, may lie in an output: it is read before that is
//   written. Any predicate may be an impel_stencil.
// - In the notes on scratch, "tile states" are a few words for each block of elements that the
//   device works on at once. The notes leave out a backend's small fixed needs, and the copies of
//   host arrays that a GPU takes. A policy's `scratch_bytes` gives the exact size for any call.
#ifndef IMPEL_IMPEL_H
#define IMPEL_IMPEL_H

#include "buffer.h"
#include "copy.h"
#include "group.h"
#include "histogram.h"
#include "interop.h"
#include "matrix.h"
#include "merge.h"
#include "pack.h"
#include "partition.h"
#include "random.h"
#include "reduce.h"
#include "scan.h"
#include "search.h"
#include "segmented.h"
#include "select.h"
#include "sort.h"
#include "transform.h"
#include "tuning.h"

#endif
