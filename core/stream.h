// A stream orders the user's calls. It is built from the backend's queues, each of which runs its
// work in order. An in-order stream has one queue. An out-of-order stream has as many as it needs,
// and tries to give each call a queue that holds no unrelated work.
#ifndef CORE_STREAM_H
#define CORE_STREAM_H

#include "base/plan.h"
#include "core/event.h"
#include <pthread.h>

// One of a stream's queues. Only an out-of-order stream uses `unmarked`, `tail` and `follower`.
typedef struct stream_queue {
    void *handle;
    bool claimed;       // a thread is adding work to it
    bool unmarked;      // it has work after `tail`, which no event covers yet
    impel_event *tail;  // the event for the end of its latest call
    impel_event *spare; // allocated in advance, so that an event can always be recorded
    const struct stream_queue *follower; // a queue that already waits for `tail`, or NULL
    struct stream_queue *next;
} stream_queue;

struct impel_stream {
    impel_device *device;
    uint64_t id;                   // never reused; 0 if out of order
    bool per_thread;               // see impel_queue_request
    struct pool_block *kept_block; // the memory behind `kept`, or NULL
    stream_memory kept;
    uint32_t generation;   // see process_generation
    struct faults *faults; // NULL in a device's transfer stream
    // In an in-order stream, this is held while a call is queued. In an out-of-order stream, it
    // guards the list of queues.
    pthread_mutex_t lock;
    stream_queue first_queue;

    // These let an out-of-order stream find a queue in a time that does not grow with their number.
    uint64_t serial; // like `id`, but never 0
    uint32_t queue_count;
    stream_queue *latest_queue; // the one that the latest call used
    stream_queue *polled_queue; // where the search for an idle queue stopped
    uint64_t full_at;           // see find_queue_at_limit
};

// Replaces NULL with the device's default stream, and checks that this process can use it.
impel_status stream_resolve(impel_device *device, impel_stream **stream);

// An out-of-order stream of the library's own, for work that must not wait behind the user's.
impel_status device_transfer_stream(impel_device *device, impel_stream **stream);

// Returns a number such that all work queued under it runs in order, or 0 for an out-of-order
// stream. The pool uses it to reuse a block without waiting. A per-thread stream has a different
// number on each thread.
uint64_t stream_order(const impel_stream *stream);

// Returns the faults_ticket of the call that is being queued. On an out-of-order stream it returns
// 0, because the end of one call there does not mean that earlier calls have ended.
uint64_t stream_ticket(const impel_stream *stream, bool may_fault);

// Whether the user is capturing a native graph, such as a CUDA graph, on the stream.
bool stream_is_captured(const impel_stream *stream);

#endif
