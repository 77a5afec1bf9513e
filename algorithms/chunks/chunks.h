// Calls on host arrays that are larger than the device.
#ifndef ALGORITHMS_CHUNKS_CHUNKS_H
#define ALGORITHMS_CHUNKS_CHUNKS_H

#include "core/call.h"

// The chunked_work of every algorithm. `job` is its lowering.
bool work_by_chunks(void *job, const chunk_terms *terms);

#endif
