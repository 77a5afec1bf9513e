// A make-believe GPU that can only copy. One thread of its own runs every queue's commands in the
// order that they came, some time after they were queued, as a driver would.
#ifndef TESTS_CORE_SLOW_LINK_H
#define TESTS_CORE_SLOW_LINK_H

#include <impel/backend.h>
#include <stdatomic.h>

typedef struct link_state {
    _Atomic int64_t failing_command; // counts down; the copy or callback that reaches 0 is refused
    _Atomic int64_t losing_command;  // the same as they run; from there on all are dropped
    _Atomic uint64_t pinned_bytes;   // ever allocated
    _Atomic uint64_t pageable_bytes; // copied to or from memory that is not pinned
} link_state;

extern link_state slow_link;

// Makes it the default device.
void slow_link_install(void);

#endif
