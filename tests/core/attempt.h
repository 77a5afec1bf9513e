// One call with a trap set for the Nth operation of a kind, for the sweeps.
#ifndef TESTS_CORE_ATTEMPT_H
#define TESTS_CORE_ATTEMPT_H

#include "spy.h"
#include "workload.h"

#include <stdatomic.h>

#define MAX_ATTEMPT_COUNT (UINT64_C(1) << 19)

typedef struct fault {
    const char *name;
    uint32_t kinds;      // a bit for each `spied`
    impel_status status; // what a call may give for it; IMPEL_OK if it must get by
} fault;

typedef enum manner {
    MANNER_BLOCKING, // on host arrays
    MANNER_NOSYNC,   // through a buffer, on an out-of-order stream
    MANNER_GRAPH,
    MANNER_COUNT,
} manner;

typedef struct setting {
    workload workload;
    manner manner;
    uint64_t count;
    const fault *fault;
    int64_t nth;
    bool persists;
    _Atomic int64_t seen; // operations of the fault's kinds
} setting;

extern setting trap;

// Ends the process with the setting and `problem`, unless the condition holds.
void insist(bool holds, const char *problem);

// With `armed`, opening the backend may spring the trap, and fail.
impel_status attempt_install(bool armed);

// The call gives the right answer.
void attempt_without_fault(void);

// The call gives the right answer or the fault's status, and the next gives the right answer.
void attempt_and_recover(bool is_first_call);

#endif
