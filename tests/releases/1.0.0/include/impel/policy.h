// Policies: where a call runs, what it waits for, and where its temporary memory comes from.
#ifndef IMPEL_POLICY_H
#define IMPEL_POLICY_H

#include "detail/preprocessor.h"
#include "stream.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_MAX_WAITS 4096
#define IMPEL_SCRATCH_ALIGNMENT 16

typedef struct impel_graph impel_graph;

// Device memory in the vendor's terms: `handle` is a pointer, or a cl_mem on OpenCL.
typedef struct impel_block {
    void *handle;
    uint64_t offset;
    uint64_t bytes;
} impel_block;

// A host framework's own streams, waiting and memory. Every hook is optional, but the two for
// temporaries come as a pair. All run on the calling thread, inside the call, and may call Impel.
typedef struct impel_hooks {
    void *user;

    // Asked once in each call whose policy names no stream. NULL gives the default stream.
    impel_stream *(*get_stream)(void *user);

    // Does a blocking call's waiting, for example with an interpreter lock released. The call is
    // complete when `done` is; if the hook returns earlier, Impel waits for the rest.
    impel_status (*synchronize)(void *user, impel_stream *stream, impel_event *done);

    // Lends `bytes` that the next work on `stream` may use, aligned to IMPEL_SCRATCH_ALIGNMENT.
    // Runs at most once in a call, before anything is queued.
    impel_status (*get_temporary)(void *user, impel_stream *stream, uint64_t bytes,
                                  impel_block *block);

    // Takes the block back once the call is queued. It is in use until `done` completes, so later
    // work on an in-order `stream` may have it at once. `done` is borrowed, and NULL if nothing is
    // in flight.
    void (*return_temporary)(void *user, impel_stream *stream, impel_event *done,
                             impel_block block);

    void *reserved[4]; // zero
} impel_hooks;

// All zeros, like a NULL policy, is `par` on the default device. The fields combine freely. A
// policy and what it points to need only outlive the call.
typedef struct impel_policy {
    bool nosync;       // return once the work is queued, and never wait for the device
    bool reproducible; // float reductions and scans give the same bits everywhere
    bool warm_up;      // compile the call and stock the pool for it, but do not run it

    impel_device *device; // needed only without a stream
    impel_stream *stream;
    const impel_hooks *hooks;

    // The only scratch that calls may use. It must not serve two calls that can overlap.
    impel_block workspace;

    impel_event *const *waits; // the call starts after these
    uint32_t wait_count;
    impel_event **done; // receives an event for the call's end, which the caller releases

    uint64_t *scratch_bytes; // receives the scratch that the call needs; the call does not run
    impel_graph *graph;      // the call is added to this graph; it does not run

    void *reserved[8]; // zero
} impel_policy;

// impel_par(.stream = s) and impel_par_nosync(.stream = s, .done = &event) make policies. C++
// wants the fields in their order, and a variable to take the address of.
#define impel_par(...) IMPEL__POLICY(.nosync = false, __VA_ARGS__)
#define impel_par_nosync(...) IMPEL__POLICY(.nosync = true, __VA_ARGS__)

// Does nothing, under a policy: joins its wait list, gives its event, and blocks if it blocks. On
// an out-of-order stream it also follows everything queued before it.
IMPEL_CALL impel_status impel_marker(const impel_policy *policy);

// Runs `function` on some host thread, in the place in the stream that an algorithm would have. The
// function must not call Impel or the vendor's API.
IMPEL_CALL impel_status impel_callback(const impel_policy *policy, void (*function)(void *user),
                                       void *user);

// A graph is a sequence of calls, recorded once through policies that name it and then replayed.
// It keeps their captures and values, so put what changes between replays in buffers. It takes its
// device, and its scratch (pool, hooks or workspace), from `policy`, whose stream must last until
// the graph is finished, or with hooks until it is released. One thread records at a time.
IMPEL_CALL impel_status impel_graph_create(const impel_policy *policy, impel_graph **graph);

// Ends the recording and takes the scratch.
IMPEL_CALL impel_status impel_graph_finish(impel_graph *graph);

// Replays a finished graph as one call. Replays of one graph never overlap.
IMPEL_CALL impel_status impel_graph_launch(const impel_policy *policy, impel_graph *graph);

// Returns the scratch in stream order, without waiting. NULL is ignored.
IMPEL_API void impel_graph_release(impel_graph *graph);

IMPEL_END_DECLARATIONS

#endif
