// Streams order work on a device, and events mark points in it. Any thread may use either.
#ifndef IMPEL_STREAM_H
#define IMPEL_STREAM_H

#include "device.h"

IMPEL_BEGIN_DECLARATIONS

typedef struct impel_stream impel_stream;
typedef struct impel_event impel_event;

typedef enum impel_order {
    IMPEL_IN_ORDER = 0,     // each call follows the one before
    IMPEL_OUT_OF_ORDER = 1, // each call follows its wait list alone
} impel_order;

IMPEL_CALL impel_status impel_stream_create(impel_device *device, impel_order order,
                                            impel_stream **stream);

// Does not wait: queued work still runs. NULL is ignored.
IMPEL_API void impel_stream_release(impel_stream *stream);

// The in-order stream of policies that name none. It is not to be released.
IMPEL_CALL impel_status impel_stream_default(impel_device *device, impel_stream **stream);

IMPEL_API impel_device *impel_stream_device(const impel_stream *stream);

// Waits for everything queued so far, and returns any failure of that work not yet reported. NULL
// means the default device's default stream.
IMPEL_CALL impel_status impel_stream_sync(impel_stream *stream);

// Makes an event that completes when impel_event_signal is called.
IMPEL_CALL impel_status impel_event_create(impel_device *device, impel_event **event);
IMPEL_CALL impel_status impel_event_signal(impel_event *event);

IMPEL_CALL impel_status impel_event_query(impel_event *event, bool *complete);

// Waits for the event, and returns any failure of its stream's work not yet reported.
IMPEL_CALL impel_status impel_event_wait(impel_event *event);

// The device's time between the ends of two complete calls.
IMPEL_CALL impel_status impel_event_elapsed(impel_event *from, impel_event *to, double *seconds);

// Work that waits for the event still does. An event from impel_event_create is signalled first,
// since nothing else could release that work. NULL is ignored.
IMPEL_API void impel_event_release(impel_event *event);

IMPEL_END_DECLARATIONS

#endif
