// The state of one algorithm's call while it is lowered to tasks.
//
// An algorithm opens its outputs, then its inputs and operators, builds expressions from them, and
// adds tasks. Failure is sticky, and every function still returns something safe to pass on, so an
// algorithm handles no errors: lowering_finish reports the first.
#ifndef ALGORITHMS_LOWERING_LOWERING_H
#define ALGORITHMS_LOWERING_LOWERING_H

#include "algorithms/values/conversion.h"
#include "algorithms/values/record.h"

// A view of task.h. It is never changed once made, and lasts as long as the call.
typedef const impel_view *expr;

typedef struct lowering {
    impel_call *call;
    struct footprint *written;         // the memory of the outputs opened so far
    struct lowered_leaf *leaves;       // so that memory named twice is one view
    struct lowered_value *values;      // likewise for values and counts
    struct outline_item *outline;      // see outline.h
    struct outline_item **outline_end; // NULL while nothing is to be added to it
} lowering;

// `name` is the public function's. Never NULL.
lowering *lowering_begin(const char *name, const impel_policy *policy);
impel_status lowering_finish(lowering *job);

// Fails the call if `status` is an error, putting the argument's name before the thread's message.
// Returns whether the call is still good.
bool lowering_check(lowering *job, const char *argument, impel_status status);

#endif
