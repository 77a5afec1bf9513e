// What the generated kernels need of a plan, beyond the impel_plan of the plugin ABI.
#ifndef BASE_PLAN_H
#define BASE_PLAN_H

#include "base/arena.h"
#include "base/ledger.h"

// The alignment of each part of a call's scratch, relative to the start of the scratch. It makes
// parts start on whole cache lines and memory sectors.
#define PART_ALIGNMENT 256

// Device memory that a stream sets aside for the generated kernels. Unlike scratch, it keeps its
// contents from one call to the next. The core does not know what they use it for.
typedef struct stream_memory {
    void *handle;
    uint32_t state; // the kernels' own note about its contents; 0 at first
} stream_memory;

// Every impel_plan that the core makes is the first member of one of these, so code inside the
// library can cast a plan to reach the other members.
typedef struct whole_plan {
    impel_plan plan;
    arena *memory;
    ledger *ledger;
    stream_memory *kept;
} whole_plan;

static inline void *plan_allocate(impel_plan *plan, size_t bytes)
{
    return arena_allocate(((whole_plan *)plan)->memory, bytes);
}

static inline ledger *plan_ledger(const impel_plan *plan)
{
    return ((const whole_plan *)plan)->ledger;
}

// The memory that the call's stream keeps. Returns NULL if the stream has none, if the call is
// recorded, captured or only a query of its scratch size, or if the user supplies its scratch.
static inline stream_memory *plan_stream_memory(const impel_plan *plan)
{
    return ((const whole_plan *)plan)->kept;
}

#endif
