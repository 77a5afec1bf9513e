// Lowering turns a call of an algorithm into tasks. This is the state that it keeps meanwhile.
//
// An algorithm first opens (checks and translates) its outputs, and then its inputs and operators.
// It builds expressions from them, and adds tasks.
//
// Failure is sticky: after one, every function still returns something that is safe to pass on. So
// an algorithm needs no error handling, and lowering_finish reports the first error.
#ifndef ALGORITHMS_LOWERING_LOWERING_H
#define ALGORITHMS_LOWERING_LOWERING_H

#include "algorithms/values/conversion.h"
#include "algorithms/values/record.h"

// An expression: a view, as impel/task.h describes. It is immutable, and lasts as long as the call.
typedef const impel_view *expr;

typedef struct lowering {
    impel_call *call;
    struct footprint *written;         // the memory of the outputs opened so far
    struct lowered_leaf *leaves;       // MEMORY views so far, so that equal ones are shared
    struct lowered_value *values;      // the same for single values and counts
    struct outline_item *outline;      // see outline.h
    struct outline_item **outline_end; // where the next item goes; NULL while not recording
} lowering;

// `name` is the name of the public function. Never returns NULL, even on failure.
lowering *lowering_begin(const char *name, const impel_policy *policy);
impel_status lowering_finish(lowering *job);

// Fails the call if `status` is an error. The message is the name `argument` followed by the
// thread's error message. Returns call_ok.
bool lowering_check(lowering *job, const char *argument, impel_status status);

#endif
