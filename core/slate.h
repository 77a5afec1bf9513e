// A stream's slate: a little device memory that keeps its contents from one call to the next, so
// that kernels need not clear it for each. See kernels/primitives/states.h.
#ifndef CORE_SLATE_H
#define CORE_SLATE_H

#include "core/pool.h"

#define SLATE_BYTES ((uint64_t)512 << 10)

// Gives the stream a slate if its kernels could use one. Without memory it just goes without.
void slate_take(impel_stream *stream);

// NULL unless the call goes straight to a stream that has one, and takes its scratch from the pool.
pool_block *plan_slate(const impel_plan *plan);

#endif
