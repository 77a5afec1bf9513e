// Streams. Each is one or more lanes, and a lane is a backend's in-order queue. An out-of-order
// stream gives each call a lane that holds nothing else it would have to wait for.
#ifndef CORE_STREAM_H
#define CORE_STREAM_H

#include "core/event.h"
#include <pthread.h>

typedef struct stream_queue {
    void *handle;
    bool claimed;
    bool unmarked;      // it has work past `tail`; both are for an out-of-order stream alone
    impel_event *tail;  // the end of its latest call
    impel_event *spare; // made before work is queued, so that its end can always be marked
    const struct stream_queue *follower; // a lane that has been made to wait for `tail`, or NULL
    struct stream_queue *next;
} stream_queue;

struct impel_stream {
    impel_device *device;
    uint64_t id;                   // never reused; 0 if out of order
    bool per_thread;               // see impel_queue_request
    struct pool_block *kept_block; // holds `kept`; or NULL
    stream_memory kept;
    uint32_t generation;
    struct faults *faults; // NULL in a device's transfer stream
    pthread_mutex_t lock;  // in order: held while a call is queued; out of order: guards `lanes`
    stream_queue first_queue;

    // For an out-of-order stream, to find a lane in a time that does not grow with their number.
    uint64_t serial; // never reused
    uint32_t queue_count;
    stream_queue *latest_queue; // of the latest call
    stream_queue *polled_queue; // where the search for an idle one stopped
    uint64_t full_at;           // see find_lane_at_limit
};

typedef struct wait_list {
    impel_event *const *events;
    uint32_t count;
    bool whole_stream; // also everything queued on an out-of-order stream so far
} wait_list;

// Replaces NULL with the device's default stream, and checks that this process can use it.
impel_status stream_resolve(impel_device *device, impel_stream **stream);

// An out-of-order stream of the library's own, for work that must not wait behind the user's.
impel_status device_transfer_stream(impel_device *device, impel_stream **stream);

// Work that is queued under one such number runs in order. 0 if the stream is out of order.
uint64_t stream_order(const impel_stream *stream);

// Makes a queue; `request` needs no size.
impel_status device_queue(impel_device *device, impel_queue_request *request, void **queue);

// faults_ticket, for the call that holds a lane. Out of order, its end says nothing of the others.
uint64_t stream_ticket(const impel_stream *stream, bool may_fault);

// Whether the user is capturing a native graph on it.
bool stream_is_captured(const impel_stream *stream);

// Takes a lane on which the next work follows `waits`, and all that the stream's order asks.
impel_status stream_claim(impel_stream *stream, wait_list waits, stream_queue **claimed);

typedef enum ending {
    END_QUIETLY = 0,
    END_TIMED = IMPEL_RECORD_TIMED,
    END_AWAITED = IMPEL_RECORD_AWAITED,
    END_WITH_EVENT = 1 << 30, // the others imply it
} ending;

// Gives the lane back. `*done` gets an event for its end if one is made, else NULL.
impel_status stream_unclaim(impel_stream *stream, stream_queue *claimed, ending end,
                            impel_event **done);

// Gives the lane back, and waits for its work. `reason` is for the log.
impel_status stream_finish(impel_stream *stream, stream_queue *claimed, const char *reason);

// An event for `waits` and the stream's order alone.
impel_status stream_mark(impel_stream *stream, wait_list waits, ending end, impel_event **done);

#endif
