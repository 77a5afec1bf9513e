// libspied is the library with a spy around the backend that IMPEL_BACKEND names, and between it
// and the C library. An observer sees each use of either, and may make it fail.
#ifndef TESTS_CORE_SPY_H
#define TESTS_CORE_SPY_H

#include <impel/backend.h>

typedef enum spied {
    SPIED_CALL, // `subject` is its policy, or NULL; it cannot fail
    SPIED_CALL_END,
    SPIED_NEW_STREAM, // `subject` is the queue of an in-order stream, which cannot fail now
    SPIED_HOST_ALLOCATION,
    SPIED_THREAD, // attempt.c sees these
    SPIED_FILE,
    SPIED_ALLOCATION,
    SPIED_COMPILE, // or a load
    SPIED_LAUNCH,  // from here on, `subject` is the queue, or NULL if the slot has none
    SPIED_COPY,
    SPIED_CALLBACK, // on the CPU, this is how every call's work is queued
    SPIED_RECORD,
    SPIED_WAIT, // of the host, or a query
} spied;

// Runs on any thread. Anything but IMPEL_OK makes the operation fail without being tried.
typedef impel_status spy_observer(spied what, const void *subject);

IMPEL_API impel_status spy_install(spy_observer *observer);

// The default device's next use of each kernel is its first again.
IMPEL_API void spy_forget_kernels(void);

// Blocks of host memory that the library and its plugins hold.
IMPEL_API int64_t spy_live_blocks(void);

#endif
