// Streams and events. A stream puts the work on a device in order, and an event marks a point in
// that work. Any thread may use any stream or event.
//
// Where a function takes a device, NULL means the default device.
#ifndef IMPEL_STREAM_H
#define IMPEL_STREAM_H

#include "device.h"

IMPEL_BEGIN_DECLARATIONS

// A queue of calls on one device. A call uses it through the `stream` of its policy.
typedef struct impel_stream impel_stream;

// A point in a device's work, which the host or another call can wait for. A call gives one through
// the `done` of its policy.
typedef struct impel_event impel_event;

// How a stream orders its calls.
typedef enum impel_order {
    IMPEL_IN_ORDER = 0,     // each call starts after the one before it has finished
    IMPEL_OUT_OF_ORDER = 1, // each call waits only for the events in its wait list
} impel_order;

// Creates a stream on `device` that orders its calls as `order` says, and stores it in `*stream`.
// Release it with impel_stream_release.
IMPEL_CALL impel_status impel_stream_create(impel_device *device, impel_order order,
                                            impel_stream **stream);

// Releases `stream` without waiting. Work that is already queued on it still runs. NULL is ignored.
IMPEL_API void impel_stream_release(impel_stream *stream);

// Stores the default stream of `device` in `*stream`. That is the in-order stream which a call uses
// if its policy names none. The library owns it, so do not release it.
IMPEL_CALL impel_status impel_stream_default(impel_device *device, impel_stream **stream);

// Returns the device that `stream` belongs to, or NULL if `stream` is NULL.
IMPEL_API impel_device *impel_stream_device(const impel_stream *stream);

// Waits for everything that has been queued on `stream` so far. Returns any failure of that work
// that has not been reported yet, such as IMPEL_ERROR_FAULT. NULL means the default stream of the
// default device.
IMPEL_CALL impel_status impel_stream_sync(impel_stream *stream);

// Creates a user event on `device`, and stores it in `*event`. It completes when the program calls
// impel_event_signal. Release it with impel_event_release.
IMPEL_CALL impel_status impel_event_create(impel_device *device, impel_event **event);

// Completes an event from impel_event_create, so that work which waits for it can start. Any other
// event gives IMPEL_ERROR_ARGUMENT.
IMPEL_CALL impel_status impel_event_signal(impel_event *event);

// Sets `*complete` to whether `event` has completed, without waiting. Unlike impel_event_wait, it
// does not report the faults of queued work.
IMPEL_CALL impel_status impel_event_query(impel_event *event, bool *complete);

// Waits until `event` has completed. Returns any failure of the work on the event's stream that has
// not been reported yet, such as IMPEL_ERROR_FAULT.
IMPEL_CALL impel_status impel_event_wait(impel_event *event);

// Sets `*seconds` to the time, as the device measures it, between the ends of two calls. `from` and
// `to` are the `done` events of those calls. Both must be complete, and belong to one device.
IMPEL_CALL impel_status impel_event_elapsed(impel_event *from, impel_event *to, double *seconds);

// Releases `event` without waiting. Queued work that has it in its wait list still waits for it. An
// event from impel_event_create is signalled first, because nothing else could let that work start.
// NULL is ignored.
IMPEL_API void impel_event_release(impel_event *event);

IMPEL_END_DECLARATIONS

#endif
