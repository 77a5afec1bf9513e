// The outline of a call lists what its algorithm asked for, before any task was expanded. It is
// kept only for a call that may have to work by chunks, or whose kernels are wanted for a pack.
#ifndef ALGORITHMS_LOWERING_OUTLINE_H
#define ALGORITHMS_LOWERING_OUTLINE_H

#include "algorithms/lowering/sorted_rows.h"

// One task, or a whole sort if `task` is NULL. A sort is a single item because its tasks cannot
// each be split into chunks: some of them gather from all over the input.
typedef struct outline_item {
    const impel_task *task;
    sort_request sort;
    uint64_t chunk_length; // set by the rehearsal, if the call works by chunks
    struct outline_item *next;
} outline_item;

static inline void outline_add(lowering *job, outline_item item)
{
    outline_item *const added = job->outline_end ? call_allocate(job->call, sizeof item) : NULL;
    if (!added)
        return;
    *added = item;
    *job->outline_end = added;
    job->outline_end = &added->next;
}

#endif
