// Runs a call whose host arrays are too large for the device's memory, one chunk at a time.
#ifndef ALGORITHMS_CHUNKS_CHUNKS_H
#define ALGORITHMS_CHUNKS_CHUNKS_H

#include "core/call.h"

// The chunked_work callback (see core/call.h) that every algorithm offers. `job` is the call's
// lowering.
bool work_by_chunks(void *job, const chunk_terms *terms);

#endif
