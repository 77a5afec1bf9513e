// What the files on events share.
#ifndef BACKENDS_COMMON_GPU_EVENT_H
#define BACKENDS_COMMON_GPU_EVENT_H

#include "gpu.h"

struct gpu_event {
    gpu_device *device;
    gpu_event *next_idle;
    gpu_event_kind kind;
    atomic_uint references; // the library's, and one for each captured graph that waits for it
    bool captured;          // it marks a place in a graph, and never completes
    void *native;           // a user event has one only once it is asked for
    bool is_behind_gate;    // as its queue was when it was recorded

    // Where events must be polled, a timed one has a second vendor's event to give to the program.
    // If the program waited for `native` itself, our polls would wait with it.
    void *twin;

    _Atomic uint32_t *word;
    bool is_gate; // under the device's lock
    uint32_t target;
    uint32_t native_target; // the target that `native` was recorded for
    void *mirror_stream;    // on which that was done
};

// completion.c, for a recorded or wrapped event. Both are called inside a visit.

// GPU_NOT_READY until the event has completed.
gpu_result gpu_query(const gpu_event *event);
gpu_result gpu_await(const gpu_event *event);

// event_pool.c

impel_status gpu_take_event(gpu_device *device, gpu_event_kind kind, gpu_event **event);

// Gives the event a vendor's event that may be recorded.
gpu_result gpu_make_recordable(gpu_event *event);

// user_event.c

bool gpu_is_signalled(const gpu_event *event);
void gpu_await_signal(const gpu_event *event);

// These two are called inside a visit.
gpu_result gpu_take_word(gpu_device *device, gpu_event *event);
gpu_result gpu_wait_for_word(gpu_queue *queue, gpu_event *event);

#endif
