// Policies: where a call runs, what it waits for, and where its temporary memory comes from.
//
// Every algorithm takes a policy as its first argument. docs/policies.md describes them in full.
#ifndef IMPEL_POLICY_H
#define IMPEL_POLICY_H

#include "detail/preprocessor.h"
#include "stream.h"

IMPEL_BEGIN_DECLARATIONS

// The most events that a policy's wait list may hold.
#define IMPEL_MAX_WAITS 4096

// The alignment, in bytes, of any memory that you supply as scratch.
#define IMPEL_SCRATCH_ALIGNMENT 16

// A recorded sequence of calls that can be replayed. See impel_graph_create.
typedef struct impel_graph impel_graph;

// A block of device memory, described in the vendor's terms.
typedef struct impel_block {
    void *handle;    // a pointer, or a cl_mem on OpenCL
    uint64_t offset; // where the block starts, in bytes from `handle`
    uint64_t bytes;  // the size of the block
} impel_block;

// Callbacks through which a host framework supplies its own streams, waiting and memory.
//
// Every hook is optional, but `get_temporary` and `return_temporary` must be given together. All
// hooks run on the calling thread, inside the call, and may call Impel.
typedef struct impel_hooks {
    void *user; // passed to every hook

    // Returns the stream that the call should use, or NULL for the default stream. It runs once in
    // each call whose policy names no stream or graph.
    impel_stream *(*get_stream)(void *user);

    // Does the waiting of a blocking call, for example with an interpreter's lock released. The
    // call is complete when the event `done` is. If the hook returns before then, Impel waits for
    // the rest.
    impel_status (*synchronize)(void *user, impel_stream *stream, impel_event *done);

    // Supplies the call's scratch: sets `*block` to `bytes` of device memory that the next work on
    // `stream` may use, aligned to IMPEL_SCRATCH_ALIGNMENT. It runs at most once in a call, before
    // anything is queued.
    impel_status (*get_temporary)(void *user, impel_stream *stream, uint64_t bytes,
                                  impel_block *block);

    // Takes back the block from `get_temporary`, once the call is queued. The block is still in use
    // until the event `done` completes, but later work on an in-order `stream` may have it at once.
    // `done` is valid only while the hook runs, and is NULL if no work is in flight.
    void (*return_temporary)(void *user, impel_stream *stream, impel_event *done,
                             impel_block block);

    void *reserved[4]; // must be zero
} impel_hooks;

// How a call runs. A policy that is all zeros, like a NULL policy, means a blocking call on the
// default device. The fields can be combined freely. A policy, and what it points to, only needs to
// last until the call returns.
typedef struct impel_policy {
    bool nosync;       // return once the work is queued, and never wait for the device
    bool reproducible; // make float reductions and scans give the same bits on every backend
    bool warm_up;      // compile the call and put its scratch in the pool, but do not run it

    // The device to run on, or NULL for the default device. It is only needed without a stream.
    impel_device *device;

    // The stream to queue the work on. If it is NULL, the call uses the stream from the
    // `get_stream` hook, or else the device's default stream.
    impel_stream *stream;

    // A host framework's callbacks, or NULL.
    const impel_hooks *hooks;

    // Memory of your own for the call's scratch. If it is set, the call uses no other scratch. Two
    // calls that can run at the same time must not share a workspace.
    impel_block workspace;

    // The wait list: the call starts only after these `wait_count` events have completed.
    impel_event *const *waits;
    uint32_t wait_count;

    // If not NULL, receives an event that completes when the call does. The caller must release it
    // with impel_event_release. It receives NULL if the call fails or does not run.
    impel_event **done;

    // If not NULL, receives the number of bytes of scratch that the call needs. The call is then
    // compiled, but does not run.
    uint64_t *scratch_bytes;

    // If not NULL, the call is recorded in this graph, and does not run now.
    impel_graph *graph;

    void *reserved[8]; // must be zero
} impel_policy;

// Makes the policy of a blocking call from designated initialisers:
//
//     impel_sort(&impel_par(.stream = stream), range, IMPEL_LESS);
//
// In C++, give the fields in the order of impel_policy, and store the policy in a variable before
// you take its address.
#define impel_par(...) IMPEL__POLICY(.nosync = false, __VA_ARGS__)

// Makes the policy of a call that returns as soon as its work is queued. It takes designated
// initialisers, as impel_par does:
//
//     const impel_policy policy = impel_par_nosync(.stream = stream, .done = &event);
#define impel_par_nosync(...) IMPEL__POLICY(.nosync = true, __VA_ARGS__)

// Queues no work, but follows the policy as an algorithm would: it comes after the wait list, gives
// an event through `done`, and blocks unless the policy is nosync. Even on an out-of-order stream,
// it also comes after everything that was queued before it.
IMPEL_CALL impel_status impel_marker(const impel_policy *policy);

// Runs function(user) on some host thread, at the point in the stream where an algorithm with this
// policy would run. The function must not call Impel or the vendor's API.
IMPEL_CALL impel_status impel_callback(const impel_policy *policy, void (*function)(void *user),
                                       void *user);

// Creates an empty graph in `*graph`. To record a call in it, set `graph` in that call's policy.
// Then call impel_graph_finish once, and impel_graph_launch for each replay. Only one thread may
// record at a time.
//
// The graph keeps the captures and values that its calls had when they were recorded. So put
// anything that changes between replays in a buffer.
//
// `policy` gives the graph its device, and the source of its scratch: the pool, hooks or a
// workspace. The policy's stream must last until the graph is finished or, if the policy has hooks,
// until the graph is released.
IMPEL_CALL impel_status impel_graph_create(const impel_policy *policy, impel_graph **graph);

// Ends the recording of `graph`, and allocates the scratch for its calls. If this fails, the graph
// cannot be launched, and must still be released.
IMPEL_CALL impel_status impel_graph_finish(impel_graph *graph);

// Replays all the calls of a finished graph, as one call under `policy`. Two replays of one graph
// never run at the same time.
IMPEL_CALL impel_status impel_graph_launch(const impel_policy *policy, impel_graph *graph);

// Releases `graph` without waiting. Its scratch is returned in stream order, after any replays that
// are queued. NULL is ignored.
IMPEL_API void impel_graph_release(impel_graph *graph);

IMPEL_END_DECLARATIONS

#endif
