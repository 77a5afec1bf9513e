// The host side of the OpenCL backend. It fills all the slots but those that find devices and
// compile, in files named as those of backends/common/gpu are.
#ifndef BACKENDS_OPENCL_OPENCL_H
#define BACKENDS_OPENCL_OPENCL_H

#include "quirks.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct opencl_pinned opencl_pinned;
typedef struct opencl_queue opencl_queue;

typedef struct opencl_device {
    cl_device_id id;
    opencl_quirks quirks;
    cl_context context;
    cl_command_queue service; // maps and places memory, and so never holds anyone's work
    cl_event nothing;         // complete from the start

    pthread_mutex_t lock; // guards the rest
    opencl_pinned *pinned;
    opencl_queue *retired; // released, but perhaps still at work
} opencl_device;

enum {
    OPENCL_MAX_AFTER = 16
};

struct opencl_queue {
    opencl_device *device;
    cl_command_queue native;
    bool wrapped;           // `native` is the program's
    atomic_bool handed_out; // the program has asked for `native`

    // A chain is kept in order, on a native queue that is not, by making each command wait for
    // `after`: the command before it and the events waited for since.
    bool chained;
    bool ends_in_command; // `after` is one command of this chain and nothing else
    cl_uint after_count;
    cl_event after[OPENCL_MAX_AFTER];
    cl_event issued;

    // Made on first use. On the shared queue, PoCL's markers would wait for the other chains too,
    // whatever their wait list.
    cl_command_queue markers;
    cl_mem stamp; // what timed events write to, where they need that

    opencl_queue *next_retired;
    void *last_work; // a cl_event, once it is retired

    // Its place in the list that shutdown.c keeps.
    opencl_queue *next_watched;
    opencl_queue **watched_from;
};

// The last three arguments of a clEnqueue function. Pass its result to opencl_issued.
#define OPENCL_ORDER(queue)                                         \
    (queue)->after_count, (queue)->chained ? (queue)->after : NULL, \
        (queue)->chained ? &(queue)->issued : NULL

// callback.c

impel_status opencl_callback(void *queue, void (*function)(void *user), void *user);

// device.c

// Takes over one reference to the context.
impel_status opencl_device_create(cl_context context, cl_device_id id, void **device);

// event.c

// Whether the event has completed or failed, or cannot be asked.
bool opencl_has_ended(cl_event event);

// queue.c

impel_status opencl_issued(opencl_queue *queue, cl_int result, const char *action);
impel_status opencl_record(opencl_queue *queue, void **event);
impel_status opencl_wait(opencl_queue *queue, cl_event event);

// late_compile.c

// Follows a launch for which the driver may yet run its compiler.
impel_status opencl_note_first_launch(opencl_queue *queue);

// shutdown.c, which does nothing unless the device `shuts_down_at_exit`

void opencl_watch_shutdown(const opencl_device *device);
impel_status opencl_check_shutdown(const opencl_device *device);
void opencl_watch_queue(opencl_queue *queue);
void opencl_forget_queue(opencl_queue *queue);

// Each file fills its own slots.
void opencl_fill_slots(impel_backend *backend);
void opencl_fill_memory_slots(impel_backend *backend);
void opencl_fill_queue_slots(impel_backend *backend);
void opencl_fill_event_slots(impel_backend *backend);
void opencl_fill_kernel_slots(impel_backend *backend);

#endif
