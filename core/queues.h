// Puts work on a stream: chooses one of its queues, makes that follow a wait list, and marks the
// end of the work with an event.
#ifndef CORE_QUEUES_H
#define CORE_QUEUES_H

#include "core/stream.h"

typedef struct wait_list {
    impel_event *const *events;
    uint32_t count;
    bool whole_stream; // also wait for all that an out-of-order stream holds so far
} wait_list;

// Creates a queue of the backend, and retries if the pool can make room. This sets the request's
// `struct_size`.
impel_status device_queue(impel_device *device, impel_queue_request *request, void **queue);

// Claims a queue for this thread to add work to. That work will run after `waits`, and after
// whatever the stream's order requires.
impel_status stream_claim(impel_stream *stream, wait_list waits, stream_queue **claimed);

// Whether to record an event after a call's work, and with which flags.
typedef enum ending {
    END_QUIETLY = 0, // no event is needed
    END_TIMED = IMPEL_RECORD_TIMED,
    END_AWAITED = IMPEL_RECORD_AWAITED,
    END_WITH_EVENT = 1 << 30, // END_TIMED and END_AWAITED imply this
} ending;

// Gives the queue back and starts its work. `*done` gets the event for the end of that work, or
// NULL if none was recorded.
impel_status stream_unclaim(impel_stream *stream, stream_queue *claimed, ending end,
                            impel_event **done);

// Gives the queue back, and waits for its work. `reason` is for the log.
impel_status stream_finish(impel_stream *stream, stream_queue *claimed, const char *reason);

// Records an event that follows `waits` and the stream's order, with no work of its own.
impel_status stream_mark(impel_stream *stream, wait_list waits, ending end, impel_event **done);

#endif
