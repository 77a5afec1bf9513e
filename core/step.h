// The private definition of a call, shared by the files that build, plan, stage, submit and record
// it. Code outside core/ uses core/call.h.
#ifndef CORE_STEP_H
#define CORE_STEP_H

#include "base/entry.h"
#include "base/plan.h"
#include "core/call.h"
#include "core/faults.h"
#include "core/pool.h"
#include "core/stream.h"

// One task of a call, with its plan.
typedef struct step {
    whole_plan whole;
    impel_task task;
    task_expansion *expand;             // NULL for a basic task
    const impel_primitive_slots *slots; // of whoever took the task
    struct step *next;
} step;

typedef struct stage stage;

// The temporary memory that a call or a graph has borrowed.
typedef struct call_scratch {
    impel_block block;  // on the device: from a workspace, a hook or the pool
    pool_block *pooled; // set if `block` came from the pool
    bool from_hook;     // `block` came from the get_temporary hook
    pool_block *pinned; // for staging host arrays, or NULL; see stage.c
} call_scratch;

// What a call does when the stream reaches it.
typedef enum work_kind {
    WORK_TASKS = 0, // an algorithm's steps, or none at all
    WORK_COPY,      // a plain copy that needs no staging
    WORK_CALLBACK,
    WORK_REPLAY, // launches a graph
    WORK_FREE,   // gives a buffer back to the pool
} work_kind;

struct impel_call {
    call_head head; // first, so that a pointer to the call also points to it
    const char *name;
    impel_policy policy;
    char *message;
    _Atomic uint32_t references;

    impel_device *device;
    impel_stream *stream; // NULL if the call is recorded in a graph
    bool blocking;
    bool captured;     // the user is capturing a native graph on the stream
    bool whole_stream; // see wait_list
    bool withdrawn;    // the call is on a worker queue, but has failed and must not run

    work_kind kind; // says which member of `work` is in use
    union {
        struct {
            step *first;
            step **end; // where the next step is linked in
        } steps;
        struct {
            storage to;
            storage from;
            uint64_t bytes;
            bool on_host; // the calling thread makes the copy, with transfer()
        } copy;
        struct {
            void (*function)(void *user);
            void *user;
        } callback;
        impel_graph *replayed;
        pool_block *freed;
    } work;

    struct late_view *views;
    stage *stages;
    uint64_t scratch_bytes;
    uint64_t steps_scratch_at; // the offset of the part of the scratch that the steps share
    uint64_t ring_bytes;       // the ring starts the pinned block; see core/ring.h
    uint64_t bounce_bytes;     // the bounce buffers follow it; see stage.c
    bool aligns_widely;        // see call_align_widely
    bool may_fault;
    chunked_work *by_chunks; // see call_offer_chunks; may be NULL
    void *chunks_user;
    faults *faults; // where a worker thread reports a failure

    impel_call *next; // the next call in its graph
};

// These return NULL for a call that does another kind of work.
static inline step *call_steps(const impel_call *call)
{
    return call->kind == WORK_TASKS ? call->work.steps.first : NULL;
}

static inline impel_graph *call_replayed(const impel_call *call)
{
    return call->kind == WORK_REPLAY ? call->work.replayed : NULL;
}

static inline pool_block *call_freed(const impel_call *call)
{
    return call->kind == WORK_FREE ? call->work.freed : NULL;
}

// call.c
//
// Adds `bytes` to the block whose size so far is `*total`, and returns their offset in it.
uint64_t call_reserve(impel_call *call, uint64_t *total, uint64_t bytes);

// Points the call's views, stages and steps at the memory that it has borrowed. Its bounce buffers
// start `bounce_at` bytes into the pinned block.
void call_bind(impel_call *call, const call_scratch *borrowed, uint64_t bounce_at);

void call_drop(impel_call *call);

// plan.c
void call_plan(impel_call *call);

// oversize.c
//
// Borrows the call's scratch, and returns call_ok. If there is no room for it, this may do the
// call's work by chunks, which leaves the call with no steps. Pass `borrowed` to scratch_return
// even after a failure.
bool call_borrow(impel_call *call, uint64_t scratch_bytes, bool in_stream_order,
                 call_scratch *borrowed);

// stage.c
stage *stage_add(impel_call *call, const storage *where, uint64_t bytes, storage_use use,
                 bool single);
void stage_copy(impel_call *call, const storage *to, const storage *from, uint64_t bytes);
void stages_lay_out(impel_call *call);
void stages_bind(impel_call *call, impel_memory scratch, const pool_block *pinned,
                 uint64_t bounce_at);
impel_memory stages_find(const impel_call *call, const char *host);
bool stages_hold_array(const impel_call *call); // rather than only single elements
bool stages_need_host_copy_in(const impel_call *call);
impel_status stages_move_on_host(const impel_call *call, bool to_device);
impel_status stages_enqueue(const impel_call *call, void *queue, bool to_device);

// policy.c
//
// Checks a policy, and finds its device and stream, running its get_stream hook if needed.
// `*stream` is NULL for a policy that records into a graph.
impel_status policy_resolve(const impel_policy *policy, impel_device **device,
                            impel_stream **stream);

// Whether scratch comes from the user's workspace or hooks, rather than from the pool.
bool policy_lends_scratch(const impel_policy *policy);

// With `in_stream_order`, the pool may give blocks that earlier work on `stream` is still using.
// Pass `borrowed` to scratch_return even after a failure.
impel_status scratch_borrow(const impel_policy *policy, impel_stream *stream,
                            uint64_t scratch_bytes, uint64_t pinned_bytes, bool in_stream_order,
                            call_scratch *borrowed);
void scratch_return(const impel_policy *policy, impel_stream *stream, const call_scratch *borrowed,
                    impel_event *done);

// submit.c
impel_status call_submit(impel_call *call);
impel_status call_enqueue(impel_call *call, void *queue, faults *reported_to);
impel_status call_enqueue_callback(const impel_call *call, void *queue,
                                   void (*function)(void *user), void *user);

// graph.c
impel_status graph_device(const impel_graph *graph, impel_device **device);
void graph_drop(impel_graph *graph);
impel_status graph_add(impel_graph *graph, impel_call *call);
impel_status graph_enqueue(impel_graph *graph, void *queue, faults *reported_to);

// graph_begin_replay locks the graph even if it fails, and graph_end_replay unlocks it.
// `is_unmarked` says that no event could be recorded for the replay, so its scratch must never be
// reused.
impel_status graph_begin_replay(impel_graph *graph, void *queue, faults *reported_to);
void graph_end_replay(impel_graph *graph, impel_event *done, bool is_unmarked);

#endif
