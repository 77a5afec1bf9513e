// Impel: parallel algorithms for C, on whichever GPU is present or on the CPU.
//
// This header includes the whole API, and states the rules that all algorithms share.
//
// Every algorithm takes a policy first; NULL means a blocking call on the default device. Then come
// its inputs, outputs and operators, in Thrust's order. Last come the ranges that receive what
// Thrust would return, such as a count. The function itself returns a status.
//
// Lengths:
//
// - Inputs that go together, such as keys and their values, must have the same length.
// - An output may be longer than needed. The rest of it is left unchanged.
// - If an input's length is on the device (see impel_first), the output needs room for only that
//   length, not for the input's capacity.
//
// Single values and results:
//
// - An argument that is a single value, such as `initial`, is a range of one element. impel_value
//   makes one from a constant. If the totals are zips or structs, one number as `initial` stands
//   for each of their columns.
// - A result, a count or an index is also a range of one element. Pass a buffer to keep it on the
//   device, impel_result to bring it to the host, or impel_discard to drop it.
// - A count or an index can be written to any integer type that can hold the input's length.
// - A search that finds nothing gives the input's length as its index.
//
// Types:
//
// - A number is converted implicitly only to a type that holds every value of its own type. A
//   constant is converted to any type that holds its particular value, and from `double` to
//   `float`. Any other conversion needs impel_cast.
// - A built-in `combine` operator, such as IMPEL_PLUS, computes in the output's type. An operator
//   that you define computes in the types that it declares.
// - Sums and products of 16-bit floats are computed in `float`, and rounded when they are written.
//
// Operators:
//
// - `combine` must be associative. It need not be commutative, except in impel_reduce_by_index.
// - `less` must be a strict weak order, such as IMPEL_LESS. IMPEL_GREATER reverses the order.
// - Any predicate may be an impel_stencil, which tests the elements of another range.
//
// Aliasing:
//
// - Where a comment says that an output "may be" an input, the two may be exactly the same
//   elements. Any other overlap with an output gives IMPEL_ERROR_OVERLAP, unless it depends on the
//   data, as through impel_permuted. Such overlap is not detected, and you must avoid it.
// - A single value, or the count of an impel_first, may lie inside an output. It is read before the
//   output is written.
//
// Faults:
//
// - A fault is an error that only shows while the work runs, such as an index out of bounds.
//   Nothing is written out of bounds. A blocking call returns IMPEL_ERROR_FAULT; after a nosync
//   call, the next wait on the stream returns it.
//
// Scratch:
//
// - Scratch is the temporary memory that a call takes. Each algorithm's comment gives its size.
// - A tile, in those comments, is a block of elements that the device works on at once. "A few
//   words per tile" is the state that tiles pass to each other, which is far smaller than the
//   input.
// - The sizes leave out a backend's small fixed needs, and the copies that a GPU makes of host
//   arrays. To get the exact size for any call, set `scratch_bytes` in its policy.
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
